export type Realloc = (pointer: number, size: number, alignment: number, newSize: number) => number;

const encoder = new TextEncoder();
/** Short strings are encoded here, because allocating a buffer costs more than copying one. */
const scratch = new Uint8Array(48 * 1024);

/** A guest's memory, through pointers that may be wrong. Each access is checked, and throws if it is. */
export class GuestMemory {
  readonly #memory: WebAssembly.Memory;
  readonly #realloc: Realloc;
  #bytes: Uint8Array;
  #view: DataView;
  /** What the guest may use. A pooled instance can hold more than that. */
  size: number;

  constructor(memory: WebAssembly.Memory, realloc: Realloc) {
    this.#memory = memory;
    this.#realloc = realloc;
    this.#bytes = new Uint8Array(memory.buffer);
    this.#view = new DataView(memory.buffer);
    this.size = this.#bytes.length;
  }

  get bytes(): Uint8Array {
    return this.#bytes;
  }

  /** Growth detaches the views. */
  refresh(): void {
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.#view = new DataView(this.#memory.buffer);
  }

  /** The address of a record whose fields can then be read and written. */
  record(pointer: number, size: number): number {
    if (pointer % 4 !== 0) throw new Error("a misaligned pointer");
    return this.#check(pointer, size);
  }

  u8(address: number): number {
    return this.#view.getUint8(address);
  }

  u32(address: number): number {
    return this.#view.getUint32(address, true);
  }

  /** Also for a smaller field that padding follows. */
  setU32(address: number, value: number): void {
    this.#view.setUint32(address, value, true);
  }

  /** Not a copy: it is good only until the guest runs again. */
  view(pointer: number, length: number): Uint8Array {
    const start = this.#check(pointer, length);
    return this.#bytes.subarray(start, start + (length >>> 0));
  }

  /** Copies a string or bytes into memory that the guest allocates, and returns its pointer and length. */
  lower(value: string | Uint8Array): [pointer: number, length: number] {
    const bytes = typeof value === "string" ? encodeBriefly(value) : value;
    const pointer = this.#check(this.#realloc(0, 0, 1, bytes.length), bytes.length);
    this.#bytes.set(bytes, pointer);
    return [pointer, bytes.length];
  }

  /** Lowers a value, and stores its pointer and length at `address`. */
  store(address: number, value: string | Uint8Array): void {
    const [pointer, length] = this.lower(value);
    this.setU32(address, pointer);
    this.setU32(address + 4, length);
  }

  #check(pointer: number, length: number): number {
    if ((pointer >>> 0) + (length >>> 0) > this.size) throw new Error("a pointer outside its memory");
    return pointer >>> 0;
  }
}

/** The result is good only until the next call. */
function encodeBriefly(text: string): Uint8Array {
  // `encode` would first measure the text, which takes longer than writing it.
  const room = text.length * 3 > scratch.length ? new Uint8Array(text.length * 3) : scratch;
  return room.subarray(0, encoder.encodeInto(text, room).written);
}
