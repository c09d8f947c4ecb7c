// A write is on record, is made on what the call has read, and never fails in a way that invites a second one.
import { describe, expect, test } from "vitest";
import { CallError } from "../../host/core/common/failure.ts";
import { createState } from "../../host/state/state.ts";
import { API, puppet, reply, SECRET } from "../support/puppet.ts";

const routes = {
  read: { method: "GET", url: `${API}/` },
  create: { method: "POST", url: `${API}/` },
  set: { method: "PUT", url: `${API}/`, repeatable: true },
  replace: { method: "PATCH", url: `${API}/`, repeatable: true, precondition: "{read.version}" },
};
const cut = new Error("socket hang up");
const version = (number) => reply(200, { version: number });

/** The guest sends each method in turn and reports the first failure. The server keeps to its last answer. */
async function call(methods, answers, options = {}) {
  const guest = async ({ send, imports }) => {
    imports.call.deadline.sleep = async () => {};
    for (const method of methods) {
      const { status, kind = "client", code = `api_status_${status}` } = await send(method, "/");
      if (status !== 200 && status !== 409) return { response: { ok: false, error: { kind, code, message: "No." } } };
    }
  };
  const server = (_, count) => {
    const answer = answers[Math.min(count, answers.length) - 1];
    if (answer instanceof Error) throw answer;
    return typeof answer === "number" ? reply(answer) : answer;
  };
  const { run, sent } = puppet(guest, { tool: { routes }, server, ...options });
  const result = await run();
  return [result.ok ? "ok" : result.error.code, sent.map(({ method }) => method).join(" ")];
}

test.each([
  ["a lost reply, then a failed read to confirm it", ["PUT", "GET"], [cut, 409, cut], "outcome_unknown"],
  ["a lost reply, then throttling", ["PUT"], [cut, 429], "outcome_unknown"],
  ["server faults to the end", ["PUT"], [503], "outcome_unknown"],
  ["a write, then a read that is throttled", ["POST", "GET"], [200, 429], "outcome_unknown"],
  ["a write, then a second that is throttled", ["POST", "PUT"], [200, 429], "outcome_unknown"],
  ["a lost reply, then success", ["PUT"], [cut, 200], "ok"],
  ["throttling alone", ["PUT"], [429], "api_status_429"],
  ["a refusal", ["POST"], [403], "api_status_403"],
  ["a read that is cut", ["GET"], [cut], "transport_error"],
])("%s", async (_, methods, answers, code) => expect((await call(methods, answers))[0]).toBe(code));

test("a call that runs out of time during a write has an unknown outcome", async () => {
  const [code] = await call(["POST"], [new Promise(() => {})], { limits: { timeoutMs: 300 } });
  expect(code).toBe("outcome_unknown");
});

describe("a precondition", () => {
  test.each([
    ["costs nothing at the first attempt", [version(1), 200], "ok", "GET PATCH"],
    ["lets a retry through if it holds", [version(1), 429, version(1), 200], "ok", "GET PATCH GET PATCH"],
    ["stops a retry after someone's edit", [version(1), 429, version(2), 200], "version_conflict", "GET PATCH GET"],
    ["stops a retry if it cannot be read", [version(1), 429, 404, 200], "version_unknown", "GET PATCH GET"],
    ["cannot tell a lost write from an edit", [version(1), cut, version(2)], "outcome_unknown", "GET PATCH GET"],
  ])("%s", async (_, answers, ...expected) => expect(await call(["GET", "PATCH"], answers)).toEqual(expected));

  test("is checked after a wait for the host's own rate limit", async () => {
    const waits = [0, 5, 0, 0];
    const state = { rateLimiter: { take: async () => waits.shift() } };
    expect(await call(["GET", "PATCH"], [version(1), version(2)], { state })).toEqual(["version_conflict", "GET GET"]);
  });
});

describe("the audit", () => {
  const full = {
    record() {},
    recordWrite: () => Promise.reject(new CallError("operation_failed", "store_unavailable", "The disk is full.")),
  };

  test("has a write before the server does", async () => {
    const order = [];
    const audit = { record() {}, recordWrite: async ({ requests }) => void order.push(requests) };
    const server = ({ method }) => order.push(method) && reply();
    await call(["GET", "POST"], [], { state: { audit }, server });
    const read = { method: "GET", url: `${API}/`, route: "read", status: 200 };
    expect(order).toEqual(["GET", [read, { method: "POST", url: `${API}/`, route: "create" }], "POST"]);
  });

  test("that cannot be written stops a write, and no read", async () => {
    expect(await call(["GET", "POST"], [200], { state: { audit: full } })).toEqual(["store_unavailable", "GET"]);
  });

  test("that cannot be written stops a service that writes", async () => {
    let ran = false;
    const { run } = puppet(async ({ imports }) => JSON.parse((await imports.toolInvoke("save", "{}")).json), {
      tool: { services: { save: {} } },
      services: { save: { writes: true, run: async () => (ran = true) } },
      state: { audit: full },
    });
    expect([(await run()).output.code, ran]).toEqual(["store_unavailable", false]);
  });
});

describe("exclusive calls on hosts that share their state", () => {
  function twoHosts(guest) {
    const { withLock } = createState({ credentials: { example: SECRET } });
    return [1, 2].map(() => puppet(guest, { tool: { exclusive: "id" }, state: { withLock } }));
  }

  test("run one at a time", async () => {
    let running = 0;
    const hosts = twoHosts(async () => {
      const alone = ++running === 1;
      await new Promise((resolve) => setTimeout(resolve, 20));
      running--;
      return alone;
    });
    const results = await Promise.all(hosts.map(({ run }) => run({ id: "a" })));
    expect(results.map(({ output }) => output)).toEqual([true, true]);
  });

  test("can be cancelled while they wait, and then never run", async () => {
    let started = 0;
    let release;
    const [first, second] = twoHosts(() => new Promise((resolve) => (release = ++started && resolve)));
    const holding = first.run({ id: "a" });
    const waiting = await second.run({ id: "a" }, { signal: AbortSignal.timeout(100) });
    release();
    await holding;
    await second.host.close();
    expect([waiting.error.code, started]).toEqual(["cancelled", 1]);
  });
});
