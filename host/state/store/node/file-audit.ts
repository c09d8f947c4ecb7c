// The audit in numbered files of JSON lines. None is ever renamed, so processes append and rotate without a lock.
import { closeSync, createReadStream, fstatSync, openSync, readSync, rmSync, statSync, writeSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { tryParseJson } from "../../../core/common/json.ts";
import { MIB } from "../../../core/common/limits.ts";
import {
  fileNameFor,
  flushFolder,
  ifPresent,
  makePrivateFolder,
  namesIn,
  PRIVATE_MODE,
} from "../../../node/home/private-file.ts";
import type { AuditLogs, OwnLog } from "../store.ts";

const FILES_KEPT = 10;
const OWN_FILE_BYTES = 2 * MIB;
const OPEN_LOGS = 128;
/** How long a process appends to one file before it looks whether another has begun the next. */
const RECHECK_MS = 1000;

/** The shared log in `audit/`, and each user's own in a folder under `audit-users/`. */
export class FileAuditLogs {
  readonly #users: string;
  readonly #shared: FileAudit;
  readonly #own = new Map<string, FileAudit>();

  constructor(home: string) {
    this.#users = join(home, "audit-users");
    this.#shared = new FileAudit(join(home, "audit"));
  }

  append(record: object, own?: OwnLog): void | Promise<void> {
    const log = own ? this.#logOf(own.user) : this.#shared;
    const path = log.append(record);
    if (own?.flush) return log.flush(path);
  }

  readers(user?: string): AuditLogs {
    const names = namesIn(this.#users).filter((name) => !name.includes("."));
    return {
      shared: () => this.#shared.read(),
      own: (user === undefined ? names : [fileNameFor(user)]).map((name) => () => this.#open(name).read()),
    };
  }

  close(): void {
    for (const log of [this.#shared, ...this.#own.values()]) log.close();
    this.#own.clear();
  }

  #logOf(user: string): FileAudit {
    if (this.#own.size > OPEN_LOGS) this.close();
    const log = this.#own.get(user) ?? this.#open(fileNameFor(user));
    this.#own.set(user, log);
    return log;
  }

  #open(name: string): FileAudit {
    const folder = join(this.#users, name);
    return new FileAudit(folder, OWN_FILE_BYTES, [folder, this.#users, dirname(this.#users)]);
  }
}

/** One log. */
export class FileAudit {
  readonly #folder: string;
  readonly #fileBytes: number;
  readonly #foldersToFlush: readonly string[];
  #current: { readonly path: string; readonly file: number; readonly openedAt: number; size: number } | undefined;
  #lastFlush: Promise<unknown> = Promise.resolve();
  /** By path, the flush that has not begun yet. */
  readonly #nextFlush = new Map<string, Promise<void>>();

  /** A new file outlives a power cut only if the folders that lead to it do, so they are `foldersToFlush`. */
  constructor(folder: string, fileBytes: number = 10 * MIB, foldersToFlush: readonly string[] = []) {
    this.#foldersToFlush = foldersToFlush;
    this.#folder = folder;
    this.#fileBytes = fileBytes;
  }

  /** Returns the path of the file that took the record. */
  append(record: object): string {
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
    return this.#current.path;
  }

  /** Puts what was appended to `path` on the disk. All who ask while one flush is under way share the next. */
  flush(path: string): Promise<void> {
    let next = this.#nextFlush.get(path);
    if (!next) {
      next = this.#lastFlush.then(async () => {
        // A handle of its own, since the log may close its file meanwhile.
        const file = await open(path, "r+").finally(() => this.#nextFlush.delete(path));
        await file.datasync().finally(() => file.close());
      });
      this.#nextFlush.set(path, next);
      this.#lastFlush = next.catch(() => {});
    }
    return next;
  }

  /** Yields the records, oldest first. Skips a line that a full disk cut short. */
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

  #openNewest(): { path: string; file: number; size: number } {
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
      if (size === 0) for (const folder of this.#foldersToFlush) flushFolder(folder);
      return { path: path(), file, size };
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
