import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { shippedPath } from "../../node/paths.ts";
import type { Format } from "./extraction.ts";

export type ExtractorProcess = ChildProcessByStdio<Socket, Socket, null>;

const SPARE_WAITS_MS = 2 * 60_000;

/**
 * Processes that each parse one document. Starting one takes longer than parsing most files, so once a format has been
 * read, the process for the next such file is started ahead.
 */
export class ExtractorProcesses {
  readonly #spares = new Map<Format, ExtractorProcess>();
  readonly #closed: AbortSignal;

  constructor(closed: AbortSignal) {
    this.#closed = closed;
    closed.addEventListener("abort", () => {
      for (const spare of this.#spares.values()) kill(spare);
    });
  }

  /** Gives `work` a process that has seen no document, and kills it afterwards. */
  async use<T>(format: Format, work: (child: ExtractorProcess) => Promise<T>): Promise<T> {
    const child = this.#spares.get(format) ?? start(format);
    this.#spares.delete(format);
    try {
      child.ref();
      return await work(child);
    } finally {
      kill(child);
      // Later, so that neither this call's result nor a command that is about to end waits for it.
      // If it cannot be started, the next call tries for itself and says why.
      sleep(0, undefined, { ref: false })
        .then(() => this.#addSpare(format))
        .catch(() => {});
    }
  }

  #addSpare(format: Format): void {
    if (this.#closed.aborted || this.#spares.has(format)) return;
    const spare = start(format);
    const drop = (): void => {
      if (this.#spares.get(format) !== spare) return;
      this.#spares.delete(format);
      kill(spare);
    };
    this.#spares.set(format, spare.on("error", drop).on("exit", drop));
    setTimeout(drop, SPARE_WAITS_MS).unref();
    // It ends by itself when the host does, as its stdin then closes.
    for (const handle of [spare, spare.stdout]) handle?.unref();
  }
}

function start(format: Format): ExtractorProcess {
  return spawn(
    process.execPath,
    ["--disallow-code-generation-from-strings", "--disable-proto=delete", shippedPath("dist", "extractor.js"), format],
    // In an Electron app, execPath is the app itself unless it is told otherwise.
    { env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {}, stdio: ["pipe", "pipe", "ignore"] },
  ) as ExtractorProcess;
}

/** For a process that failed to start, Node would send the signal to whatever id its memory happens to hold. */
function kill(child: ExtractorProcess): void {
  if (child.pid !== undefined) child.kill("SIGKILL");
}
