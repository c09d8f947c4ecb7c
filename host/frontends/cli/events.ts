// Shows a call's events on stderr, so that stdout holds the result alone.

import { MIB } from "../../core/common/limits.ts";
import { printable } from "../../core/common/text.ts";
import type { CallEvent } from "../../core/model/call.ts";

const PROGRESS_INTERVAL_MS = 100;

interface EventDisplay {
  show(event: CallEvent): void;
  /** Removes the progress line. */
  clear(): void;
}

/** Progress goes to a terminal only. With `trace`, every other event gets a line. */
export function createEventDisplay(trace: boolean): EventDisplay {
  const startedAt = performance.now();
  let progressShownAt: number | undefined;
  const clear = (): void => {
    if (progressShownAt !== undefined) showStatus("");
    progressShownAt = undefined;
  };
  const show = (event: CallEvent): void => {
    const now = performance.now();
    if (event.type === "progress") {
      if (now - (progressShownAt ?? -Infinity) < PROGRESS_INTERVAL_MS) return;
      progressShownAt = now;
      showStatus(describeEvent(event));
    } else if (trace) {
      clear();
      console.error(`${(now - startedAt).toFixed(0).padStart(5)} ms  ${describeEvent(event)}`);
    }
  };
  return { show, clear };
}

/** Replaces the last status, on a terminal. */
export function showStatus(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${line}`);
}

export function describeEvent(event: CallEvent): string {
  return printable(wordsFor(event));
}

function wordsFor(event: CallEvent): string {
  switch (event.type) {
    case "decision":
      return `gate: ${event.decision}`;
    case "request":
      return `${event.method} ${event.url} → ${event.status ?? event.failure}`;
    case "service":
      return `service ${event.alias} → ${event.failure ?? "ok"}`;
    case "log":
      return `${event.level}: ${event.message}`;
    case "progress": {
      const { message = "", done, total } = event;
      const amount = total ? `${Math.floor((100 * done) / total)}%` : `${(done / MIB).toFixed(1)} MiB`;
      return `${message} ${amount}`.trim();
    }
  }
}
