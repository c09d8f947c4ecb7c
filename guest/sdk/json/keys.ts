import { sameBytes } from "../bytes";
import { COLON, SPACE } from "./cursor";
import { ScalarReader } from "./scalars";
import { FieldFlag, Shape, textSize, textStart } from "./shape";
import { QUOTE } from "./strings";

/**
 * The objects of a list have their members in one order, whatever it is. So for a field, by its address, this holds how
 * far from the next in its class the member after it last was. It is only a guess, which `takeKey` checks.
 */
const JUMPS: usize = memory.data(512);

/** Matches the keys of an object to the fields of a class. */
export class KeyReader extends ScalarReader {
  /** Reads a key. Returns the index of its field, or -1. `previous` is that of the member before, or -1. */
  @inline
  protected readKey(shape: Shape, previous: i32): i32 {
    const jump = JUMPS + ((changetype<usize>(shape.field(previous)) >> 2) & 511);
    const guess = previous + 1 + load<i8>(jump);
    if (this.takeKey(shape, guess)) return guess;
    const found = this.findField(shape);
    if (found >= 0) store<i8>(jump, found - previous - 1);
    return found;
  }

  /** Takes `"name":` if it is next, and short enough for one look. */
  @inline
  private takeKey(shape: Shape, index: u32): bool {
    if (this.isInput || index >= shape.fieldCount || this.peek() !== QUOTE) return false;
    const field = shape.field(index);
    const name = field.wireName;
    const size = textSize(name);
    const after = this.at + size + 3;
    const same = ctz<i32>(~i8x16.bitmask(i8x16.eq(v128.load(this.at, 1), v128.load(textStart(name)))));
    if (<usize>same < size || after >= this.end || field.flags & FieldFlag.Computed) return false;
    if (load<u16>(after - 2) !== (QUOTE | (COLON << 8))) return false;
    this.at = after;
    if (load<u8>(after) === SPACE) this.take(SPACE);
    return true;
  }

  private findField(shape: Shape): i32 {
    this.scanKey();
    const key = this.lastBytes();
    for (let index: u32 = 0; index < shape.fieldCount; index++) {
      const field = shape.field(index);
      const name = this.nameOf(field);
      if (textSize(name) !== key.size || field.flags & FieldFlag.Computed) continue;
      if (sameBytes(key.start, textStart(name), key.size)) return index;
    }
    return -1;
  }
}
