import { allowOverrun, Span } from "../bytes";
import { Failure, invalidParameters, malformedReply } from "../failure";

export const OPEN_OBJECT: u32 = 0x7b;
export const CLOSE_OBJECT: u32 = 0x7d;
export const OPEN_ARRAY: u32 = 0x5b;
export const CLOSE_ARRAY: u32 = 0x5d;
export const COMMA: u32 = 0x2c;
export const COLON: u32 = 0x3a;
export const MINUS: u32 = 0x2d;
const SPACE: u32 = 0x20;
export const MAX_DEPTH: i32 = 128;
// The first four bytes of each word, as one little-endian number.
export const NULL: u32 = 0x6c6c756e;
export const TRUE: u32 = 0x65757274;
const FALS: u32 = 0x736c6166;

/** Moves through the white space, marks and words of JSON. */
export class Cursor {
  at: usize;
  end: usize;
  protected depth: i32 = 0;

  /** `isInput`: the text is a call's arguments, so a fault is the caller's. */
  constructor(
    text: Span,
    readonly isInput: bool,
  ) {
    this.at = text.start;
    this.end = text.end;
    allowOverrun(text.end);
  }

  fault(message: string): Failure {
    return this.isInput ? invalidParameters(message) : malformedReply(message);
  }

  notJson(): Failure {
    return this.fault(this.isInput ? "The parameters are not valid JSON." : "it is not valid JSON.");
  }

  /** Moves to the next byte that is not white space, and returns it, or 0 at the end. */
  peek(): u32 {
    for (let at = this.at; at < this.end; at++) {
      const byte: u32 = load<u8>(at);
      if (byte === SPACE || byte === 0x09 || byte === 0x0a || byte === 0x0d) continue;
      this.at = at;
      return byte;
    }
    this.at = this.end;
    return 0;
  }

  /** Takes `byte` if it comes next, with no white space before it. */
  @inline
  take(byte: u32): bool {
    if (this.at === this.end || load<u8>(this.at) !== byte) return false;
    this.at++;
    return true;
  }

  @inline
  takeWord(word: u32): bool {
    if (this.at + 4 > this.end || load<u32>(this.at) !== word) return false;
    this.at += 4;
    return true;
  }

  @inline
  takeFalse(): bool {
    if (this.at + 5 > this.end || load<u32>(this.at) !== FALS || load<u8>(this.at, 4) !== 0x65) return false;
    this.at += 5;
    return true;
  }

  /** Steps into the object or array at the cursor. True if it has a first item. */
  enter(close: u32): bool {
    if (++this.depth > MAX_DEPTH) throw this.fault("JSON may be nested at most 128 deep.");
    this.at++;
    return this.peek() !== close || this.next(close);
  }

  /** True after a comma; false after the closing bracket. */
  next(close: u32): bool {
    const byte = this.peek();
    if (byte !== COMMA && byte !== close) throw this.notJson();
    this.at++;
    if (byte === close) this.depth--;
    return byte === COMMA;
  }

  finish(): void {
    this.peek();
    if (this.at !== this.end) throw this.notJson();
  }
}
