import { describe, expect, test } from "vitest";
import { Deadline } from "../../host/core/common/deadline.ts";
import { CallError } from "../../host/core/common/failure.ts";
import { Meter } from "../../host/core/sandbox/meter.ts";
import { cpuClock } from "../../host/node/sandbox/clock.ts";
import { request, text } from "../support/components.ts";
import { codeOf, reply } from "./harness.ts";
import { HOSTILE, KINDS, load, OK, onDemand } from "./kinds.ts";

const FOREVER = "(loop (br 0))";
const GET = request("GET", "https://api.example.com/");
const WORK = "(i64.store (i32.const 512) (i64.div_u (i64.load (i32.const 512)) (i64.load (i32.const 520))))";
const CAN_DIVIDE = "(i64.store (i32.const 520) (i64.const 3))";
const FILL = "(memory.fill (i32.const 0x10000) (i32.const 1) (i32.const 0x1000000))";
const limits = { cpuMs: 50 };

/** Computes until the clock has moved on by `ms`. */
function spin(ms: number): string {
  return `(local.set $i (i32.wrap_i64 (call $now)))
    (loop (br_if 0 (i32.lt_u (i32.sub (i32.wrap_i64 (call $now)) (local.get $i)) (i32.const ${ms}))))`;
}

describe.each(KINDS)("$kind", ({ load }) => {
  test.each([
    ["a loop", FOREVER, {}],
    ["a loop by a conditional branch", "(loop (block (br_if 1 (i32.const 1))))", {}],
    ["a loop by a case of a table", "(block (loop (block (br_table 0 1 2 (i32.const 1)))))", {}],
    ["a loop by a table's default", "(block (loop (br_table 1 0 (i32.const 9))))", {}],
    ["a loop from an else", "(loop (if (i32.const 0) (then) (else (br 1))))", {}],
    ["a loop that carries a value", "(i32.const 1) (loop (param i32) (br 0))", {}],
    ["the start function", "", { fields: `(func $start ${FOREVER}) (start $start)` }],
    ["the initializer", "", { fields: `(func (export "_initialize") ${FOREVER})` }],
    ["the allocator", "", { allocator: FOREVER }],
    ["a huge loop body", `${CAN_DIVIDE} (loop ${WORK.repeat(5000)} (br 0))`, {}],
    ["bulk memory operations without a loop", FILL.repeat(2000), { pages: 300 }],
    [
      "bulk table operations",
      "(loop (table.fill (i32.const 0) (ref.null func) (i32.const 100000)) (br 0))",
      { fields: "(table 100000 funcref)" },
    ],
    [
      "recursion without a loop",
      "(call $fork (i32.const 60))",
      {
        fields: `(func $fork (param i32) (if (local.get 0) (then
          ${"(call $fork (i32.sub (local.get 0) (i32.const 1)))".repeat(2)})))`,
      },
    ],
    ["tail calls", "(call $again)", { fields: "(func $again (return_call $again))" }],
    [
      "the way back from a deep recursion",
      `${CAN_DIVIDE} (call $deep (i32.const 5000))`,
      {
        fields: `(func $deep (param i32)
          (if (local.get 0) (then (call $deep (i32.sub (local.get 0) (i32.const 1))))) ${WORK.repeat(20_000)})`,
      },
    ],
    [
      "costly host calls",
      "(loop (drop (call $secret (i32.const 0x10000) (i32.const 0x400000))) (br 0))",
      { pages: 80 },
    ],
  ])("endless work in %s is stopped", async (_, execute, parts) => {
    const call = await load(execute, parts);
    const before = process.cpuUsage();
    expect(await codeOf(call({ limits }))).toBe("cpu_limit");
    // Processor time, which load does not stretch. Starting a worker and compiling are part of it.
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(2000);
  });

  test("the next call works after one was stopped in the middle of its waits", async () => {
    const call = await load(`${GET} ${onDemand(FOREVER)} ${GET}`);
    expect(await codeOf(call({ ...HOSTILE, limits }))).toBe("cpu_limit");
    expect(await call()).toEqual(OK);
  });

  test("a call is stopped at ten times the budget of a stretch", async () => {
    const call = await load(`(loop ${spin(5)} ${GET} (br 0))`);
    await expect(call({ limits })).rejects.toMatchObject({
      code: "cpu_limit",
      message: expect.stringContaining("500 ms"),
    });
  });

  test("waiting costs nothing", async () => {
    const call = await load(`${GET} ${spin(2)}`);
    const httpRequest = () => new Promise<never>((resolve) => setTimeout(resolve, 600, reply("{}")));
    expect(await call({ limits, httpRequest })).toEqual(OK);
  });

  test("a guest that waits is stopped when its call ends, and sends nothing more", async () => {
    const call = await load(`${GET} ${GET}`);
    const deadline = new Deadline(60_000);
    const answers: (() => void)[] = [];
    const httpRequest = () => {
      deadline.end(new CallError("executor", "timeout", "Too late."));
      return new Promise<never>((resolve) => answers.push(() => resolve(reply("{}") as never)));
    };
    expect(await codeOf(call({ deadline, httpRequest }))).toBe("timeout");
    answers[0]!();
    expect(await call()).toEqual(OK);
    expect(answers).toHaveLength(1);
  });
});

test("timers run while a guest makes request after request that is refused at once", async () => {
  const call = await load(`(loop ${GET} (br 0))`);
  let requests = 0;
  let timerRan = false;
  const httpRequest = async () => {
    if (requests++ === 0) setTimeout(() => (timerRan = true));
    if (timerRan || requests > 20_000) throw new Error(timerRan ? "the timer ran" : "the timer starved");
    return reply("{}");
  };
  expect(await codeOf(call({ httpRequest }))).toBe("the timer ran");
});

test("the event loop turns between guests that each use a whole budget", async () => {
  const call = await load(`(call $log (i32.const 0) ${text("start")}) ${onDemand(FOREVER)}`);
  await call();
  const events: string[] = [];
  const log = () => {
    events.push("guest");
    setImmediate(() => events.push("turn"));
  };
  await Promise.allSettled([1, 2, 3].map(() => call({ ...HOSTILE, limits, log })));
  expect(events.slice(0, 5)).toEqual(["guest", "turn", "guest", "turn", "guest"]);
});

test("a call with a long budget leaves the caller's thread free", async () => {
  const call = await load(`(call $log (i32.const 0) ${text("start")}) ${FOREVER}`);
  const deadline = new Deadline(60_000);
  const log = () => setTimeout(() => deadline.end(new CallError("executor", "cancelled", "Cancelled.")));
  expect(await codeOf(call({ limits: { cpuMs: 5000 }, deadline, log }))).toBe("cancelled");
});

test("time spent waiting for a core is not held against a guest", () => {
  const meter = new Meter(20, cpuClock);
  meter.start();
  for (const ms of [30, 30]) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    expect(() => meter.check()).not.toThrow();
  }
});
