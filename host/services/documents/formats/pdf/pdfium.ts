import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Functions, init } from "@embedpdf/pdfium";
import { locked } from "../../extraction.ts";

const PASSWORD_ERROR = 4;
const SCRATCH_BYTES = 256;

const compiled = new WebAssembly.Module(
  readFileSync(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm")),
);

/** PDFium's C functions. The library's own wrappers would take most of the time, as each character needs several calls. */
type Api = Readonly<Record<keyof Functions | "malloc" | "free", (...args: number[]) => number>> & {
  readonly memory: WebAssembly.Memory;
};

export interface Box {
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
  readonly top: number;
}

/** A PDF in a WebAssembly instance of its own, which is dropped with it. */
export class Pdf {
  readonly api: Api;
  readonly document: number;
  readonly form: number;
  /** Memory for PDFium to write results to. */
  readonly out: number;
  #view: DataView = new DataView(new ArrayBuffer(0));
  #buffer: ArrayBuffer = new ArrayBuffer(0);

  private constructor(api: Api, bytes: Uint8Array) {
    this.api = api;
    api.PDFiumExt_Init();
    this.out = api.malloc(SCRATCH_BYTES);
    const file = api.malloc(bytes.length);
    this.bytes(file, bytes.length).set(bytes);
    this.document = api.FPDF_LoadMemDocument(file, bytes.length, 0);
    if (!this.document)
      throw api.FPDF_GetLastError() === PASSWORD_ERROR ? locked() : new Error("no PDF can be made of it");
    this.form = api.PDFiumExt_InitFormFillEnvironment(this.document, api.PDFiumExt_OpenFormFillInfo());
  }

  static async open(bytes: Uint8Array): Promise<Pdf> {
    const { pdfium } = await init({
      instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
        done(new WebAssembly.Instance(compiled, imports)),
    });
    return new Pdf(pdfium.wasmExports as unknown as Api, bytes);
  }

  /** `index` counts from 0. Undefined if the page is damaged. */
  withPage<T>(index: number, read: (page: number) => T): T | undefined {
    const page = this.api.FPDF_LoadPage(this.document, index);
    if (!page) return undefined;
    const result = read(page);
    this.api.FPDF_ClosePage(page);
    return result;
  }

  bytes(address: number, length: number): Buffer {
    return Buffer.from(this.api.memory.buffer, address, length);
  }

  /** The float at that place in `out`. */
  float(index: number): number {
    return this.#memory().getFloat32(this.out + 4 * index, true);
  }

  double(index: number): number {
    return this.#memory().getFloat64(this.out + 8 * index, true);
  }

  /** The FS_RECTF in `out`. */
  rectangle(): Box {
    const [x1, y1, x2, y2] = [this.float(0), this.float(1), this.float(2), this.float(3)];
    return { left: Math.min(x1, x2), right: Math.max(x1, x2), bottom: Math.min(y1, y2), top: Math.max(y1, y2) };
  }

  /** `get` writes a text to a buffer if it fits, and gives the size that it needs. */
  text(get: (buffer: number, size: number) => number, encoding: BufferEncoding = "utf16le"): string {
    const size = get(0, 0);
    const buffer = this.api.malloc(size);
    get(buffer, size);
    const text = this.bytes(buffer, size).toString(encoding);
    this.api.free(buffer);
    return text.replaceAll("\0", "").replace(/\r\n?/g, "\n").trim();
  }

  /** Puts a dictionary's key in `out`, and gives its address. */
  key(name: string): number {
    this.bytes(this.out, name.length + 1).write(`${name}\0`, "latin1");
    return this.out;
  }

  /** Memory that grows leaves its old buffer empty. */
  #memory(): DataView {
    if (this.#buffer.byteLength === 0) {
      this.#buffer = this.api.memory.buffer;
      this.#view = new DataView(this.#buffer);
    }
    return this.#view;
  }
}
