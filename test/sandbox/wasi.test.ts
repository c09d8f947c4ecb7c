import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { Deadline } from "../../host/core/common/deadline.ts";
import { CallError } from "../../host/core/common/failure.ts";
import { MAX_WORKERS } from "../../host/node/sandbox/in-worker.ts";
import { RELAY, request, text } from "../support/components.ts";
import { codeOf, reply } from "./harness.ts";
import { demand, HOSTILE, load, OK, onDemand } from "./kinds.ts";
import { WASI } from "./wasi-guest.ts";

const RESULT = "(i32.const 512)";
const isZero = (offset: number, load = "i32.load") => demand(`(i32.eqz (${load} offset=${offset} ${RESULT}))`);
const sleep = (ms: number) => `(call $block (call $timer (i64.const ${ms * 1e6})))`;

test.each([
  ["environment", `(call $environment ${RESULT}) ${isZero(4)}`],
  ["arguments", `(call $arguments ${RESULT}) ${isZero(4)}`],
  ["folders", `(call $folders ${RESULT}) ${isZero(4)}`],
  ["sockets", `(call $socket (i32.const 0) ${RESULT}) ${demand(`(i32.load8_u ${RESULT})`)}`],
  [
    "HTTP of WASI's own",
    `(call $send (call $outgoing (call $fields)) ${RESULT})
    ${demand(`(i32.load8_u ${RESULT})`)} ${demand(`(i32.eq (i32.load8_u offset=4 ${RESULT}) (i32.const 1))`)}`,
  ],
])("a WASI guest gets no %s", async (_, execute) => {
  expect(await (await load(execute, WASI))()).toEqual(OK);
});

test("a WASI guest has random numbers, within the size limit", async () => {
  const call = await load(
    `(call $random (i64.const 8) ${RESULT}) ${demand(`(i64.ne (i64.load (i32.load ${RESULT})) (i64.const 0))`)}
    ${onDemand(`(call $random (i64.const 0x40000000) ${RESULT})`)}`,
    WASI,
  );
  expect(await call()).toEqual(OK);
  expect(await codeOf(call(HOSTILE))).toBe("request_too_large");
});

test("a WASI guest sleeps at no cost to its CPU budget, until its call ends", async () => {
  const call = await load(
    `(local.set $i (i32.wrap_i64 (call $now))) ${sleep(400)}
    ${demand("(i32.ge_u (i32.sub (i32.wrap_i64 (call $now)) (local.get $i)) (i32.const 399))")}
    ${onDemand(sleep(1e7))}`,
    WASI,
  );
  expect(await call()).toEqual(OK);
  expect(await codeOf(call({ ...HOSTILE, limits: { timeoutMs: 600 } }))).toBe("timeout");
});

test("a WASI guest that exits takes nothing with it", async () => {
  const call = await load(onDemand("(call $exit (i32.const 1))"), WASI);
  expect(await codeOf(call(HOSTILE))).toBe("guest_trap");
  expect(await call()).toEqual(OK);
});

// The guard is the shim's own, and this notices if a release loses it.
test("a component cannot reach JavaScript's compiler by declaring a function named constructor", async () => {
  const call = await load(`(call $compile ${text("return 1")})`, {
    imports: '(import "wasi:io/poll@0.2.9" "[static]pollable.constructor" (func $compile (param i32 i32)))',
    wit: WASI.wit!.replace("block: func();", "%constructor: static func(source: string);"),
  });
  expect(await codeOf(call())).toBe("guest_trap");
});

test("what a WASI guest prints reaches no terminal, and an idle worker does not keep the process alive", () => {
  const print = `(call $print (call $stdout) ${text("leak\n")} ${RESULT}) ${isZero(0, "i32.load8_u")}`;
  const script = `
    import { createNodeSandbox } from "./host/node/sandbox/index.ts";
    import { packageOf, run } from "./test/sandbox/harness.ts";
    import { WASI } from "./test/sandbox/wasi-guest.ts";
    import { guest } from "./test/support/components.ts";
    const response = await run(createNodeSandbox(), packageOf(await guest(${JSON.stringify(print)}, WASI)));
    process.stdout.write(JSON.stringify(response));`;
  const options = { input: script, encoding: "utf8", timeout: 100_000 } as const;
  expect(spawnSync(process.execPath, ["--import", "tsx", "--input-type=module"], options)).toMatchObject({
    status: 0,
    stdout: JSON.stringify(OK),
    stderr: "",
  });
});

test("calls beyond the number of workers queue, and one that is cancelled gives up its place", async () => {
  const call = await load(`${request("GET", "https://api.example.com/")} ${RELAY} (call $exit (i32.const 0))`, WASI);
  const held: (() => void)[] = [];
  let holding = true;
  const httpRequest = async () => {
    if (holding) await new Promise<void>((resolve) => held.push(resolve));
    return reply("{}");
  };
  const calls = Array.from({ length: MAX_WORKERS + 2 }, () => call({ httpRequest }));
  await expect.poll(() => held.length, { timeout: 50_000 }).toBeGreaterThanOrEqual(MAX_WORKERS);
  const deadline = new Deadline(60_000);
  setTimeout(() => deadline.end(new CallError("executor", "cancelled", "Cancelled.")), 1000);
  expect(await codeOf(call({ deadline }))).toBe("cancelled");
  expect(held).toHaveLength(MAX_WORKERS);
  holding = false;
  for (const release of held) release();
  expect(await Promise.all(calls)).toEqual(calls.map(() => OK));
});
