// A value as `{name|encoding}` and `{+name}` write it. The host checks each (host/core/routes/encodings.ts).
import { writeBase64 } from "../base64";
import { decodeSpan, Span, Writer } from "../bytes";
import { invalidParameters } from "../failure";
import { textAt } from "../json/shape";
import { QUOTE } from "../json/strings";
import { Json } from "../json/value";
import { percentEncode, textOf } from "./encoding";

const DOT: u8 = 0x2e;
const SLASH: u8 = 0x2f;

export function asBase64(value: Json | null, forUrls: bool): Json | null {
  if (!value) return null;
  const text = new Writer();
  text.byte(QUOTE);
  writeBase64(text, textOf(value), forUrls);
  text.byte(QUOTE);
  return new Json(text.start, text.at);
}

export function asCommas(value: Json | null): Json | null {
  return value ? Json.from(decodeSpan(textOf(value))) : null;
}

export function asJson(value: Json | null): Json | null {
  return value ? Json.from(decodeSpan(value)) : null;
}

export function asQuoted(value: Json | null): Json | null {
  return value ? Json.from(`'${decodeSpan(textOf(value)).replaceAll("'", "''")}'`) : null;
}

export function asXml(value: Json | null): Json | null {
  if (!value) return null;
  const text = textOf(value);
  const escaped = new Writer();
  for (let at = text.start; at < text.end; at++) {
    const byte = load<u8>(at);
    if (byte === 0x26) escaped.ascii("&amp;");
    else if (byte === 0x3c) escaped.ascii("&lt;");
    else if (byte === 0x3e) escaped.ascii("&gt;");
    else if (byte === 0x22) escaped.ascii("&quot;");
    else if (byte === 0x27) escaped.ascii("&apos;");
    else escaped.byte(byte);
  }
  return Json.from(decodeSpan(escaped.span()));
}

/** Escapes each segment, and leaves out a slash at either end. `name` is the text of the argument's name. */
export function asPath(name: u32, value: Json | null): Json | null {
  if (!value) return null;
  const text = textOf(value);
  let start = text.start + (text.size > 0 && load<u8>(text.start) === SLASH ? 1 : 0);
  const end = text.end - (text.end > start && load<u8>(text.end - 1) === SLASH ? 1 : 0);
  const path = new Writer();
  for (let at = start; at <= end; at++) {
    if (at < end && load<u8>(at) !== SLASH) continue;
    writeSegment(path, name, new Span(start, at));
    if (at < end) path.byte(SLASH);
    start = at + 1;
  }
  return Json.from(decodeSpan(path.span()));
}

export function writeSegment(path: Writer, name: u32, text: Span): void {
  // A URL parser would drop "", "." and "..", and the request would reach another endpoint.
  if (text.size === 0 || (text.size <= 2 && load<u8>(text.start) === DOT && load<u8>(text.end - 1) === DOT)) {
    throw invalidParameters(`"${decodeSpan(textAt(name))}" cannot be empty or dots, nor have a segment that is.`);
  }
  percentEncode(path, text);
}
