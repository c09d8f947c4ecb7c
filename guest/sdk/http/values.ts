// The parts from which the code generated for a route puts its values together. Null means left out.
import { decodeSpan, spanOf, Writer } from "../bytes";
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

  items(list: Json | null): Composite {
    const elements = elementsOf(list);
    for (let index = 0; index < elements.length; index++) this.item(elements[index]);
    return this;
  }

  close(): Json | null {
    if (this.at === this.start) return null;
    this.byte(load<u8>(this.start) === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY);
    return new Json(this.start, this.at);
  }

  /** As `close`, for the items that were made from the elements of `list`. What is no list, such as null, stays as it is. */
  closeFor(list: Json | null): Json | null {
    return list && list.items() ? either(this.close(), changetype<Json>(spanOf("[]"))) : list;
  }
}

/** `name` is the text of the member's name. */
export function memberOf(value: Json | null, name: u32): Json | null {
  return value ? value.get(decodeSpan(textAt(name))) : null;
}

export function elementsOf(list: Json | null): Json[] {
  const elements = list ? list.items() : null;
  return elements ? elements : [];
}

/** The element that a route with `forEach` is sent for. */
export function elementAt(list: Json | null, index: i32): Json {
  if (index < 0) throw new Error("A route with forEach is sent for one element: call .at(index) first.");
  return elementsOf(list)[index];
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

/** As `joined`, but one that is absent is passed over. */
export function joinedIfAny(first: Json | null, second: Json | null): Json | null {
  return first && second ? joined(first, second) : either(first, second);
}

/** An empty list counts as absent in a text that may be left out. */
export function unlessEmpty(value: Json | null): Json | null {
  const items = value ? value.items() : null;
  return items && items.length === 0 ? null : value;
}
