// Code points in UTF-8 and UTF-16.
export const REPLACEMENT_CHARACTER: u32 = 0xfffd;

/** @inline */
export function isSurrogate(code: u32): bool {
  return code - 0xd800 < 0x800;
}

/** The code point of two UTF-16 units, or 0 if they are not a surrogate pair. @inline */
export function pairedCodePoint(high: u32, low: u32): u32 {
  return high - 0xd800 < 0x400 && low - 0xdc00 < 0x400 ? 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff) : 0;
}

/** The code point of the UTF-8 sequence of two to four bytes at `at`, or 0 if it is not a valid one. Reads four. */
export function multibyteAt(at: usize, end: usize): u32 {
  const bytes = bswap<u32>(load<u32>(at));
  const size = clz<u32>(~bytes);
  if (size - 2 > 2 || at + size > end) return 0;
  // Each byte after the first is 10 and six bits of the code.
  const unused = 4 - size;
  if (((bytes & 0xc0c0c0) ^ 0x808080) >> (8 * unused)) return 0;
  const first = (bytes >> 24) & (0x7f >> size);
  const bits = (first << 18) | ((bytes >> 4) & 0x3f000) | ((bytes >> 2) & 0xfc0) | (bytes & 0x3f);
  const code = bits >> (6 * unused);
  return code < 0x80 || multibyteSize(code) !== size || code > 0x10ffff || isSurrogate(code) ? 0 : code;
}

/** @inline */
export function multibyteSize(code: u32): usize {
  return code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** Stores a code point as UTF-16, and returns the address after it. */
export function storeUnits(at: usize, code: u32): usize {
  if (code < 0x10000) {
    store<u16>(at, <u16>code);
    return at + 2;
  }
  store<u32>(at, (0xd800 + ((code - 0x10000) >> 10)) | ((0xdc00 + (code & 0x3ff)) << 16));
  return at + 4;
}
