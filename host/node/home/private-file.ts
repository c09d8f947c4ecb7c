// Files that only their owner can read, and that a crash leaves either old or new.
import { randomUUID } from "node:crypto";
import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { sha256 } from "../sha256.ts";
import { renameSync } from "./rename.ts";

export const PRIVATE_MODE = 0o600;

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Writes a file atomically, making its folder if need be. On return it is on disk; on failure the old one stands. */
export function writePrivateFile(path: string, data: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, data, { mode: PRIVATE_MODE, flag: "wx", flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  flushFolder(dirname(path));
}

/** Makes a rename or a removal survive a power cut. Windows cannot open a folder to flush it. */
export function flushFolder(path: string): void {
  if (process.platform === "win32") return;
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** A name that is safe on any file system, whatever the key holds and however its letters are cased. */
export function fileNameFor(key: string): string {
  const hash = sha256(JSON.stringify(key)).slice(0, 32);
  return `${key.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 60)}-${hash}`;
}

/** Undefined if `read` finds no such file. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder).sort()) ?? [];
}
