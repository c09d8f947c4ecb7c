import { readFileSync, rmSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileNameFor, flushFolder, ifPresent, namesIn, writePrivateFile } from "../../../node/home/private-file.ts";
import type { Backend } from "../store.ts";

/** File times are this coarse at worst, so a file younger than this could change again and look the same. */
const TIME_GRAIN_MS = 2000;
const PATHS_REMEMBERED = 10_000;

interface Known {
  readonly path: string;
  copy?: { readonly stats: Stats; readonly text: string | undefined } | undefined;
}

/** One file for each record. Reading a record that has not changed costs one `stat`. */
export function createFileRecords(home: string): Pick<Backend, "get" | "set" | "all" | "locate"> {
  const known = new Map<string, Known>();

  function find(collection: string, key: string): Known {
    const label = `${collection}/${key}`;
    let file = known.get(label);
    if (!file) {
      if (known.size >= PATHS_REMEMBERED) known.clear();
      file = { path: join(home, collection, `${fileNameFor(key)}.json`) };
      known.set(label, file);
    }
    return file;
  }

  return {
    locate: (collection, key) => find(collection, key).path,
    get(collection, key) {
      const file = find(collection, key);
      const stats = statSync(file.path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      if (file.copy?.stats.ino === stats.ino && file.copy.stats.ctimeMs === stats.ctimeMs) return file.copy.text;
      const settled = Date.now() - stats.ctimeMs > TIME_GRAIN_MS;
      const text = readText(file.path);
      file.copy = settled ? { stats, text } : undefined;
      return text;
    },
    set(collection, key, text) {
      const { path } = find(collection, key);
      const folder = dirname(path);
      // A killed writer's draft may hold secrets. The caller has the record's lock, so no draft is in use.
      const drafts = namesIn(folder).filter((name) => name.startsWith(basename(path)) && name.endsWith(".tmp"));
      for (const draft of drafts) rmSync(join(folder, draft));
      if (text !== undefined) return writePrivateFile(path, text);
      rmSync(path);
      flushFolder(folder);
    },
    all(collection) {
      const texts = new Map<string, string | Error>();
      for (const name of namesIn(join(home, collection))) {
        const path = join(home, collection, name);
        try {
          const text = name.endsWith(".json") ? readText(path) : undefined;
          if (text !== undefined) texts.set(path, text);
        } catch (error) {
          texts.set(path, error as Error);
        }
      }
      return texts;
    },
  };
}

function readText(path: string): string | undefined {
  return ifPresent(() => readFileSync(path, "utf8"));
}
