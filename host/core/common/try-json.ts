import type { Json } from "./json.ts";

/** Undefined for text that is not JSON. The parser's own message is dropped, because it may quote a secret. */
export function tryParseJson<T = Json>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
