import { setFlagsFromString } from "node:v8";
import { MIB } from "../../../core/common/limits.ts";
import { Sections } from "./binary.ts";

const WATCH_MS = 5;

/**
 * Compiles every function of a module here, and rejects if that costs far more than its size explains. The host
 * compiles each at its first call, beyond any meter, and 50 KB of the wrong shape take the engine half a gigabyte.
 */
export async function checkCompileCost(module: Uint8Array): Promise<void> {
  const maxBytes = process.memoryUsage.rss() + 128 * MIB + 32 * module.length;
  const maxMicroseconds = 1_000_000 + module.length;
  const started = process.cpuUsage();
  let watch: NodeJS.Timeout | undefined;
  const tooCostly = new Promise<never>((_, reject) => {
    watch = setInterval(() => {
      if (process.memoryUsage.rss() > maxBytes || process.cpuUsage(started).user > maxMicroseconds) {
        reject(new Error("compiling it takes too much time or memory."));
      }
    }, WATCH_MS);
  });
  setFlagsFromString("--no-wasm-lazy-compilation");
  try {
    // The engine would reuse what it has left uncompiled for the very same bytes.
    const distinct = new Sections(module).encode({ trial: "" });
    await Promise.race([WebAssembly.compile(distinct as Uint8Array<ArrayBuffer>), tooCostly]);
  } finally {
    setFlagsFromString("--wasm-lazy-compilation");
    clearInterval(watch);
  }
}
