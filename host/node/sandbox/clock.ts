import { existsSync, readFileSync } from "node:fs";

/** Linux's file whose first number is the processor time, in nanoseconds, of the thread that reads it. */
const THREAD_STATISTICS = "/proc/thread-self/schedstat";

let perThread: boolean | undefined;

/** Processor time of this thread. Where the system does not tell that, the whole process's is an upper bound. */
export function cpuClock(): number {
  perThread ??= existsSync(THREAD_STATISTICS) && threadMs() > 0;
  if (perThread) return threadMs();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function threadMs(): number {
  return Number.parseInt(readFileSync(THREAD_STATISTICS, "utf8"), 10) / 1e6;
}
