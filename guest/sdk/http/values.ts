// The parts from which the code generated for a route puts its values together. Null means left out.
import { decodeSpan, Writer } from "../bytes";
import { invalidParameters } from "../failure";
import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, OPEN_ARRAY, OPEN_OBJECT } from "../json/cursor";
import { textAt, textEnd, textStart } from "../json/shape";
import { Json } from "../json/value";
import { textOf } from "./encoding";

/** A JSON object or array. It is left out if all that it would hold is. */
export class Composite extends Writer {
  /** `name` is the text of `"name":`. */
  member(name: u32, value: Json | null): Composite {
    if (!value) return this;
    this.byte(this.at === this.start ? OPEN_OBJECT : COMMA);
    this.append(textAt(name));
    this.append(value);
    return this;
  }

  item(value: Json | null): Composite {
    if (!value) return this;
    this.byte(this.at === this.start ? OPEN_ARRAY : COMMA);
    this.append(value);
    return this;
  }

  close(): Json | null {
    if (this.at === this.start) return null;
    this.byte(load<u8>(this.start) === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY);
    return new Json(this.start, this.at);
  }
}

export function constant(text: u32): Json {
  return new Json(textStart(text), textEnd(text));
}

export function either(first: Json | null, second: Json | null): Json | null {
  return first ? first : second;
}

/** Checks a value that stands before a line break in a text. `name` is the text of its name. */
export function singleLine(name: u32, value: Json | null): Json | null {
  const text = value ? decodeSpan(textOf(value)) : "";
  if (text.includes("\n") || text.includes("\r")) {
    throw invalidParameters(`"${decodeSpan(textAt(name))}" must be one line, with no line break.`);
  }
  return value;
}

export function joined(first: Json | null, second: Json | null): Json | null {
  return first && second ? Json.from(decodeSpan(textOf(first)) + decodeSpan(textOf(second))) : null;
}
