import { decimal, decodeSpan, Span, spanOf, Writer } from "../bytes";
import { invalidParameters } from "../failure";
import { NULL, OPEN_OBJECT } from "../json/cursor";
import { textAt } from "../json/shape";
import { Json } from "../json/value";

/** A value as a path, a header or a longer text holds it. A list is joined with commas. */
export function textOf(value: Json): Span {
  const writer = new Writer();
  const items = value.items();
  if (!items) value.writeTo(writer);
  for (let index = 0; items && index < items.length; index++) {
    if (index > 0) writer.ascii(",");
    writer.append(textOf(items[index]));
  }
  return writer.span();
}

/** Escapes all but the unreserved characters of RFC 3986. */
export function percentEncode(writer: Writer, text: Span): void {
  for (let at = text.start; at < text.end; at++) {
    const byte: u32 = load<u8>(at);
    if ((byte | 0x20) - 0x61 < 26 || byte - 0x30 < 10 || byte - 0x2d < 2 || byte === 0x5f || byte === 0x7e) {
      writer.byte(byte);
    } else {
      writer.byte(0x25);
      writer.hexDigit(byte >> 4);
      writer.hexDigit(byte);
    }
  }
}

/** A query or a form. A list repeats its name, and an object's members are sent as `name[key]=value`. */
export class Pairs extends Writer {
  private numbersLists: bool = false;

  /** From here on every list is sent as `name[0]=value`, and an empty one as `name=`. */
  numbered(): Pairs {
    this.numbersLists = true;
    return this;
  }

  /** `name` is the text of the encoded name. If that is empty, each member of the value is a field. */
  add(name: u32, value: Json | null): Pairs {
    if (value) this.addField(textAt(name), value);
    return this;
  }

  private addField(name: Span, value: Json): void {
    const items = value.items();
    if (items) {
      const isNumbered = this.numbersLists || items.some((item) => isObject(item));
      if (isNumbered && items.length === 0) this.addText(name, value);
      for (let index = 0; index < items.length; index++) {
        if (isNumbered) this.addMember(name, decimal(index), items[index]);
        else this.addText(name, items[index]);
      }
    } else if (isObject(value)) {
      const members = value.as<Map<string, Json>>();
      const keys = members.keys();
      for (let index = 0; index < keys.length; index++) this.addMember(name, keys[index], members.get(keys[index]));
    } else {
      this.addText(name, value);
    }
  }

  private addMember(name: Span, key: string, value: Json): void {
    if (key.length === 0 || key.includes("[") || key.includes("]")) {
      throw invalidParameters(`A key in "${decodeSpan(name)}" cannot be empty or hold a square bracket.`);
    }
    const inner = new Writer();
    inner.append(name);
    percentEncode(inner, spanOf(name.size > 0 ? `[${key}]` : key));
    if (load<u32>(value.start) !== NULL) this.addField(inner.span(), value);
  }

  private addText(name: Span, value: Json): void {
    if (this.at !== this.start) this.ascii("&");
    this.append(name);
    this.ascii("=");
    percentEncode(this, textOf(value));
  }

  /** Adds a pair that the build has encoded. */
  literal(text: u32): Pairs {
    if (this.at !== this.start) this.ascii("&");
    this.append(textAt(text));
    return this;
  }
}

function isObject(value: Json): bool {
  return load<u8>(value.start) === OPEN_OBJECT;
}
