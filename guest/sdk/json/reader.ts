import { Span } from "../bytes";
import { caught, Failure } from "../failure";
import { Argument } from "./argument";
import { CLOSE_ARRAY, CLOSE_OBJECT, NULL, OPEN_ARRAY, OPEN_OBJECT } from "./cursor";
import { ScalarReader } from "./scalars";
import { Field, FieldFlag, Kind, Shape, textEnd, textSize, textStart } from "./shape";
import { QUOTE } from "./strings";

/** Holds a value on its way into a box, an array or a map, or out of the reader. */
const SLOT: usize = memory.data(8, 8);

/** Decodes JSON into the values that a shape describes. */
export class Reader extends ScalarReader {
  /** Of an input: each argument, defaults included. */
  given: Argument | null = null;
  /** How many objects are being read. */
  private nesting: i32 = 0;

  /** Reads the whole text. Returns the address of the value. */
  readAll(shape: Shape): usize {
    this.read(shape, SLOT);
    this.finish();
    return SLOT;
  }

  private read(shape: Shape, slot: usize): void {
    const first = this.peek();
    const kind = shape.kind;
    if (kind === Kind.Bool) store<bool>(slot, this.readBool(shape));
    else if (kind === Kind.I64 && first === QUOTE && (!this.isInput || shape.words)) this.readQuotedNumber(shape, slot);
    else if (kind < Kind.String) this.readNumber(shape, slot);
    else if (kind < Kind.Json) store<usize>(slot, this.readString(shape));
    else if (kind === Kind.Json) store<Span>(slot, this.readRaw());
    else if (kind === Kind.Box) store<usize>(slot, this.readBox(shape));
    else if (kind === Kind.Union) store<usize>(slot, this.readUnion(shape));
    else if (first !== (kind === Kind.Array ? OPEN_ARRAY : OPEN_OBJECT)) throw this.wrongStart(shape);
    else if (kind === Kind.Array) store<usize>(slot, this.readArray(shape));
    else if (kind === Kind.Map) store<usize>(slot, this.readMap(shape));
    else store<usize>(slot, this.readObject(shape));
  }

  private readRaw(): Span {
    const start = this.at;
    this.skipValue();
    return new Span(start, this.at);
  }

  private readBox(shape: Shape): usize {
    const box = __new(8, 0);
    this.read(shape.inner, box);
    return box;
  }

  // Arrays, and maps, whose elements are of one size have one layout.
  private readArray(shape: Shape): usize {
    const size = shape.inner.slotSize;
    let items = __new(size << 1, idof<ArrayBuffer>());
    let count: usize = 0;
    for (let more = this.enter(CLOSE_ARRAY); more; more = this.next(CLOSE_ARRAY)) {
      if (count > 1 && popcnt<usize>(count) === 1) items = __renew(items, (count * size) << 1);
      this.read(shape.inner, items + count++ * size);
    }
    this.checkBounds(shape, <f64>count);
    const array = __new(offsetof<u8[]>(), idof<u8[]>());
    store<usize>(array, items, offsetof<u8[]>("buffer"));
    store<usize>(array, items, offsetof<u8[]>("dataStart"));
    store<usize>(array, count * size, offsetof<u8[]>("byteLength"));
    store<usize>(array, count, offsetof<u8[]>("length_"));
    return array;
  }

  private readMap(shape: Shape): usize {
    return shape.inner.slotSize === 8 ? this.readEntries<u64>(shape.inner) : this.readEntries<u32>(shape.inner);
  }

  private readEntries<Slot>(inner: Shape): usize {
    const map = new Map<string, Slot>();
    for (let more = this.enter(CLOSE_OBJECT); more; more = this.next(CLOSE_OBJECT)) {
      this.scanKey();
      const name = this.lastString();
      if (this.isInput && map.has(name)) throw this.fault(`"${name}" is given twice.`);
      this.read(inner, SLOT);
      map.set(name, load<Slot>(SLOT));
    }
    return changetype<usize>(map);
  }

  /** The first member that the value fits is set, and the others are null. */
  private readUnion(shape: Shape): usize {
    const union = __new(shape.bounds, shape.element);
    memory.fill(union, 0, shape.bounds);
    for (let index: u32 = 0; index < shape.fieldCount; index++) {
      const field = shape.field(index);
      if (!(field.flags & FieldFlag.Computed) && this.tryRead(field.shape, union + field.offset)) return union;
    }
    throw this.wrongStart(shape);
  }

  /** False, with the reader back where it was, if the value does not fit. */
  private tryRead(shape: Shape, slot: usize): bool {
    const at = this.at;
    const depth = this.depth;
    const nesting = this.nesting;
    const member = this.member;
    this.read(shape, slot);
    if (!caught()) return true;
    this.at = at;
    this.depth = depth;
    this.nesting = nesting;
    this.member = member;
    return false;
  }

  private readObject(shape: Shape): usize {
    // After the object, each 32 fields have two words of bits: those named so far, and those that have a value.
    const marksSize: usize = ((shape.fieldCount + 31) >> 5) << 3;
    const object = __new(shape.bounds + marksSize, shape.element);
    const marks = object + shape.bounds;
    for (let at: usize = 0; at < marksSize; at += 8) store<u64>(marks + at, 0);
    const outer = this.member;
    this.nesting++;
    for (let more = this.enter(CLOSE_OBJECT); more; more = this.next(CLOSE_OBJECT)) {
      const index = this.readKey(shape);
      if (index < 0) {
        if (this.isInput) throw this.unknownMember();
        this.skipValue();
        continue;
      }
      const named = marks + ((<usize>index >> 5) << 3);
      const bit = (<u32>1) << index;
      if (load<u32>(named) & bit && this.isInput) throw this.fault(`"${this.lastString()}" is given twice.`);
      store<u32>(named, load<u32>(named) | bit);
      const hasValue = this.readField(shape.field(index), object);
      store<u32>(named, hasValue ? load<u32>(named, 4) | bit : load<u32>(named, 4) & ~bit, 4);
    }
    // This sets every other field, so the object need not be cleared first.
    for (let index: u32 = 0; index < shape.fieldCount; index++) {
      if (load<u32>(marks + ((index >> 5) << 3), 4) & (1 << index)) continue;
      const field = shape.field(index);
      if (field.fallback || field.flags & FieldFlag.Required) this.readDefault(field, object);
      else if (!(field.flags & FieldFlag.Computed)) store<usize>(object + field.offset, 0);
    }
    this.member = outer;
    this.nesting--;
    return object;
  }

  /** Reads a key. Returns the index of its field, or -1. */
  private readKey(shape: Shape): i32 {
    this.scanKey();
    // Nothing is freed during a call, so a key is compared where it lies, unless it has escapes.
    const key = this.stringHasEscapes ? this.lastBytes() : null;
    const start = key ? key.start : this.stringStart;
    const size = key ? key.size : this.stringEnd - start;
    for (let index: u32 = 0; index < shape.fieldCount; index++) {
      const field = shape.field(index);
      const name = this.nameOf(field);
      if (textSize(name) !== size || field.flags & FieldFlag.Computed) continue;
      if (memory.compare(start, textStart(name), size) === 0) return index;
    }
    return -1;
  }

  /** False if the value is null, which means absent. */
  private readField(field: Field, object: usize): bool {
    this.member = field;
    this.peek();
    const start = this.at;
    const isNull = this.takeWord(NULL);
    if (!isNull) this.read(field.shape, object + field.offset);
    if (!isNull || field.flags & FieldFlag.KeepsNull) this.noteArgument(field, start);
    return !isNull;
  }

  private noteArgument(field: Field, start: usize): void {
    if (this.isInput && this.nesting === 1) this.given = new Argument(start, this.at, field.publicName, this.given);
  }

  private readDefault(field: Field, object: usize): void {
    if (!field.fallback) throw this.fault(`${this.quotedName(field)} is missing.`);
    const at = this.at;
    const end = this.end;
    this.at = textStart(field.fallback);
    this.end = textEnd(field.fallback);
    this.read(field.shape, object + field.offset);
    this.noteArgument(field, textStart(field.fallback));
    this.at = at;
    this.end = end;
  }

  /** Text that is not JSON at all is reported as that, and not as a wrong type. */
  private wrongStart(shape: Shape): Failure {
    this.skipValue();
    return this.mismatch(shape);
  }

  private unknownMember(): Failure {
    const name = this.lastString();
    const isAction = name === "action" && this.nesting === 1;
    return this.fault(
      isAction ? 'Do not send "action": the host selects the operation.' : `"${name}" is not a parameter.`,
    );
  }
}
