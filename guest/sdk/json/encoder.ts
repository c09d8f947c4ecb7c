import { Span } from "../bytes";
import { computeMember, writeExtraFields } from "../generated";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, MAX_DEPTH, OPEN_ARRAY, OPEN_OBJECT } from "./cursor";
import { copyShort, readySize, readyStart } from "./ready";
import { FieldFlag, Kind, mayMeetFloats, Shape, textSize, textStart } from "./shape";
import { StringWriter } from "./string-writer";
import { QUOTE } from "./strings";

/** Holds a value on its way out of a getter or a map. It is read before anything else is written to it. */
const SLOT: usize = memory.data(8, 8);

/**
 * A JavaScript host decodes and parses ASCII in less than half the time that it needs for text with even one other
 * character. So an output's strings escape this many of those, which makes it at most 256 KB longer.
 */
const OUTPUT_ESCAPES: i32 = 32 * 1024;

const SAMPLE_ITEMS: i32 = 8;
const MAX_GUESSED_BYTES: u64 = 1024 * 1024;

/** Encodes the values that a shape describes. */
export class Encoder extends StringWriter {
  /** The value is an action's output, so members have their public names and hidden ones are left out. */
  private isOutput: bool = false;
  private depth: i32 = 0;

  /** The members of an action's output, and then those that the package adds to every output. */
  writeOutput(shape: Shape, output: usize): void {
    this.isOutput = true;
    this.spareEscapes = OUTPUT_ESCAPES;
    this.byte(OPEN_OBJECT);
    this.writeFields(shape, output);
    writeExtraFields(this);
    this.close(CLOSE_OBJECT);
  }

  write(shape: Shape, slot: usize): void {
    const kind = shape.kind;
    const size = readySize(kind, slot);
    if (size) {
      this.reserve(size);
      this.at = copyShort(this.at, readyStart(kind, slot), size);
    } else if (kind === Kind.I64) this.integer(load<i64>(slot));
    else if (kind === Kind.I32) this.integer(load<i32>(slot));
    else if (kind === Kind.U32) this.integer(load<u32>(slot));
    else if (mayMeetFloats() && kind === Kind.F64) this.writeFloat(load<f64>(slot));
    else if (!load<usize>(slot)) this.ascii("null");
    else if (kind === Kind.String) this.encodeString(load<string>(slot));
    else if (kind === Kind.Payload) throw new Error("a Payload cannot be read");
    else if (kind <= Kind.Json) this.append(load<Span>(slot));
    else if (kind === Kind.Box) this.write(shape.inner, load<usize>(slot));
    else this.writeContainer(shape, load<usize>(slot));
  }

  /** Each is followed by a comma. */
  writeFields(shape: Shape, object: usize): void {
    const isOutput = this.isOutput;
    const count = shape.fieldCount;
    for (let index: u32 = 0; index < count; index++) {
      const field = shape.field(index);
      const flags = field.flags;
      if (flags & (isOutput ? FieldFlag.Hidden : FieldFlag.Computed)) continue;
      if (flags & FieldFlag.Computed) computeMember(field.offset, object, SLOT);
      const slot = flags & FieldFlag.Computed ? SLOT : object + field.offset;
      if (flags & FieldFlag.Nullable && isAbsent(field.shape, load<usize>(slot))) continue;
      this.writeMember(isOutput ? field.publicName : field.wireName, field.shape, slot);
    }
  }

  /** Looks all up before it stores, since a load may wait for earlier stores. No name needs an escape. */
  @inline
  private writeMember(name: u32, shape: Shape, slot: usize): void {
    const nameSize = textSize(name);
    const size = readySize(shape.kind, slot);
    const start = size ? readyStart(shape.kind, slot) : 0;
    this.reserve(nameSize + size + 4);
    let at = this.at;
    store<u8>(at, <u8>QUOTE);
    at = copyShort(at + 1, textStart(name), nameSize);
    store<u16>(at, <u16>(QUOTE | (COLON << 8)));
    if (size) {
      at = copyShort(at + 2, start, size);
      store<u8>(at, <u8>COMMA);
      this.at = at + 1;
    } else {
      this.at = at + 2;
      this.write(shape, slot);
      this.byte(COMMA);
    }
  }

  private writeFloat(value: f64): void {
    const text = F64.isFinite(value) ? value.toString() : "null";
    this.ascii(text.endsWith(".0") ? text.substring(0, text.length - 2) : text);
  }

  private writeContainer(shape: Shape, value: usize): void {
    assert(++this.depth <= MAX_DEPTH, "a value is nested more than 128 deep, or holds itself");
    const isArray = shape.kind === Kind.Array;
    this.byte(isArray ? OPEN_ARRAY : OPEN_OBJECT);
    if (isArray) this.writeItems(shape.inner, changetype<u8[]>(value));
    else if (shape.kind === Kind.Object) this.writeFields(shape, value);
    else if (shape.inner.slotSize === 8) this.writeEntries(shape.inner, changetype<Map<string, u64>>(value));
    else this.writeEntries(shape.inner, changetype<Map<string, u32>>(value));
    this.close(isArray ? CLOSE_ARRAY : CLOSE_OBJECT);
    this.depth--;
  }

  /** Every item ends in a comma. The bracket replaces the last. */
  private close(bracket: u32): void {
    if (load<u8>(this.at - 1) === COMMA) store<u8>(this.at - 1, <u8>bracket);
    else this.byte(bracket);
  }

  private writeItems(inner: Shape, items: u8[]): void {
    const before = this.at - this.start;
    for (let index = 0; index < items.length; index++) {
      this.write(inner, items.dataStart + index * inner.slotSize);
      this.byte(COMMA);
      // Growing copies all that is written, so a long list makes its room early, by the size of its first items.
      if (index === SAMPLE_ITEMS) {
        const itemSize = <u64>(this.at - this.start - before) / SAMPLE_ITEMS;
        this.reserve(<usize>min<u64>(itemSize * (items.length - index - 1), MAX_GUESSED_BYTES));
      }
    }
  }

  private writeEntries<Slot>(inner: Shape, map: Map<string, Slot>): void {
    const names = map.keys();
    for (let index = 0; index < names.length; index++) {
      this.encodeString(names[index]);
      this.byte(COLON);
      store<Slot>(SLOT, map.get(names[index]));
      this.write(inner, SLOT);
      this.byte(COMMA);
    }
  }
}

/** @inline */
function isAbsent(shape: Shape, value: usize): bool {
  return value === 0 || (shape.kind === Kind.Array && changetype<u8[]>(value).length === 0);
}
