import { decodeSpan, Span, spanOf, Writer } from "../bytes";
import { caught } from "../failure";
import { CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT } from "./cursor";
import { Encoder } from "./encoder";
import { Reader } from "./reader";
import { Scanner } from "./scanner";
import { floatShape, Kind, newShape, Shape, shapeOfClass } from "./shape";
import { decodeString, QUOTE, unescapeString } from "./strings";

const SLOT: usize = memory.data(8, 8);
const BYTE_ORDER_MARK: u32 = 0xbfbbef;

/** Any JSON value, kept as the bytes that it came in. */
export class Json extends Span {
  static from<T>(value: T): Json {
    store<T>(SLOT, value);
    return encode(shapeOf<T>(), SLOT);
  }

  get isString(): bool {
    return load<u8>(this.start) === QUOTE;
  }

  /** A member of an object. Null if there is none, or this is not an object. */
  get(name: string): Json | null {
    const scanner = new Scanner(this, false);
    let found: Json | null = null;
    if (scanner.peek() !== OPEN_OBJECT) return null;
    for (let more = scanner.enter(CLOSE_OBJECT); more; more = scanner.next(CLOSE_OBJECT)) {
      scanner.scanKey();
      const matches = decodeString(scanner.stringStart, scanner.stringEnd) === name;
      scanner.peek();
      const start = scanner.at;
      scanner.skipValue();
      if (matches) found = new Json(start, scanner.at);
    }
    return found;
  }

  /** The elements of an array. Null if this is not one. */
  items(): Json[] | null {
    return load<u8>(this.start) === OPEN_ARRAY ? this.as<Json[]>() : null;
  }

  /** Decodes it, or fails with `malformed_reply`. */
  as<T>(): T {
    return load<T>(decode(this, shapeOf<T>()));
  }

  /** The characters of a string; the JSON text of anything else. */
  toString(): string {
    return this.isString ? decodeString(this.start + 1, this.end - 1) : decodeSpan(this);
  }

  /** @internal `toString()`, as UTF-8. */
  writeTo(writer: Writer): void {
    if (this.isString) unescapeString(writer, this.start + 1, this.end - 1);
    else writer.append(this);
  }
}

/** A string that goes from an input or a reply to a request or an output without being decoded. */
export class Text extends Span {
  static from(text: string): Text {
    return changetype<Text>(Json.from(text));
  }

  toString(): string {
    return changetype<Json>(this).toString();
  }
}

/** A string argument that goes only into a body, as `text: "{name}"`. The host puts it there: the tool never sees it. */
export class Payload {}

/** Lets a boolean or a number be null. */
export class Box<T> {
  constructor(public value: T) {}
}

/** `{}`. As the reply of a route, it stands for any body or none. */
export class Empty {}

/** Decodes JSON text, or fails with `malformed_reply`. */
export function parse<T>(text: string): T {
  return load<T>(decode(spanOf(text), shapeOf<T>()));
}

export function stringify<T>(value: T): string {
  return decodeSpan(Json.from<T>(value));
}

/** Decodes JSON, or gives null if it is not a `T`. */
export function tryDecode<T>(text: Span): T | null {
  return changetype<T | null>(decodeOrZero(text, shapeOf<T>()));
}

function decodeOrZero(text: Span, shape: Shape): usize {
  const slot = decode(text, shape);
  return caught() ? 0 : load<usize>(slot);
}

/** Returns the address of the value. */
export function decode(text: Span, shape: Shape): usize {
  const reader = new Reader(text, false);
  if (text.size > 3 && (load<u32>(text.start) & 0xffffff) === BYTE_ORDER_MARK) reader.at += 3;
  return reader.readAll(shape);
}

function encode(shape: Shape, slot: usize): Json {
  const encoder = new Encoder();
  encoder.write(shape, slot);
  return new Json(encoder.start, encoder.at);
}

/** The compiler decides every one of these tests, and keeps one branch for each type. */
export function shapeOf<T>(): Shape {
  if (isBoolean<T>()) return newShape(Kind.Bool);
  else if (isFloat<T>() && sizeof<T>() === 8) return floatShape();
  else if (isInteger<T>() && isSigned<T>() && sizeof<T>() === 8) return newShape(Kind.I64);
  else if (isInteger<T>() && sizeof<T>() === 4) return newShape(isSigned<T>() ? Kind.I32 : Kind.U32);
  else if (!isReference<T>()) return shapeOfNamed<T>();
  else if (isString<T>()) return newShape(Kind.String);
  // @ts-expect-error: TypeScript does not know that T is an array here.
  else if (isArray<T>()) return newShape(Kind.Array, shapeOf<valueof<T>>());
  else if (idof<T>() === idof<Json>()) return newShape(Kind.Json);
  else if (idof<T>() === idof<Text>()) return newShape(Kind.Text);
  else return shapeOfInstance(changetype<nonnull<T>>(0));
}

function shapeOfInstance<T>(sample: T): Shape {
  if (sample instanceof Map) return shapeOfMap(sample);
  else if (sample instanceof Box) return shapeOfBox(sample);
  else return shapeOfNamed<T>();
}

/** The build looks for this function, and refuses any `T` that is not in its table (host/authoring/build/compile/misuse.ts). */
function shapeOfNamed<T>(): Shape {
  if (isReference<T>()) return shapeOfClass(idof<T>());
  else return unreachable();
}

function shapeOfMap<Value>(_sample: Map<string, Value>): Shape {
  return newShape(Kind.Map, shapeOf<Value>());
}

function shapeOfBox<Value>(_sample: Box<Value>): Shape {
  return newShape(Kind.Box, shapeOf<Value>());
}
