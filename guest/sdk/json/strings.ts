// JSON strings, sixteen bytes at a time. Decoding takes the inside of a string that the scanner has accepted.
import { OVERRUN, Writer } from "../bytes";
import { isSurrogate, multibyteAt, multibyteSize, pairedCodePoint, storeUnits } from "../unicode";

export const QUOTE: u32 = 0x22;
export const BACKSLASH: u32 = 0x5c;
export const LETTER_U: u32 = 0x75;

/** How many of sixteen bytes come before a quote, a backslash, a control character or one not ASCII. @inline */
export function plainCount(bytes: v128): usize {
  const marks = v128.or(i8x16.eq(bytes, i8x16.splat(0x22)), i8x16.eq(bytes, i8x16.splat(0x5c)));
  return ctz<i32>(i8x16.bitmask(v128.or(marks, i8x16.lt_s(bytes, i8x16.splat(0x20)))) | 0x10000);
}

/** The character that the escape at `at` stands for, if it is a newline, a quote or a backslash. Else 0. @inline */
export function commonEscape(at: usize): u32 {
  const letter: u32 = load<u8>(at, 1);
  return select<u32>(0x0a, select<u32>(letter, 0, letter === QUOTE || letter === BACKSLASH), letter === 0x6e);
}

/** The UTF-16 unit that the escape at `at` stands for, or -1. */
export function escapedUnit(at: usize): i32 {
  const letter: u32 = load<u8>(at + 1);
  if (letter === 0x6e) return 0x0a;
  if (letter === QUOTE || letter === BACKSLASH || letter === 0x2f) return letter;
  if (letter !== LETTER_U)
    return letter === 0x74 ? 9 : letter === 0x72 ? 13 : letter === 0x62 ? 8 : letter === 0x66 ? 12 : -1;
  let unit: u32 = 0;
  for (let index: usize = 2; index < 6; index++) {
    const digit: u32 = load<u8>(at + index);
    if (digit - 0x30 >= 10 && (digit | 0x20) - 0x61 >= 6) return -1;
    unit = (unit << 4) | ((digit & 15) + (digit >> 6) * 9);
  }
  return unit;
}

/** @inline */
export function escapeSize(at: usize): usize {
  return load<u8>(at + 1) === LETTER_U ? 6 : 2;
}

export function decodeString(start: usize, end: usize): string {
  const text = __new(((end - start) << 1) + OVERRUN, idof<string>());
  let out = text;
  for (let at = start; at < end; ) {
    const bytes = v128.load(at);
    const count = plainCount(bytes);
    v128.store(out, i16x8.extend_low_i8x16_u(bytes));
    v128.store(out, i16x8.extend_high_i8x16_u(bytes), 16);
    at += count;
    out += count << 1;
    if (count === 16 || at === end) continue;
    const isEscape = load<u8>(at) === BACKSLASH;
    const code: u32 = isEscape ? escapedUnit(at) : multibyteAt(at, end);
    out = storeUnits(out, code);
    at += isEscape ? escapeSize(at) : multibyteSize(code);
  }
  return changetype<string>(__renew(text, out - text));
}

/** Writes the string's characters as UTF-8. */
export function unescapeString(writer: Writer, start: usize, end: usize): void {
  writer.reserve(end - start);
  let at = start;
  while (true) {
    at = copyWhileCommon(writer, at, end);
    if (at === end) return;
    const unit = escapedUnit(at);
    at += escapeSize(at);
    const pair = isSurrogate(unit) && load<u8>(at) === BACKSLASH ? pairedCodePoint(unit, escapedUnit(at)) : 0;
    writer.codePoint(pair ? pair : unit);
    if (pair) at += 6;
  }
}

/** Stops at the end, or at an escape that is not a common one. It calls nothing, so all stays in registers. */
function copyWhileCommon(writer: Writer, start: usize, end: usize): usize {
  let at = start;
  let out = writer.at;
  while (at < end) {
    const bytes = v128.load(at);
    const marks = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0x5c)));
    v128.store(out, bytes);
    if (marks === 0) {
      at += 16;
      out += 16;
      continue;
    }
    at += ctz<i32>(marks);
    out += ctz<i32>(marks);
    const character = at < end ? commonEscape(at) : 0;
    if (!character) break;
    store<u8>(out++, <u8>character);
    at += 2;
  }
  writer.at = at > end ? out - (at - end) : out;
  return min(at, end);
}
