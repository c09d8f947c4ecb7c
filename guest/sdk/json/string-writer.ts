import { allowOverrun, Writer } from "../bytes";
import { isSurrogate, pairedCodePoint } from "../unicode";
import { BACKSLASH, LETTER_U, plainCount, QUOTE } from "./strings";

/** The letters that escape the units 8 to 13, a byte each: b, t, n, u, f, r. */
const CONTROL_LETTERS: u64 = ((<u64>0x7266) << 32) | 0x756e7462;

/** Writes strings as JSON, spelled as `JSON.stringify` spells them. */
export class StringWriter extends Writer {
  /** Sixteen characters at a time, while they need no escape. */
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
    } else if (isSurrogate(unit) && !pair) {
      this.escape(unit);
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

  /** Writes `\uXXXX`. */
  private escape(unit: u32): void {
    this.ascii("\\u");
    for (let shift = 12; shift >= 0; shift -= 4) this.byte("0123456789abcdef".charCodeAt((unit >> shift) & 15));
  }
}
