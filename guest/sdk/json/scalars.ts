import { decodeSpan, Span } from "../bytes";
import { Failure } from "../failure";
import { MINUS, TRUE } from "./cursor";
import { parseDecimal } from "./decimal";
import { Scanner } from "./scanner";
import { Field, Kind, Shape, textAt, textSize, textStart } from "./shape";
import { decodeString, QUOTE } from "./strings";

const SAFE_INTEGER: f64 = 9007199254740991;

/** Reads the values that hold no others, and checks them against their tags. */
export class ScalarReader extends Scanner {
  /** The field being read, for messages. */
  member: Field | null = null;

  /** The text of the name that the field has in this JSON. */
  @inline
  nameOf(field: Field): u32 {
    return this.isInput ? field.publicName : field.wireName;
  }

  quotedName(field: Field): string {
    return `"${decodeSpan(textAt(this.nameOf(field)))}"`;
  }

  mismatch(shape: Shape): Failure {
    const member = this.member;
    const subject = member ? this.quotedName(member) : "the JSON";
    const expected = shape.expected ? decodeSpan(textAt(shape.expected)) : "of another type";
    return this.fault(`${subject} must be ${expected}.`);
  }

  checkBounds(shape: Shape, amount: f64): void {
    const bounds = textStart(shape.bounds);
    if (shape.bounds && (amount < load<f64>(bounds) || amount > load<f64>(bounds, 8))) throw this.mismatch(shape);
  }

  @inline
  readBool(shape: Shape): bool {
    if (this.takeWord(TRUE)) return true;
    if (this.takeFalse()) return false;
    throw this.mismatch(shape);
  }

  /** Services such as Google's put an `i64` in quotes, so that JavaScript does not round it. */
  readQuotedNumber(shape: Shape, slot: usize): void {
    this.at++;
    if (this.at === this.end || load<u8>(this.at) <= 0x20) throw this.mismatch(shape);
    this.readNumber(shape, slot);
    if (this.at === this.end || load<u8>(this.at++) !== QUOTE) throw this.mismatch(shape);
  }

  readNumber(shape: Shape, slot: usize): void {
    const negative = this.peek() === MINUS;
    const digits = this.at + (negative ? 1 : 0);
    if (!negative && this.peek() - 0x30 >= 10) throw this.mismatch(shape);
    const kind = shape.kind;
    let integer: i64 = 0;
    if (this.scanNumber() && kind !== Kind.F64) {
      // Nineteen digits fit in a u64, and twenty fit in no i64.
      for (let at = digits; at < this.at; at++) integer = integer * 10 + (load<u8>(at) - 0x30);
      if (this.at - digits > 19 || <u64>integer > <u64>i64.MAX_VALUE + (negative ? 1 : 0)) throw this.mismatch(shape);
      if (negative) integer = -integer;
    } else {
      const number = parseDecimal(digits, this.at) * (negative ? -1 : 1);
      if (kind === Kind.F64) {
        if (!F64.isFinite(number)) throw this.mismatch(shape);
        this.checkBounds(shape, number);
        store<f64>(slot, number);
        return;
      }
      if (trunc(number) !== number || abs(number) > SAFE_INTEGER) throw this.mismatch(shape);
      integer = <i64>number;
    }
    this.checkBounds(shape, <f64>integer);
    if (kind === Kind.I64) store<i64>(slot, integer);
    else if (integer === (kind === Kind.I32 ? <i64>(<i32>integer) : <i64>(<u32>integer)))
      store<i32>(slot, <i32>integer);
    else throw this.mismatch(shape);
  }

  /** A `string`, or the span of a `Text` or a `Payload`. */
  readString(shape: Shape): usize {
    const start = this.at;
    if (load<u8>(start) !== QUOTE || start === this.end) throw this.mismatch(shape);
    this.scanString();
    if (shape.bounds | shape.words) this.checkString(shape, start + 1, this.at - 1);
    return shape.kind === Kind.String
      ? changetype<usize>(this.lastString())
      : changetype<usize>(new Span(start, this.at));
  }

  lastString(): string {
    return decodeString(this.stringStart, this.stringEnd);
  }

  private checkString(shape: Shape, start: usize, end: usize): void {
    if (shape.bounds && !isSurelyInBounds(shape, end - start)) {
      this.checkBounds(shape, characterCount(decodeString(start, end)));
    }
    if (!shape.words) return;
    const text = decodeString(start, end);
    if (shape.idCharacters ? !isId(text, shape) : !isListed(text, shape.words)) throw this.mismatch(shape);
  }
}

/** A character takes from one byte to twelve, so most strings need no counting. */
function isSurelyInBounds(shape: Shape, size: usize): bool {
  const bounds = textStart(shape.bounds);
  return <f64>((size + 11) / 12) >= load<f64>(bounds) && <f64>size <= load<f64>(bounds, 8);
}

function characterCount(text: string): i32 {
  let count = 0;
  for (let index = 0; index < text.length; index += text.codePointAt(index) > 0xffff ? 2 : 1) count++;
  return count;
}

function isListed(text: string, words: u32): bool {
  return (
    <usize>text.length < textSize(words) && !text.includes("\0") && decodeSpan(textAt(words)).includes(`\0${text}\0`)
  );
}

function isId(text: string, shape: Shape): bool {
  const others = decodeSpan(textAt(shape.idCharacters));
  const lowered = __new((<usize>text.length) << 1, idof<string>());
  for (let index = 0; index < text.length; index++) {
    const unit: u32 = text.charCodeAt(index);
    const isLetter = (unit | 0x20) - 0x61 < 26;
    if (!isLetter && unit - 0x30 >= 10 && !others.includes(text.charAt(index))) return false;
    store<u16>(lowered + ((<usize>index) << 1), <u16>(isLetter ? unit | 0x20 : unit));
  }
  return !isListed(changetype<string>(lowered), shape.words);
}
