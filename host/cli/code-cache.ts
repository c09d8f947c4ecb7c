// Runs a CommonJS bundle from the bytecode that V8 made of it in an earlier run. Node 20 has no cache of its own.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { cachedDataVersionTag, setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/**
 * The bytecode lies beside the bundle, so only someone who could replace the one can replace the other.
 * Where that folder is read-only, the bundle is compiled at each run.
 */
export function runCached(bundle: string): void {
  const bytes = fs.readFileSync(bundle);
  // Of the source, V8 itself checks only the length. Its tag stands for its flags and the processor.
  const key = createHash("sha256").update(`${process.version} ${process.arch} ${cachedDataVersionTag()}`);
  const cache = join(dirname(bundle), "code-cache", key.update(bytes).digest("hex"));
  const compile = (cachedData?: Buffer): Script =>
    new Script(`(function (require, __dirname) {${bytes}\n})`, { filename: bundle, cachedData });
  let script: Script;
  try {
    script = compile(fs.existsSync(cache) ? fs.readFileSync(cache) : save(cache, compile));
  } catch {
    script = compile();
  }
  script.runInThisContext()(createRequire(bundle), dirname(bundle));
}

function save(cache: string, compile: () => Script): Buffer {
  const draft = `${cache}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(cache), { recursive: true, mode: 0o755 });
  // Opened first, so that a read-only folder costs no compilation.
  const file = fs.openSync(draft, "wx", 0o644);
  try {
    const bytecode = wholly(compile).createCachedData();
    fs.writeFileSync(file, bytecode, { flush: true });
    fs.renameSync(draft, cache);
    return bytecode;
  } finally {
    fs.closeSync(file);
    fs.rmSync(draft, { force: true });
  }
}

/** V8 would otherwise leave each function until its first use, and so out of the cache. */
function wholly(compile: () => Script): Script {
  setFlagsFromString("--no-lazy");
  try {
    return compile();
  } finally {
    setFlagsFromString("--lazy");
  }
}
