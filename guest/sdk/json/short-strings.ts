// Most strings of a reply are only passed on. So one is checked and decoded in a single pass, and remembers the JSON
// that it came from, in two words of its header that only a garbage collector would use. Writing it is then a copy.
import { OVERRUN } from "../bytes";
import { multibyteAt, multibyteSize, storeUnits } from "../unicode";
import { Scanner } from "./scanner";
import { BACKSLASH, commonEscape, escapedUnit, escapeSize, plainCount, QUOTE } from "./strings";

const HEADER_SIZE: usize = 16;
const CHUNK_SIZE: usize = 16 * 1024;
/** With less room than this, a new chunk is started. */
const LEAST_ROOM: usize = 256;

/** @inline */
export function sourceStart(text: usize): usize {
  return load<usize>(text - 16);
}

/** 0 if there is no JSON to copy. @inline */
export function sourceSize(text: usize): usize {
  return load<usize>(text - 12);
}

export class StringReader extends Scanner {
  private free: usize = 0;
  private chunkEnd: usize = 0;

  /** Reads the string at the cursor. Returns 0, and does not move, if it is long or is not valid. */
  protected takeShortString(): usize {
    if (this.chunkEnd - this.free < LEAST_ROOM) this.startChunk();
    const end = this.end;
    const limit = this.chunkEnd - OVERRUN - HEADER_SIZE;
    const text = this.free + HEADER_SIZE;
    let at = this.at + 1;
    let out = text;
    let isCopyable = true;
    while (out < limit) {
      const bytes = v128.load(at);
      const count = plainCount(bytes);
      v128.store(out, i16x8.extend_low_i8x16_u(bytes));
      v128.store(out, i16x8.extend_high_i8x16_u(bytes), 16);
      // A constant step lets the processor load the next bytes before it knows the count.
      if (count === 16 && at + 16 < end) {
        at += 16;
        out += 32;
        continue;
      }
      at += count;
      out += count << 1;
      if (at >= end) break;
      const byte: u32 = load<u8>(at);
      if (byte === QUOTE) return this.close(text, out, isCopyable, at + 1);
      const code: i32 = byte === BACKSLASH ? escapedUnit(at) : multibyteAt(at, end);
      if (code <= 0) break;
      // Only the spelling that every encoder would choose is copied, so equal strings give equal JSON.
      if (byte !== BACKSLASH || !commonEscape(at)) isCopyable = false;
      out = storeUnits(out, code);
      at += byte === BACKSLASH ? escapeSize(at) : multibyteSize(code);
      if (at >= end) break;
    }
    return 0;
  }

  @inline
  private close(text: usize, textEnd: usize, isCopyable: bool, after: usize): usize {
    const source = this.at;
    store<usize>(text - 16, source);
    store<usize>(text - 12, isCopyable ? after - source : 0);
    store<u32>(text - 8, idof<string>());
    store<usize>(text - 4, textEnd - text);
    this.free = (textEnd + 3) & ~3;
    this.at = after;
    return text;
  }

  private startChunk(): void {
    const size = min<usize>(CHUNK_SIZE, ((this.end - this.at) << 2) + 2 * LEAST_ROOM);
    this.free = __alloc(size);
    this.chunkEnd = this.free + size;
  }
}
