// A cache, by digest, of what is slow to derive from a package's files. Entries are trusted, so the folder must be as
// private as the accounts beside it.
import { readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { MIB } from "../../core/common/limits.ts";
import { namesIn, writePrivateFile } from "./private-file.ts";

const MAX_BYTES = 256 * MIB;
const MAX_IDLE_MS = 30 * 86_400_000;
/** Nothing else in the folder is ever removed. */
const ENTRY_NAME = /^[0-9a-f]{64}\./;

export function cacheFolder(home: string): string {
  return join(home, "cache");
}

/** The entry `name` (a digest and a suffix), made if it is missing. An unusable cache only costs time. */
export async function cached<T>(folder: string | undefined, name: string, make: () => Promise<T>): Promise<T> {
  if (folder === undefined) return make();
  const { deserialize, serialize } = await import("node:v8");
  const path = join(folder, name);
  const found: T | undefined = attempt(() => deserialize(readFileSync(path)));
  if (found !== undefined) {
    attempt(() => utimesSync(path, new Date(), new Date()));
    return found;
  }
  const made = await make();
  attempt(() => prune(folder));
  attempt(() => writePrivateFile(path, serialize(made)));
  return made;
}

/** Removes the entries that were used longest ago, since every build of a project adds one. */
function prune(folder: string): void {
  const names = namesIn(folder).filter((name) => ENTRY_NAME.test(name));
  const entries = names.map((name) => ({ name, stats: statSync(join(folder, name)) }));
  let bytes = 0;
  for (const { name, stats } of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    bytes += stats.size;
    if (bytes > MAX_BYTES || Date.now() - stats.mtimeMs > MAX_IDLE_MS) rmSync(join(folder, name), { force: true });
  }
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
