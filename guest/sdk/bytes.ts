import { isSurrogate, multibyteAt, multibyteSize, REPLACEMENT_CHARACTER, storeUnits } from "./unicode";

/** Vector loads and stores run up to this far past the bytes that they are meant for. */
export const OVERRUN: usize = 32;

/** Bytes that lie somewhere in memory. Nothing is freed during a call, so a span stays valid. */
export class Span {
  constructor(
    readonly start: usize,
    readonly end: usize,
  ) {}

  get size(): usize {
    return this.end - this.start;
  }
}

/** Bytes that grow at the end. */
export class Writer {
  start: usize = __alloc(128);
  at: usize = this.start;
  limit: usize = this.start + 128;

  /** Makes room for `size` more bytes, and the overrun. */
  @inline
  reserve(size: usize): void {
    if (this.at + size + OVERRUN > this.limit) this.grow(size + OVERRUN);
  }

  private grow(needed: usize): void {
    const used = this.at - this.start;
    const capacity = used + needed + (used >> 1) + 128;
    this.start = __realloc(this.start, capacity);
    this.at = this.start + used;
    this.limit = this.start + capacity;
  }

  @inline
  byte(value: u32): void {
    if (this.at + OVERRUN >= this.limit) this.grow(OVERRUN);
    store<u8>(this.at++, <u8>value);
  }

  copy(start: usize, end: usize): void {
    const size = end - start;
    this.reserve(size);
    memory.copy(this.at, start, size);
    this.at += size;
  }

  append(span: Span): void {
    this.copy(span.start, span.end);
  }

  ascii(text: string): void {
    for (let index = 0; index < text.length; index++) this.byte(text.charCodeAt(index));
  }

  /** As UTF-8, which cannot hold half of a surrogate pair. */
  codePoint(code: u32): void {
    if (code < 0x80) {
      this.byte(code);
      return;
    }
    const point = isSurrogate(code) ? REPLACEMENT_CHARACTER : code;
    let rest: u32 = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    this.byte((<u32>0xff80 >> rest) | (point >> (6 * rest)));
    while (rest--) this.byte(0x80 | ((point >> (6 * rest)) & 0x3f));
  }

  integer(value: i64): void {
    if (value < 0) this.byte(0x2d);
    const size = <u64>(value < 0 ? -value : value);
    let unit: u64 = 1;
    while (size / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) this.byte(0x30 + <u32>((size / unit) % 10));
  }

  hexDigit(value: u32): void {
    this.byte("0123456789ABCDEF".charCodeAt(value & 15));
  }

  span(): Span {
    return new Span(this.start, this.at);
  }
}

export function allowOverrun(end: usize): void {
  if (end + OVERRUN > (<usize>memory.size()) << 16) memory.grow(1);
}

/** Decodes UTF-8. Each byte that is not valid becomes U+FFFD. */
export function decodeSpan(span: Span): string {
  const text = __new(span.size << 1, idof<string>());
  let out = text;
  allowOverrun(span.end);
  for (let at = span.start; at < span.end; ) {
    const first: u32 = load<u8>(at);
    const code = first < 0x80 ? 0 : multibyteAt(at, span.end);
    out = storeUnits(out, code ? code : first < 0x80 ? first : REPLACEMENT_CHARACTER);
    at += code ? multibyteSize(code) : 1;
  }
  return changetype<string>(__renew(text, out - text));
}

export function spanOf(text: string): Span {
  const bytes = utf8Of(text);
  return new Span(changetype<usize>(bytes), changetype<usize>(bytes) + bytes.byteLength);
}

function utf8Of(text: string): ArrayBuffer {
  return String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
}

/** Smaller than `toString`, which brings code for every base. */
export function decimal(value: i64): string {
  const writer = new Writer();
  writer.integer(value);
  return decodeSpan(writer.span());
}

export function spanOfBytes(bytes: Uint8Array): Span {
  return new Span(bytes.dataStart, bytes.dataStart + <usize>bytes.length);
}

export function encodeUtf8(text: string): Uint8Array {
  return Uint8Array.wrap(utf8Of(text));
}

export function decodeUtf8(bytes: Uint8Array): string {
  return decodeSpan(spanOfBytes(bytes));
}
