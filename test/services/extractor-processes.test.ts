// The bookkeeping of spare processes, with stand-ins. extractor.test.ts has real ones.
import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ExtractorProcesses } from "../../host/services/documents/extractor-processes.ts";

vi.mock("node:child_process");

const started = () => vi.mocked(spawn).mock.results.map(({ value }) => value);
let processes: ExtractorProcesses;

beforeEach(() => {
  const child = () => Object.assign(new EventEmitter(), { pid: 1, ref() {}, unref() {}, kill: vi.fn() });
  vi.mocked(spawn).mockReset().mockImplementation(child);
  processes = new ExtractorProcesses(new AbortController().signal);
});
afterEach(() => void vi.useRealTimers());

/** Gives the process that was used, once the next has been started ahead. */
async function use() {
  const child = await processes.use("pdf", async (given) => given);
  await sleep(5);
  return child;
}

test("no process is given two documents, and only one waits", async () => {
  const used = [await use(), ...(await Promise.all([use(), use()])), await use()];
  expect(new Set(used).size).toBe(4);
  expect(started().filter(({ kill }) => kill.mock.calls.length === 0)).toHaveLength(1);
});

test("a spare that nobody needs is ended", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  await use();
  const [, spare] = started();
  vi.advanceTimersByTime(2 * 60_000);
  expect(spare.kill).toHaveBeenCalled();
  expect(await use()).not.toBe(spare);
});

test("a spare that reports an error is not used", async () => {
  await use();
  const [, spare] = started();
  spare.emit("error", new Error("EAGAIN"));
  expect(await use()).not.toBe(spare);
});

test("a spare that cannot be started harms no call", async () => {
  await processes.use("pdf", async () =>
    vi.mocked(spawn).mockImplementationOnce(() => {
      throw new Error("ENOMEM");
    }),
  );
  await sleep(5);
  expect(await use()).toBe(started()[2]);
});
