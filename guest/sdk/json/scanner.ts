import { Span, Writer } from "../bytes";
import { multibyteAt, multibyteSize } from "../unicode";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, Cursor, MINUS, NULL, OPEN_ARRAY, OPEN_OBJECT, TRUE } from "./cursor";
import { BACKSLASH, escapedUnit, escapeSize, plainCount, QUOTE, unescapeString } from "./strings";

/** Checks JSON's grammar (RFC 8259, in UTF-8) while it moves through a text. */
export class Scanner extends Cursor {
  /** The inside of the last string that was scanned. */
  stringStart: usize = 0;
  stringEnd: usize = 0;
  stringHasEscapes: bool = false;

  scanKey(): void {
    if (this.peek() !== QUOTE) throw this.notJson();
    this.scanString();
    if (this.peek() !== COLON) throw this.notJson();
    this.at++;
  }

  scanString(): void {
    const end = this.end;
    let at = this.at + 1;
    this.stringStart = at;
    this.stringHasEscapes = false;
    while (at < end) {
      const count = plainCount(v128.load(at));
      at += count;
      if (count === 16) continue;
      if (at >= end) break;
      const byte: u32 = load<u8>(at);
      if (byte === QUOTE) {
        this.stringEnd = at;
        this.at = at + 1;
        return;
      }
      if (byte === BACKSLASH) {
        this.stringHasEscapes = true;
        if (escapedUnit(at) < 0) break;
        at += escapeSize(at);
      } else {
        const code = multibyteAt(at, end);
        if (!code) break;
        at += multibyteSize(code);
      }
    }
    throw this.notJson();
  }

  /** The characters of the last string that was scanned, as UTF-8. */
  lastBytes(): Span {
    if (!this.stringHasEscapes) return new Span(this.stringStart, this.stringEnd);
    const plain = new Writer();
    unescapeString(plain, this.stringStart, this.stringEnd);
    return plain.span();
  }

  /** Moves past a number. True if it has neither fraction nor exponent. */
  scanNumber(): bool {
    this.take(MINUS);
    if (!this.take(0x30)) this.scanDigits();
    const wholeEnd = this.at;
    if (this.take(0x2e)) this.scanDigits();
    if (this.take(0x65) || this.take(0x45)) {
      if (!this.take(0x2b)) this.take(MINUS);
      this.scanDigits();
    }
    return this.at === wholeEnd;
  }

  private scanDigits(): void {
    const start = this.at;
    while (this.at < this.end && <u32>load<u8>(this.at) - 0x30 < 10) this.at++;
    if (this.at === start) throw this.notJson();
  }

  skipValue(): void {
    const first = this.peek();
    if (first === QUOTE) {
      this.scanString();
    } else if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      const close = first === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
      for (let more = this.enter(close); more; more = this.next(close)) {
        if (first === OPEN_OBJECT) this.scanKey();
        this.skipValue();
      }
    } else if (!this.takeWord(NULL) && !this.takeWord(TRUE) && !this.takeFalse()) {
      this.scanNumber();
    }
  }
}
