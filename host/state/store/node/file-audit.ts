// Numbered files of JSON lines. None is ever renamed, so processes append and rotate without a lock.
import { closeSync, createReadStream, fstatSync, openSync, readSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { MIB } from "../../../core/common/limits.ts";
import { tryParseJson } from "../../../core/common/try-json.ts";
import { ifPresent, makePrivateFolder, namesIn, PRIVATE_MODE } from "../../../node/home/private-file.ts";

const FILES_KEPT = 10;
/** How long a process appends to one file before it looks whether another has begun the next. */
const RECHECK_MS = 1000;

export class FileAudit {
  readonly #folder: string;
  readonly #fileBytes: number;
  #current: { readonly file: number; readonly openedAt: number; size: number } | undefined;

  constructor(folder: string, fileBytes: number = 10 * MIB) {
    this.#folder = folder;
    this.#fileBytes = fileBytes;
  }

  append(record: object): void {
    const line = `${JSON.stringify(record)}\n`;
    const now = performance.now();
    if (this.#current && (this.#current.size >= this.#fileBytes || now - this.#current.openedAt > RECHECK_MS)) {
      this.close();
    }
    this.#current ??= { ...this.#openNewest(), openedAt: now };
    const written = writeSync(this.#current.file, line);
    this.#current.size += written;
    if (written < Buffer.byteLength(line)) {
      this.close();
      throw new Error("the disk is full");
    }
  }

  /** Skips a line that a full disk cut short. */
  async *read(): AsyncIterable<object> {
    const { createInterface } = await import("node:readline");
    for (const name of this.#names()) {
      const fd = ifPresent(() => openSync(join(this.#folder, name), "r"));
      if (fd === undefined) continue;
      for await (const line of createInterface(createReadStream("", { fd }))) {
        const record = tryParseJson<object>(line);
        if (record) yield record;
      }
    }
  }

  close(): void {
    if (this.#current) closeSync(this.#current.file);
    this.#current = undefined;
  }

  #names(): string[] {
    return namesIn(this.#folder).filter((name) => /^\d{8}\.jsonl$/.test(name));
  }

  #openNewest(): { file: number; size: number } {
    makePrivateFolder(this.#folder);
    const names = this.#names();
    let number = Number.parseInt(names.at(-1) ?? "1", 10);
    const path = (): string => join(this.#folder, `${String(number).padStart(8, "0")}.jsonl`);
    if ((statSync(path(), { throwIfNoEntry: false })?.size ?? 0) >= this.#fileBytes) number++;
    for (const name of names) {
      if (Number.parseInt(name, 10) <= number - FILES_KEPT) rmSync(join(this.#folder, name), { force: true });
    }
    const file = openSync(path(), "a+", PRIVATE_MODE);
    try {
      const { size } = fstatSync(file);
      if (size > 0 && !endsLine(file, size)) writeSync(file, "\n");
      return { file, size };
    } catch (error) {
      closeSync(file);
      throw error;
    }
  }
}

function endsLine(file: number, size: number): boolean {
  const last = Buffer.alloc(1);
  readSync(file, last, 0, 1, size - 1);
  return last.toString() === "\n";
}
