// How a value is written as text in a request. The guest SDK writes each in the same way (guest/sdk/http/encoded.ts).
import { fromByteString, toByteString } from "../common/bytes.ts";
import type { Json } from "../common/json.ts";
import { decodeExact, encodeText } from "../common/text.ts";
import type { Encoding } from "../model/template.ts";

export type Base64 = Extract<Encoding, "base64" | "base64url">;

const XML_ESCAPES: Readonly<Record<string, string>> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

/** A value as text. A list is joined with commas. */
export function textOf(value: Json): string {
  if (typeof value === "string") return value;
  return Array.isArray(value) ? value.map(textOf).join(",") : JSON.stringify(value);
}

/** Undefined for a path that has an empty segment, `.` or `..`. */
export function encode(value: Json, encoding: Encoding): string | undefined {
  if (encoding === "json") return JSON.stringify(value);
  const text = textOf(value);
  if (encoding === "commas") return text;
  if (encoding === "quoted") return `'${text.replaceAll("'", "''")}'`;
  if (encoding === "xml") return text.replace(/[&<>"']/g, (character) => `&${XML_ESCAPES[character]};`);
  return encoding === "path" ? encodePath(text) : toBase64(text, encoding);
}

/** The text that base64 holds. Undefined unless it is spelled as `encode` spells it, so no server reads it otherwise. */
export function fromBase64(encoded: string, encoding: Base64): string | undefined {
  try {
    const text = decodeExact(fromByteString(atob(encoded.replaceAll("-", "+").replaceAll("_", "/"))));
    return toBase64(text, encoding) === encoded ? text : undefined;
  } catch {
    return undefined;
  }
}

function toBase64(text: string, encoding: Base64): string {
  const encoded = btoa(toByteString(encodeText(text)));
  return encoding === "base64" ? encoded : encoded.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A slash at either end means nothing, since the route has its own there. */
function encodePath(text: string): string | undefined {
  const segments = text.replace(/^\/|\/$/g, "").split("/");
  if (segments.some((segment) => /^\.{0,2}$/.test(segment))) return undefined;
  const escaped = (mark: string): string => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return segments.map((segment) => encodeURIComponent(segment).replace(/[!'()*]/g, escaped)).join("/");
}
