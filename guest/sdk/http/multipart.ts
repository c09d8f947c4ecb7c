import { allowOverrun, decimal, decodeSpan, Span, spanOf, Writer } from "../bytes";
import { invalidParameters } from "../failure";
import { Json } from "../json/value";
import { percentEncode, textOf } from "./encoding";

export class Multipart {
  private heads: Span[] = [];
  private contents: Span[] = [];
  boundary: string = "";

  /** `name` is empty but in a form. A part with no content is left out. */
  add(name: string, filename: Json | null, type: Json | null, content: Span | null): Multipart {
    if (!content) return this;
    const typeName = type ? type.toString() : "";
    for (let index = 0; index < typeName.length; index++) {
      if (<u32>typeName.charCodeAt(index) - 0x20 >= 0x5f)
        throw invalidParameters("A content type must be plain ASCII.");
    }
    let head = "\r\n";
    if (name.length > 0) head += `Content-Disposition: form-data; name="${name}"${filenameOf(filename)}\r\n`;
    if (type) head += `Content-Type: ${typeName}\r\n`;
    this.heads.push(spanOf(`${head}\r\n`));
    this.contents.push(content);
    return this;
  }

  close(): Span {
    let size: usize = 64;
    for (let index = 0; index < this.heads.length; index++)
      size += this.heads[index].size + this.contents[index].size + 64;
    this.boundary = `toolcell${decimal(this.unusedNumber(size))}x`;
    const body = new Writer();
    body.reserve(size);
    for (let index = 0; index < this.heads.length; index++) {
      body.ascii(`--${this.boundary}`);
      body.append(this.heads[index]);
      body.append(this.contents[index]);
      body.ascii("\r\n");
    }
    body.ascii(`--${this.boundary}--\r\n`);
    return body.span();
  }

  /**
   * A guest has no randomness. The boundary is `toolcell<number>x`, so the first number that follows "toolcell"
   * nowhere in the parts makes one that no content can end a part with.
   */
  private unusedNumber(size: usize): i64 {
    // Each number that is used takes eight bytes or more, so one of these is free.
    const used = new StaticArray<bool>(<i32>(size >> 3) + 1);
    for (let index = 0; index < this.heads.length; index++) {
      noteNumbers(this.heads[index], used);
      noteNumbers(this.contents[index], used);
    }
    let number = 0;
    while (used[number]) number++;
    return number;
  }
}

/** "toolcell", as one little-endian number. */
const TOOLCELL: u64 = ((<u64>0x6c6c6563) << 32) | 0x6c6f6f74;

function noteNumbers(text: Span, used: StaticArray<bool>): void {
  const end = text.end;
  allowOverrun(end);
  for (let at = text.start; at + 8 < end; at++) {
    // Passes over as many as sixteen places that do not begin, go on and end as the word does.
    const begins = v128.and(i8x16.eq(v128.load(at), i8x16.splat(0x74)), i8x16.eq(v128.load(at, 4), i8x16.splat(0x63)));
    const places = i8x16.bitmask(v128.and(begins, i8x16.eq(v128.load(at, 7), i8x16.splat(0x6c))));
    if (places === 0) {
      at += 15;
      continue;
    }
    at += ctz<i32>(places);
    if (at + 8 >= end || load<u64>(at) !== TOOLCELL) continue;
    let number: u32 = 0;
    for (let digit = at + 8; digit < end && <u32>load<u8>(digit) - 0x30 < 10; digit++) {
      number = number * 10 + (load<u8>(digit) - 0x30);
    }
    if (number < <u32>used.length) used[number] = true;
  }
}

/** A part's `filename` parameter. Characters that could end it are percent-encoded, as browsers do. */
function filenameOf(filename: Json | null): string {
  if (!filename) return "";
  const name = textOf(filename);
  const escaped = new Writer();
  for (let at = name.start; at < name.end; at++) {
    const byte = load<u8>(at);
    if (byte < 0x20 || byte === 0x22 || byte === 0x5c) percentEncode(escaped, new Span(at, at + 1));
    else escaped.byte(byte);
  }
  return `; filename="${decodeSpan(escaped.span())}"`;
}
