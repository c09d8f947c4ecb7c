import { createHash } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { CallError } from "../../core/common/failure.ts";
import type { Chunks } from "../download.ts";
import { errorCode } from "./disk.ts";

const CHUNK_BYTES = 256 * 1024;

/** A file being uploaded. Parts of it may be read many times, but each byte is hashed once. */
export class LocalFile {
  readonly #handle: FileHandle;
  readonly #opened: Stats;
  readonly #md5 = createHash("md5");
  #hashed = 0;
  /** Why reading stopped. The request that was reading reports only that its body failed. */
  failure: unknown;

  private constructor(handle: FileHandle, opened: Stats) {
    this.#handle = handle;
    this.#opened = opened;
  }

  /** `path` has its links resolved already. */
  static async use<T>(path: string, work: (file: LocalFile) => Promise<T>): Promise<T> {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const handle = await open(path, flags).catch((error: unknown) => {
      throw errorCode(error) === "ENOENT" ? new CallError("input", "file_not_found", `${path} does not exist.`) : error;
    });
    try {
      const opened = await handle.stat();
      if (!opened.isFile()) throw new CallError("input", "not_a_file", `${path} is not a file. Name one file.`);
      return await work(new LocalFile(handle, opened));
    } finally {
      await handle.close();
    }
  }

  get size(): number {
    return this.#opened.size;
  }

  /** How far the file has been handed out: the most that a server can have. */
  get bytesRead(): number {
    return this.#hashed;
  }

  md5(): string {
    return this.#md5.digest("hex");
  }

  /** The file's bytes, for a check before it is sent. */
  async *preview(): Chunks {
    for (let position = 0; position < this.size; position += CHUNK_BYTES) {
      const chunk = await this.#chunkAt(position);
      if (this.failure) throw this.failure;
      yield chunk;
    }
  }

  /** If `beforeLast` rejects, the last chunk is held back. */
  async *readFrom(start: number, beforeLast: () => Promise<void>): Chunks {
    // Reading one chunk ahead lets the disk work while the last chunk is hashed and sent.
    let next = this.#chunkAt(start);
    for (let position = start; position < this.size; position += CHUNK_BYTES) {
      const chunk = await next;
      if (position + CHUNK_BYTES >= this.size) await beforeLast().catch((error: unknown) => this.#fail(error));
      if (this.failure) throw this.failure;
      next = this.#chunkAt(position + CHUNK_BYTES);
      const unhashed = chunk.subarray(this.#hashed - position);
      this.#md5.update(unhashed);
      this.#hashed += unhashed.length;
      yield chunk;
    }
  }

  async #chunkAt(position: number): Promise<Uint8Array> {
    const chunk = Buffer.allocUnsafeSlow(Math.max(0, Math.min(CHUNK_BYTES, this.size - position)));
    try {
      const { bytesRead } = await this.#handle.read(chunk, 0, chunk.length, position);
      const isLast = chunk.length > 0 && position + chunk.length === this.size;
      // Holding back the last chunk keeps the server from completing a mixture of two versions.
      if (bytesRead < chunk.length || (isLast && (await this.#hasChanged()))) {
        const message = "The file changed while it was being read, so nothing was stored. Try again.";
        throw new CallError("operation_failed", "file_changed", message);
      }
    } catch (error) {
      this.#fail(error);
    }
    return chunk;
  }

  #fail(error: unknown): void {
    this.failure ??= error;
  }

  async #hasChanged(): Promise<boolean> {
    const now = await this.#handle.stat();
    return now.size !== this.size || now.mtimeMs !== this.#opened.mtimeMs;
  }
}
