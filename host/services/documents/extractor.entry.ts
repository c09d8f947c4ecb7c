// Takes one job at a time from the host. The parser runs in a thread, so that this one is free to watch it: V8's own
// limit covers the heap, but not the buffers that a decompression bomb fills.
import { Worker } from "node:worker_threads";
import { MIB } from "../../core/common/limits.ts";
import { shippedPath } from "../../node/paths.ts";
import type { Answer, Job, Report } from "./extraction.ts";
import { extractorBytes, MAX_EXTRACTOR_BYTES, tooLarge } from "./limits.ts";

const WATCH_EVERY_MS = 20;
let watch: NodeJS.Timeout | undefined;

/** Not `exit`, which waits for the parser's thread. */
function die(): void {
  process.kill(process.pid, "SIGKILL");
}

function report(answer?: Answer, sent?: () => void): void {
  if (answer) clearInterval(watch);
  process.send?.({ memoryBytes: process.memoryUsage.rss(), answer } satisfies Report, undefined, undefined, sent);
}

function checkMemory(maxBytes: number): void {
  const { kind, code, message } = tooLarge(`it needs over ${Math.round(maxBytes / MIB)} MiB of memory`);
  if (process.memoryUsage.rss() > maxBytes) report({ failure: { kind, code, message } }, die);
  else report();
}

const parser = new Worker(shippedPath("dist", "extractor-thread.js"), {
  resourceLimits: { maxOldGenerationSizeMb: MAX_EXTRACTOR_BYTES / MIB },
});
parser.on("message", report);
process.on("disconnect", die);
process.on("message", (job: Job) => {
  watch = setInterval(checkMemory, WATCH_EVERY_MS, extractorBytes(job));
  parser.postMessage(job);
});
