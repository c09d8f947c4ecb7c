// Runs a CommonJS bundle from the bytecode that V8 made of it in an earlier run. Node 20 has no cache of its own.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { cachedDataVersionTag, setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const CHECKSUM_BYTES = 4;
const KEPT_MS = 30 * 86_400_000;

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
    script = compile(load(cache) ?? save(cache, compile));
  } catch {
    script = compile();
  }
  script.runInThisContext()(createRequire(bundle), dirname(bundle));
}

/** V8 checks no sum of its own: it crashes on damaged bytecode, or runs it. */
function load(cache: string): Buffer | undefined {
  if (!fs.existsSync(cache)) return undefined;
  const stored = fs.readFileSync(cache);
  const bytecode = stored.subarray(0, -CHECKSUM_BYTES);
  return checksumOf(bytecode).equals(stored.subarray(-CHECKSUM_BYTES)) ? bytecode : undefined;
}

function checksumOf(bytecode: Buffer): Buffer {
  return Buffer.from(Uint32Array.of(crc32(bytecode)).buffer);
}

function save(cache: string, compile: () => Script): Buffer {
  const draft = `${cache}.${randomUUID()}.tmp`;
  fs.mkdirSync(dirname(cache), { recursive: true, mode: 0o755 });
  // Opened first, so that a read-only folder costs no compilation.
  const file = fs.openSync(draft, "wx", 0o644);
  try {
    removeOld(dirname(cache));
    const bytecode = wholly(compile).createCachedData();
    fs.writeFileSync(file, Buffer.concat([bytecode, checksumOf(bytecode)]));
    fs.renameSync(draft, cache);
    return bytecode;
  } finally {
    fs.closeSync(file);
    fs.rmSync(draft, { force: true });
  }
}

/** Each version of Node leaves a file, and so does a first run that is killed. */
function removeOld(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const stats = fs.statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) fs.rmSync(join(folder, name), { force: true });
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
