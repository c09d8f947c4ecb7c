import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Deadline, withSignal } from "../../host/core/common/deadline.ts";
import { Queue } from "../../host/core/common/queue.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

async function expectToEndIn(deadline: Deadline, ms: number) {
  await vi.advanceTimersByTimeAsync(ms - 1);
  expect(deadline.reason).toBeUndefined();
  await vi.advanceTimersByTimeAsync(1);
  expect(deadline.reason?.code).toBe("timeout");
}

test.each([10, 5000])("a person who takes %i ms to answer costs the call no time", async (answerMs) => {
  const deadline = new Deadline(100);
  await vi.advanceTimersByTimeAsync(30);
  const asking = deadline.pauseDuring(() => new Promise((resolve) => setTimeout(resolve, answerMs)));
  await vi.advanceTimersByTimeAsync(answerMs);
  await asking;
  await expectToEndIn(deadline, 70);
});

test.each([10, 5000])("a call that ends after %i ms of asking leaves no timer", async (askingMs) => {
  const deadline = new Deadline(100);
  const asking = deadline.pauseDuring(() => new Promise(() => {}));
  await vi.advanceTimersByTimeAsync(askingMs);
  expect(vi.getTimerCount()).toBe(askingMs < 100 ? 1 : 0);
  deadline.finish();
  await expect(asking).rejects.toMatchObject({ code: "cancelled" });
  expect(vi.getTimerCount()).toBe(0);
});

test("a call that was asked about leaves no timer", async () => {
  const deadline = new Deadline(100);
  await deadline.pauseDuring(() => true);
  deadline.finish();
  expect(vi.getTimerCount()).toBe(0);
});

test("a queue starts no work for a call that has ended, and keeps its place free", async () => {
  const [queue, ended, work] = [new Queue(1, 0), new Deadline(100), vi.fn(async () => "done")];
  ended.finish();
  await expect(queue.run(ended, work)).rejects.toMatchObject({ code: "cancelled" });
  expect([await queue.run(new Deadline(100), work), work.mock.calls.length]).toEqual(["done", 1]);
});

test("progress starts the clock afresh", async () => {
  const deadline = new Deadline(100);
  await vi.advanceTimersByTimeAsync(90);
  deadline.noteProgress();
  await expectToEndIn(deadline, 100);
});

test("a finished call leaves no timer, and tells only those who still listen", () => {
  const deadline = new Deadline(100);
  const heard = [];
  const unsubscribes = [1, 2, 3].map((n) => deadline.onEnd(() => heard.push(n)));
  unsubscribes[1]();
  unsubscribes[1]();
  deadline.finish();
  expect([heard, vi.getTimerCount()]).toEqual([[1, 3], 0]);
});

test.each([
  ["spreading", (request) => ({ ...request })],
  ["a proxy, such as a UI's reactive state", (request) => new Proxy(request, {})],
])("the signal that a caller gets survives %s", (_, handle) => {
  const deadline = new Deadline(100);
  const { signal } = handle(withSignal({}, deadline));
  expect(signal.aborted).toBe(false);
  deadline.finish();
  expect(signal.aborted).toBe(true);
});
