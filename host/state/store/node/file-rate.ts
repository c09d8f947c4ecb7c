// A rate limit that processes share without a lock. Each key has a file for each minute, and taking a slot appends one
// byte to it: the tick within that minute. A taker then reads what others appended, and keeps its slot only if all fit.
import { closeSync, openSync, readFileSync, readSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileNameFor, ifPresent, makePrivateFolder, namesIn, PRIVATE_MODE } from "../../../node/home/private-file.ts";
import { MINUTE_MS, SlidingWindow, TICK_MS } from "../window.ts";

const OPEN_FILES = 128;

interface Log {
  readonly file: number;
  readonly window: SlidingWindow;
  bytesRead: number;
}

export class FileRateLimiter {
  readonly #folder: string;
  readonly #logs = new Map<string, Log>();
  readonly #buffer = new Uint8Array(4096);
  #minute = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  take(key: string, perMinute: number): number {
    const now = Date.now();
    if (minuteOf(now) !== this.#minute) this.#begin(minuteOf(now));
    const log = this.#logs.get(key) ?? this.#open(key);
    this.#catchUp(log);
    const wait = log.window.wait(perMinute, now);
    if (wait > 0) return wait;
    this.#buffer[0] = Math.floor((now % MINUTE_MS) / TICK_MS);
    writeSync(log.file, this.#buffer, 0, 1);
    this.#catchUp(log);
    // Others stop reading a file when its minute ends, so they may have missed a byte that was written as it did.
    return minuteOf(Date.now()) === this.#minute ? log.window.wait(perMinute + 1, now) : 1;
  }

  close(): void {
    for (const log of this.#logs.values()) closeSync(log.file);
    this.#logs.clear();
  }

  #begin(minute: number): void {
    this.close();
    for (const name of namesIn(this.#folder)) {
      if (Number(name.split(".")[1]) < minute - 2) rmSync(join(this.#folder, name), { force: true });
    }
    this.#minute = minute;
  }

  #open(key: string): Log {
    if (this.#logs.size >= OPEN_FILES) this.close();
    makePrivateFolder(this.#folder);
    const pathFor = (minute: number): string => join(this.#folder, `${fileNameFor(key)}.${minute}.v1`);
    const window = new SlidingWindow();
    for (const minute of [this.#minute - 2, this.#minute - 1]) {
      for (const tick of ifPresent(() => readFileSync(pathFor(minute))) ?? []) window.add(timeOf(minute, tick));
    }
    const log = { file: openSync(pathFor(this.#minute), "a+", PRIVATE_MODE), window, bytesRead: 0 };
    this.#logs.set(key, log);
    return log;
  }

  #catchUp(log: Log): void {
    for (let count = this.#buffer.length; count === this.#buffer.length; log.bytesRead += count) {
      count = readSync(log.file, this.#buffer, 0, this.#buffer.length, log.bytesRead);
      for (let index = 0; index < count; index++) log.window.add(timeOf(this.#minute, this.#buffer[index] ?? 0));
    }
  }
}

function minuteOf(time: number): number {
  return Math.floor(time / MINUTE_MS);
}

function timeOf(minute: number, tick: number): number {
  return minute * MINUTE_MS + tick * TICK_MS;
}
