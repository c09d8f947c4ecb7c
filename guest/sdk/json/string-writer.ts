import { allowOverrun, Writer } from "../bytes";
import { isSurrogate, pairedCodePoint } from "../unicode";
import { BACKSLASH, LETTER_U, plainCount, QUOTE } from "./strings";

/** The letters that escape the units 8 to 13, a byte each: b, t, n, u, f, r. */
const CONTROL_LETTERS: u64 = ((<u64>0x7266) << 32) | 0x756e7462;

export class StringWriter extends Writer {
  /** How many more characters that are not ASCII to write as escapes. */
  protected spareEscapes: i32 = 0;

  /** Sixteen characters at a time, while they are plain. */
  protected encodeString(text: string): void {
    let at = changetype<usize>(text);
    const end = at + ((<usize>text.length) << 1);
    allowOverrun(end);
    this.reserve((end - at) >> 1);
    store<u8>(this.at++, <u8>QUOTE);
    while (at < end) {
      // Narrowing saturates, so a unit above 255 becomes 0 or 255, and neither is plain.
      const bytes = i8x16.narrow_i16x8_u(v128.load(at), v128.load(at, 16));
      const count = min<usize>(plainCount(bytes), (end - at) >> 1);
      v128.store(this.at, bytes);
      this.at += count;
      at += count << 1;
      if (count === 16 || at === end) continue;
      do {
        at = this.encodeCharacter(at, end);
        this.reserve((end - at) >> 1);
      } while (at < end && load<u16>(at) >= 0x80);
    }
    store<u8>(this.at++, <u8>QUOTE);
  }

  /** Returns the address of the next one. */
  @inline
  private encodeCharacter(at: usize, end: usize): usize {
    const unit: u32 = load<u16>(at);
    const pair = at + 2 < end ? pairedCodePoint(unit, load<u16>(at + 2)) : 0;
    if (unit < 0x80) {
      this.escapeAscii(unit);
    } else if (this.spareEscapes > 0 || (isSurrogate(unit) && !pair)) {
      this.spareEscapes--;
      this.escape(unit);
      if (pair) this.escape(load<u16>(at + 2));
    } else {
      this.codePoint(pair ? pair : unit);
    }
    return at + (pair ? 4 : 2);
  }

  private escapeAscii(unit: u32): void {
    const named = unit - 8 < 6 ? <u32>(CONTROL_LETTERS >> ((unit - 8) * 8)) & 0xff : LETTER_U;
    const letter = unit === QUOTE || unit === BACKSLASH ? unit : named;
    if (letter === LETTER_U) {
      this.escape(unit);
    } else {
      store<u16>(this.at, <u16>(BACKSLASH | (letter << 8)));
      this.at += 2;
    }
  }

  /** Writes `\uXXXX`, with the four digits worked out at once, a byte each. */
  private escape(unit: u32): void {
    const digits = (unit >> 12) | (unit & 0xf00) | ((unit & 0xf0) << 12) | ((unit & 0xf) << 24);
    const letters = ((digits + 0x06060606) >> 4) & 0x01010101;
    store<u16>(this.at, <u16>(BACKSLASH | (LETTER_U << 8)));
    store<u32>(this.at, digits + 0x30303030 + letters * 0x27, 2);
    this.at += 6;
  }
}
