import { decodeCodePage } from "../../plain-text.ts";

const CONTINUE = 0x3c;

/** One record of an XLS file, with the records that continue it. It is read from its start onwards. */
export class XlsRecord {
  readonly type: number;
  readonly data: Buffer;
  readonly #pieces: Buffer[];
  #piece = 0;
  #at = 0;

  constructor(type: number, pieces: [Buffer, ...Buffer[]]) {
    this.type = type;
    [this.data] = pieces;
    this.#pieces = pieces;
  }

  get isRead(): boolean {
    return this.#rest().length === 0;
  }

  skip(count: number): this {
    this.bytes(count);
    return this;
  }

  bytes(count: number): Buffer {
    const taken: Buffer[] = [];
    for (let left = count; left > 0 && !this.isRead; ) {
      const piece = this.#rest().subarray(0, left);
      taken.push(piece);
      this.#at += piece.length;
      left -= piece.length;
    }
    return Buffer.concat(taken);
  }

  number(size: number): number {
    return this.bytes(size).readUIntLE(0, size);
  }

  /** A text after its length. Before Excel 97 it is in the workbook's `codePage`. */
  text(lengthSize: number, codePage: number | undefined): { text: string; fontChanges: Buffer } {
    const length = this.number(lengthSize);
    if (codePage !== undefined || this.isRead)
      return { text: decodeCodePage(this.bytes(length), codePage), fontChanges: Buffer.alloc(0) };
    const flags = this.number(1);
    const changes = flags & 8 ? this.number(2) : 0;
    const pronunciationSize = flags & 4 ? this.number(4) : 0;
    const text = this.characters(length, flags);
    const fontChanges = this.bytes(4 * changes);
    this.skip(pronunciationSize);
    return { text, fontChanges };
  }

  /** Each piece of a text begins with flags that say whether its characters take one byte or two. */
  characters(length: number, firstFlags: number): string {
    let text = "";
    for (let flags = firstFlags; ; flags = this.number(1)) {
      const piece = (this.#pieces[this.#piece] as Buffer).subarray(
        this.#at,
        this.#at + ((length - text.length) << (flags & 1)),
      );
      text += piece.toString(flags & 1 ? "utf16le" : "latin1");
      this.#at += piece.length;
      if (text.length >= length || this.isRead) return text;
    }
  }

  #rest(): Buffer {
    while (this.#at >= (this.#pieces[this.#piece] as Buffer).length && this.#piece + 1 < this.#pieces.length) {
      this.#piece++;
      this.#at = 0;
    }
    return (this.#pieces[this.#piece] as Buffer).subarray(this.#at);
  }
}

export function* xlsRecords(stream: Buffer, start: number): Iterable<XlsRecord> {
  let at = start;
  function next(): Buffer {
    const from = at + 4;
    at = from + stream.readUInt16LE(at + 2);
    return stream.subarray(from, at);
  }
  while (at + 4 <= stream.length) {
    const type = stream.readUInt16LE(at);
    const pieces: [Buffer, ...Buffer[]] = [next()];
    while (at + 4 <= stream.length && stream.readUInt16LE(at) === CONTINUE) pieces.push(next());
    yield new XlsRecord(type, pieces);
  }
  throw new Error("it is cut short");
}
