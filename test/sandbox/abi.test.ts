import { describe, expect, test } from "vitest";
import { WIT_FAILURE_KINDS } from "../../host/core/common/failure.ts";
import {
  CONTEXT,
  PARAMS,
  RELAY,
  RELAY_SERVICE,
  REPLY,
  request,
  service,
  succeed,
  TOOL_WIT,
  text,
} from "../support/components.ts";
import { codeOf, reply } from "./harness.ts";
import { demand, KINDS, load, OK } from "./kinds.ts";

const URL = "https://api.example.com/é";
const GET = request("GET", URL);
const field = (offset: number, load = "i32.load") => `(${load} (i32.const ${REPLY + offset}))`;
const rawRequest = (body: string) =>
  `(call $http ${text("PUT")} ${text(URL)} ${text({})} ${body} (i32.const 1) (i32.const -1) (i32.const ${REPLY}))`;

function deepRequest(depth: number) {
  const fields = `(func $deep (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (i32.xor (i32.rotl (call $deep (i32.sub (local.get $n) (i32.const 1))) (i32.const 0)) (local.get $n)))
      (else ${GET} (i32.const 0))))`;
  return [demand(`(i32.eq (call $deep (i32.const ${depth})) (i32.const ${depth}))`), { fields }] as const;
}

describe.each(KINDS)("$kind", ({ load }) => {
  test("a guest gets its context, and its output is exact", async () => {
    const context = '\ufeff{"a":"\0😀"}';
    expect(await (await load(succeed(CONTEXT)))({ context })).toEqual({ ok: true, output: context });
  });

  test("a request and its reply cross unchanged", async () => {
    const call = await load(`${rawRequest(`(i32.const 1) ${PARAMS}`)}
      ${demand(`(i32.eq ${field(4, "i32.load16_u")} (i32.const 418))`)} ${succeed(field(8) + field(12))}`);
    const seen: unknown[] = [];
    const httpRequest = async (sent: unknown) => {
      seen.push(sent);
      return { ok: true as const, status: 418, headersJson: '{"a":"b"}', body: new Uint8Array() };
    };
    expect(await call({ params: "[1]", httpRequest })).toEqual({ ok: true, output: '{"a":"b"}' });
    const body = Uint8Array.from(Buffer.from("[1]"));
    expect(seen).toEqual([{ method: "PUT", url: URL, headersJson: "{}", body, timeoutMs: 2 ** 32 - 1 }]);
  });

  test("each kind of failure crosses both ways", async () => {
    const call = await load(`${GET} ${demand(field(32, "i32.load8_u"))} ${RELAY}`);
    for (const kind of WIT_FAILURE_KINDS) {
      const error = { kind, code: "code", message: "Message." };
      const httpRequest = async () => ({ ok: false as const, error: { ...error, requestSent: true } });
      expect(await call({ httpRequest })).toEqual({ ok: false, error });
    }
  });

  test("services, secrets, the clock and the empty workspace answer", async () => {
    const call = await load(`${demand(`(call $secret ${text("known")})`)}
      ${demand(`(i32.eqz (call $secret ${text("other")}))`)}
      ${demand(`(i64.ge_u (call $now) (i64.const ${Date.now()}))`)}
      ${service("echo", { a: 1 })} ${demand(field(0, "i32.load8_u"))}
      (call $workspace ${text("a.txt")} (i32.const ${REPLY})) ${demand(`(i32.eqz ${field(0, "i32.load8_u")})`)}
      ${service("echo", { a: 2 })} ${RELAY_SERVICE}`);
    const toolInvoke = async (alias: string, json: string) => ({ ok: false, json: alias + json });
    expect(await call({ toolInvoke, secretExists: (name) => name === "known" })).toEqual({
      ok: true,
      output: 'echo{"a":2}',
    });
  });

  test("calls that wait at the same time keep their own replies", async () => {
    const call = await load(`${GET} ${RELAY}`);
    const waiting: (() => void)[] = [];
    const start = (id: string) =>
      call({
        httpRequest: () =>
          new Promise((resolve) => {
            if (waiting.unshift(() => resolve(reply(id))) === 3) for (const answer of waiting) answer();
          }),
      });
    expect(await Promise.all(["1", "2", "3"].map(start))).toMatchObject([
      { output: "1" },
      { output: "2" },
      { output: "3" },
    ]);
  });

  test("a request from 400 calls deep keeps every frame, and the memory that they borrow", async () => {
    const [execute, parts] = deepRequest(400);
    expect(await (await load(`${execute} ${succeed(PARAMS)}`, parts))({ params: "[1]" })).toEqual({
      ok: true,
      output: "[1]",
    });
  });

  test("a rejection from the host stops the guest", async () => {
    const call = await load(`${GET} ${RELAY}`);
    expect(await codeOf(call({ httpRequest: () => Promise.reject(new Error("stop")) }))).toBe("stop");
  });

  test.each([
    ["a trap", "unreachable", {}],
    ["a stack overflow", "(call $down)", { fields: "(func $down (call $down))" }],
    ["a response outside memory", "(return (i32.const -4))", {}],
    ["an unknown case of response", "(i32.store (i32.const 512) (i32.const 2)) (return (i32.const 512))", {}],
    ["an unknown kind of failure", "(i64.store (i32.const 512) (i64.const 0x700000001)) (return (i32.const 512))", {}],
    ["an output that runs past memory", succeed("(i32.const 65530) (i32.const 7)"), {}],
    ["an output whose end wraps around", succeed("(i32.const -1) (i32.const 2)"), {}],
    [
      "an output that is not UTF-8",
      `(i32.store (i32.const 512) (i32.const 0x80a0ed)) ${succeed("(i32.const 512) (i32.const 3)")}`,
      {},
    ],
    ["a body outside memory", rawRequest("(i32.const 1) (i32.const 65536) (i32.const 1)"), {}],
    ["an allocation outside memory", "", { allocator: "(return (i32.const -8))" }],
    ["a request from the allocator", "", { allocator: GET }],
    ["a request from the start function", "", { fields: `(func $start ${GET}) (start $start)` }],
  ])("%s is a typed failure, and sends nothing", async (_, execute, parts) => {
    const call = await load(execute, parts);
    await expect(call({ httpRequest: () => Promise.reject(new Error("sent")) })).rejects.toMatchObject({
      kind: "executor",
      code: "guest_trap",
    });
  });

  test("an output or a request past the size limit is refused", async () => {
    const limits = { messageBytes: 100 };
    for (const [execute, code] of [
      [succeed(PARAMS), "output_too_large"],
      [rawRequest(`(i32.const 1) ${PARAMS}`), "request_too_large"],
    ] as const) {
      const call = await load(execute);
      expect(await call({ limits, params: "é".repeat(50) })).toMatchObject({ ok: true });
      expect(await codeOf(call({ limits, params: `${"é".repeat(50)}.` }))).toBe(code);
    }
  });

  test("logs are bounded in number and length", async () => {
    const call = await load(`(loop (call $log (i32.const 3) ${PARAMS})
      (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1500))))`);
    const lines: string[] = [];
    expect(
      await call({ params: "x".repeat(5000), log: (level, line) => lines.push(`${level} ${line.length}`) }),
    ).toEqual(OK);
    expect(lines).toEqual(Array(1000).fill("warn 4096"));
  });
});

test("a misaligned response is a trap", async () => {
  await expect((await load("(return (i32.const 513))"))()).rejects.toThrow("misaligned");
});

test("a guest that Asyncify cannot follow still waits for its reply", async () => {
  const call = await load(`(call $first) ${RELAY}`, {
    fields: `(func $first (return_call $last)) (func $last ${GET})`,
  });
  expect(await call({ httpRequest: async () => reply("[]") })).toEqual({ ok: true, output: "[]" });
});

test("a request from deeper than the borrowed stack fails with the reason", async () => {
  await expect((await load(...deepRequest(5000)))()).rejects.toThrow("nested too deeply");
});

test("a component that declares other types cannot pass them to the host", async () => {
  const wit = TOOL_WIT.replace("alias: string", "alias: list<u8>");
  const call = await load(service("echo"), { wit });
  const toolInvoke = () => Promise.reject(new Error("reached the host"));
  expect(await codeOf(call({ toolInvoke, limits: { cpuMs: 1000 } }))).toBe("guest_trap");
});
