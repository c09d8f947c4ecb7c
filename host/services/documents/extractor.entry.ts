// Reads a document from stdin and answers on stdout. The parser runs in a thread, so that this one is free to watch
// it: V8's own limit covers the heap, but not the buffers that a decompression bomb fills.
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { MIB } from "../../core/common/limits.ts";
import { shippedPath } from "../../node/paths.ts";
import { extractorBytes, MAX_EXTRACTOR_BYTES, tooLarge } from "./limits.ts";

const WATCH_EVERY_MS = 20;
const host = process.ppid;

/** Not `exit`, which waits for the parser's thread. */
function die(): void {
  process.kill(process.pid, "SIGKILL");
}

/** Tells the host the process's size, a line at a time, and gives an answer once that is past `maxBytes`. */
function watch(maxBytes: number): Promise<[string]> {
  const { kind, code, message } = tooLarge(`it needs over ${Math.round(maxBytes / MIB)} MiB of memory`);
  return new Promise((resolve) => {
    setInterval(() => {
      if (process.ppid !== host) die();
      const bytes = process.memoryUsage.rss();
      if (bytes > maxBytes) resolve([JSON.stringify({ failure: { kind, code, message } })]);
      else process.stdout.write(`${bytes}\n`);
    }, WATCH_EVERY_MS);
  });
}

// Started first, so that the parser loads before the document has arrived.
const parser = new Worker(shippedPath("dist", "extractor-thread.js"), {
  workerData: process.argv[2],
  resourceLimits: { maxOldGenerationSizeMb: MAX_EXTRACTOR_BYTES / MIB },
  // Keeps what a library prints out of the answer.
  stdout: true,
});
const document = new Uint8Array(await buffer(process.stdin));
const overLimit = watch(extractorBytes(document.length));
parser.postMessage(document, [document.buffer]);
const [answer] = await Promise.race([once(parser, "message"), overLimit]);
process.stdout.write(`${answer}\n`, die);
