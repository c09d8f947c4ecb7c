// The WebAssembly binary format, as far as sections and numbers. Only for bytes that the engine has validated.

export type Bytes = Uint8Array | readonly number[];

export const SECTION = {
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  dataCount: 12,
  code: 10,
  data: 11,
} as const;

const CUSTOM_SECTION = 0;
const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

export function unsupported(feature: string): Error {
  return new Error(`it uses ${feature}, which the sandbox does not support.`);
}

export class Reader {
  readonly bytes: Uint8Array;
  offset = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get done(): boolean {
    return this.offset >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.offset++];
    if (byte === undefined) throw new Error("it ends too early.");
    return byte;
  }

  /** An unsigned LEB128 number. It also steps over a signed one. */
  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  /** Bytes that follow their own length. */
  sized(): Uint8Array {
    const length = this.number();
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  vector<T>(item: (reader: Reader) => T): T[] {
    return Array.from({ length: this.number() }, () => item(this));
  }

  /** The bytes that `read` steps over. */
  span(read: (reader: Reader) => unknown): Uint8Array {
    const start = this.offset;
    read(this);
    return this.bytes.subarray(start, this.offset);
  }
}

export function concat(...parts: Bytes[]): Uint8Array {
  return join(parts);
}

export function join(parts: readonly Bytes[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** LEB128 of a number that is not negative, in a form that reads the same signed and unsigned. */
export function number(value: number): number[] {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...number(value >>> 7)];
}

export function sized(content: Bytes | string): Uint8Array {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return concat(number(bytes.length), bytes);
}

/** A module's sections by id. Custom sections are dropped. */
export class Sections {
  readonly #contents = new Map<number, Uint8Array>();

  constructor(module: Uint8Array) {
    const reader = new Reader(module.subarray(HEADER.length));
    while (!reader.done) this.#contents.set(reader.byte(), reader.sized());
    this.#contents.delete(CUSTOM_SECTION);
    const known: number[] = Object.values(SECTION);
    if ([...this.#contents.keys()].some((id) => !known.includes(id))) throw unsupported("exception handling");
  }

  /** Removes a section, and returns its content. */
  take(id: number): Uint8Array | undefined {
    const content = this.#contents.get(id);
    this.#contents.delete(id);
    return content;
  }

  read<T>(id: number, item: (reader: Reader) => T): T[] {
    return this.#reader(id).vector(item);
  }

  write(id: number, items: readonly Bytes[]): void {
    this.#contents.set(id, concat(number(items.length), join(items)));
  }

  append(id: number, items: readonly Bytes[]): void {
    const reader = this.#reader(id);
    const count = reader.number() + items.length;
    this.#contents.set(id, concat(number(count), reader.bytes.subarray(reader.offset), join(items)));
  }

  encode(custom: Readonly<Record<string, string>> = {}): Uint8Array {
    const sections = Object.values(SECTION).flatMap((id) => {
      const content = this.#contents.get(id);
      return content ? [[id], sized(content)] : [];
    });
    const notes = Object.entries(custom).flatMap(([name, text]) => [
      [CUSTOM_SECTION],
      sized(concat(sized(name), Buffer.from(text))),
    ]);
    return concat(HEADER, ...sections, ...notes);
  }

  #reader(id: number): Reader {
    return new Reader(this.#contents.get(id) ?? Uint8Array.of(0));
  }
}
