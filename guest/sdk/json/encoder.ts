import { Span } from "../bytes";
import { computeMember, writeExtraFields } from "../generated";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, MAX_DEPTH, OPEN_ARRAY, OPEN_OBJECT } from "./cursor";
import { FieldFlag, Kind, mayMeetFloats, Shape, textEnd, textStart } from "./shape";
import { StringWriter } from "./string-writer";
import { QUOTE } from "./strings";

/** Holds a value on its way out of a getter or a map. It is read before anything else is written to it. */
const SLOT: usize = memory.data(8, 8);

/** Encodes the values that a shape describes. */
export class Encoder extends StringWriter {
  /** The value is an action's output, so members have their public names and hidden ones are left out. */
  private isOutput: bool = false;
  private depth: i32 = 0;

  /** The members of an action's output, and then those that the package adds to every output. */
  writeOutput(shape: Shape, output: usize): void {
    this.isOutput = true;
    this.byte(OPEN_OBJECT);
    this.writeFields(shape, output);
    writeExtraFields(this);
    this.close(CLOSE_OBJECT);
  }

  write(shape: Shape, slot: usize): void {
    const kind = shape.kind;
    if (kind === Kind.Bool) this.ascii(load<bool>(slot) ? "true" : "false");
    else if (kind === Kind.I64) this.writeLong(shape, load<i64>(slot));
    else if (kind === Kind.I32) this.integer(load<i32>(slot));
    else if (kind === Kind.U32) this.integer(load<u32>(slot));
    else if (mayMeetFloats() && kind === Kind.F64) this.writeFloat(load<f64>(slot));
    else if (!load<usize>(slot)) this.ascii("null");
    else if (kind === Kind.String) this.encodeString(load<string>(slot));
    else if (kind === Kind.Payload) throw new Error("a Payload cannot be read");
    else if (kind <= Kind.Json) this.append(load<Span>(slot));
    else if (kind === Kind.Box) this.write(shape.inner, load<usize>(slot));
    else if (kind === Kind.Union) this.writeUnion(shape, load<usize>(slot));
    else this.writeContainer(shape, load<usize>(slot));
  }

  /** Writes an object's members, each followed by a comma. */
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

  /** No field's name needs an escape. */
  private writeMember(name: u32, shape: Shape, slot: usize): void {
    this.byte(QUOTE);
    this.copy(textStart(name), textEnd(name));
    this.byte(QUOTE);
    this.byte(COLON);
    this.write(shape, slot);
    this.byte(COMMA);
  }

  private writeLong(shape: Shape, value: i64): void {
    if (shape.words) this.byte(QUOTE);
    this.integer(value);
    if (shape.words) this.byte(QUOTE);
  }

  private writeFloat(value: f64): void {
    this.ascii(F64.isFinite(value) ? value.toString() : "null");
  }

  private writeUnion(shape: Shape, union: usize): void {
    let written = 0;
    for (let index: u32 = 0; index < shape.fieldCount; index++) {
      const field = shape.field(index);
      if (field.flags & FieldFlag.Computed || !load<usize>(union + field.offset)) continue;
      this.write(field.shape, union + field.offset);
      written++;
    }
    assert(written === 1, "a union needs exactly one member that is not null");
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
    for (let index = 0; index < items.length; index++) {
      this.write(inner, items.dataStart + index * inner.slotSize);
      this.byte(COMMA);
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
