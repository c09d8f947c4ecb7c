export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [member: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a member that the object itself has, so that names such as `constructor` find nothing. */
export function member<T>(object: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

/** Unlike `structuredClone`, it shares strings, so a large text costs nothing. No member may be named `__proto__`. */
export function copyJson<T extends Json>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyJson) as T;
  const copy: JsonObject = {};
  for (const name in value) copy[name] = copyJson(value[name] as Json);
  return copy as T;
}

/** Equal for equal values, whatever the order of their members. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_name, inner: unknown) =>
    isJsonObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

/** The names and indexes along a JSON pointer (RFC 6901). */
export function pointerPath(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Undefined if the pointer leads nowhere. */
export function valueAt(root: Json | undefined, pointer: string): Json | undefined {
  let value = root;
  for (const name of pointerPath(pointer)) {
    value = Array.isArray(value) ? value[Number(name)] : isJsonObject(value) ? member(value, name) : undefined;
  }
  return value;
}

/** Undefined for text that is not JSON. The parser's own message is dropped, because it may quote a secret. */
export function tryParseJson<T = Json>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
