import { OVERRUN, Span, Writer } from "../bytes";
import { computeMember } from "../generated";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, FALS, MAX_DEPTH, OPEN_ARRAY, OPEN_OBJECT, TRUE } from "./scanner";
import { FieldFlag, Kind, mayMeetFloats, Shape, textEnd, textStart } from "./shape";
import { sourceEnd, sourceStart } from "./short-strings";
import { encodeString, QUOTE } from "./strings";

/** Holds a value on its way out of a getter or a map. It is read before anything else is written to it. */
const SLOT: usize = memory.data(8, 8);

/** Encodes the values that a shape describes. */
export class Encoder extends Writer {
  /** The value is an action's output, so members have their public names and hidden ones are left out. */
  isOutput: bool = false;
  private depth: i32 = 0;

  write(shape: Shape, slot: usize): void {
    const kind = shape.kind;
    if (kind === Kind.Bool) this.writeBool(load<bool>(slot));
    else if (kind === Kind.I64) this.integer(load<i64>(slot));
    else if (kind === Kind.I32) this.integer(load<i32>(slot));
    else if (kind === Kind.U32) this.integer(load<u32>(slot));
    else if (mayMeetFloats() && kind === Kind.F64) this.writeFloat(load<f64>(slot));
    else if (!load<usize>(slot)) this.ascii("null");
    else if (kind === Kind.String) this.writeString(load<usize>(slot));
    else if (kind === Kind.Payload) throw new Error("a Payload cannot be read");
    else if (kind <= Kind.Json) this.append(load<Span>(slot));
    else if (kind === Kind.Box) this.write(shape.inner, load<usize>(slot));
    else this.writeContainer(shape, load<usize>(slot));
  }

  @inline
  private writeString(text: usize): void {
    if (sourceStart(text)) this.copyShort(sourceStart(text), sourceEnd(text));
    else encodeString(this, changetype<string>(text));
  }

  /** `memory.copy` is a call out of the module, which costs more than a few vectors do. */
  @inline
  private copyShort(start: usize, end: usize): void {
    const size = end - start;
    if (this.at + size + OVERRUN > this.limit) this.reserve(size);
    const at = this.at;
    v128.store(at, v128.load(start));
    v128.store(at, v128.load(start, 16), 16);
    for (let done: usize = 32; done < size; done += 16) v128.store(at + done, v128.load(start + done));
    this.at = at + size;
  }

  @inline
  private writeBool(value: bool): void {
    if (this.at + OVERRUN > this.limit) this.reserve(0);
    store<u32>(this.at, value ? TRUE : FALS);
    store<u8>(this.at, 0x65, 4);
    this.at += value ? 4 : 5;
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
    // Every item ends in a comma.
    if (load<u8>(this.at - 1) === COMMA) this.at--;
    this.byte(isArray ? CLOSE_ARRAY : CLOSE_OBJECT);
    this.depth--;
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
      encodeString(this, names[index]);
      this.byte(COLON);
      store<Slot>(SLOT, map.get(names[index]));
      this.write(inner, SLOT);
      this.byte(COMMA);
    }
  }

  private writeFields(shape: Shape, object: usize): void {
    for (let index: u32 = 0; index < shape.fieldCount; index++) {
      const field = shape.field(index);
      if (field.flags & (this.isOutput ? FieldFlag.Hidden : FieldFlag.Computed)) continue;
      let slot = object + field.offset;
      if (field.flags & FieldFlag.Computed) {
        computeMember(field.offset, object, SLOT);
        slot = SLOT;
      }
      const inner = field.shape;
      if (field.flags & FieldFlag.Nullable && isAbsent(inner, load<usize>(slot))) continue;
      this.writeName(this.isOutput ? field.publicName : field.wireName);
      if (inner.kind === Kind.String && load<usize>(slot)) this.writeString(load<usize>(slot));
      else if (inner.kind === Kind.Bool) this.writeBool(load<bool>(slot));
      else this.write(inner, slot);
      // Whatever wrote the value left room for an overrun.
      store<u8>(this.at++, <u8>COMMA);
    }
  }

  /** The build allows no character in a name that would need an escape. */
  @inline
  private writeName(name: u32): void {
    // Each copy leaves room for an overrun, which takes the marks around the name.
    store<u8>(this.at++, <u8>QUOTE);
    this.copyShort(textStart(name), textEnd(name));
    store<u16>(this.at, <u16>(QUOTE | (COLON << 8)));
    this.at += 2;
  }
}

/** @inline */
function isAbsent(shape: Shape, value: usize): bool {
  return value === 0 || (shape.kind === Kind.Array && changetype<u8[]>(value).length === 0);
}
