import { decodeSpan, Span, spanOfBytes, Writer } from "./bytes";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const PADDING: i32 = 0x3d;

export function encodeBase64(bytes: Uint8Array): string {
  const text = new Writer();
  writeBase64(text, spanOfBytes(bytes), false);
  return decodeSpan(text.span());
}

/** `forUrls`: in the other alphabet of RFC 4648, and without padding. */
export function writeBase64(text: Writer, bytes: Span, forUrls: bool): void {
  const alphabet = ALPHABET + (forUrls ? "-_" : "+/");
  text.reserve((bytes.size / 3 + 1) * 4);
  for (let at = bytes.start; at < bytes.end; at += 3) {
    const count = <i32>min<usize>(3, bytes.end - at);
    let bits = 0;
    for (let index = 0; index < count; index++) bits |= (<i32>load<u8>(at + index)) << (16 - 8 * index);
    for (let index = 0; index < 4; index++) {
      if (index <= count) text.byte(alphabet.charCodeAt((bits >> (18 - 6 * index)) & 63));
      else if (!forUrls) text.byte(PADDING);
    }
  }
}

/** Takes either alphabet of RFC 4648, with or without padding and line breaks. Null for anything else. */
export function decodeBase64(text: string): Uint8Array | null {
  const bytes = new Uint8Array((text.length / 4 + 1) * 3);
  let size = 0;
  let bits = 0;
  let bitCount = 0;
  let padded = false;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === PADDING) padded = true;
    if (unit === PADDING || unit === 0x0a || unit === 0x0d) continue;
    const digit = digitOf(unit);
    if (digit < 0 || padded) return null;
    bits = (bits << 6) | digit;
    bitCount += 6;
    if (bitCount >= 8) {
      bitCount -= 8;
      bytes[size++] = bits >> bitCount;
    }
  }
  return bitCount === 6 ? null : bytes.subarray(0, size);
}

function digitOf(unit: u32): i32 {
  if (unit - 0x41 < 26) return unit - 0x41;
  if (unit - 0x61 < 26) return unit - 0x61 + 26;
  if (unit - 0x30 < 10) return unit - 0x30 + 52;
  if (unit === 0x2b || unit === 0x2d) return 62;
  return unit === 0x2f || unit === 0x5f ? 63 : -1;
}
