import { describe, expect, test } from "vitest";
import { CallError } from "../../host/core/common/failure.ts";
import { printable } from "../../host/core/common/text.ts";
import { createState } from "../../host/state/state.ts";
import { API, puppet, toolOf } from "../support/puppet.ts";

const get = { method: "GET", url: `${API}/a` };
const reading = { defaultPermission: "allow", routes: { get } };
const granting = { grants: { covers: async () => true } };
const policyOf = (decided) => ({
  policy: { limits: {}, forTool: () => ({ disabled: false, origins: {}, limits: {}, ...decided }) },
});

const twoServers = (second) => {
  const [need] = toolOf().credentials;
  const audience = "https://other.example";
  const routes = { get, other: { ...get, url: `${audience}/a` } };
  return {
    trust: "installed",
    tool: { ...reading, routes, credentials: [need, { ...need, audience, ...second }] },
    state: signedInTo(...(second.required === false ? [API] : [])),
  };
};
const signedInTo = (...audiences) => ({
  credentials: {
    find: async ({ need }) => {
      if (audiences.length === 0 || audiences.includes(need.audience)) return { account: "a", secret: async () => "s" };
      throw new CallError("auth_required", "credential_missing", "Sign in.");
    },
  },
});

/** The gate's decision with nobody to ask. */
async function decision(options, origin) {
  let ran = false;
  const { run, audit } = puppet(() => (ran = true), { approve: undefined, ...options });
  const result = await run({}, { origin });
  expect([result.ok, ran]).toEqual(Array(2).fill(["allowed", "granted"].includes(audit[0].decision)));
  if (!result.ok) expect(result.error).toMatchObject({ kind: "denied", code: audit[0].decision });
  return audit[0].decision;
}

describe("the first rule that matches decides", () => {
  test("1: forbidden, missing, denied or disabled refuses, even with a grant", async () => {
    const refusals = [
      await decision({ tool: { ...reading, origins: { loop_run: "forbidden" } }, state: granting }),
      await decision({ tool: reading, state: granting }, "automation"),
      await decision({ tool: reading, state: granting }, "constructor"),
      await decision({ tool: { ...reading, defaultPermission: "deny" }, state: granting }),
      await decision({ tool: reading, state: { ...granting, ...policyOf({ disabled: true }) } }),
    ];
    expect(refusals).toEqual(Array(5).fill("origin_forbidden"));
  });

  test("only the operator widens an origin", async () => {
    expect(await decision({ tool: reading, state: policyOf({ origins: { product: "ungated" } }) }, "product")).toBe(
      "allowed",
    );
  });

  test.each([
    { origins: { loop_run: "ask_always" } },
    { effects: ["financial"] },
    { effects: ["modify_approval"] },
    { effects: ["modify_budget"] },
  ])("2: %j asks, even with a grant", async (tool) =>
    expect(await decision({ tool, state: granting })).toBe("approval_required"),
  );

  test("3: a grant runs", async () => expect(await decision({ state: granting })).toBe("granted"));

  test("4: a trusted read of its own audience runs", async () =>
    expect(await decision({ tool: reading })).toBe("allowed"));

  test("4: so does one of two servers of one vendor", async () =>
    expect(await decision(twoServers({}))).toBe("allowed"));

  test.each([
    ["a package that is only named", { tool: reading, trust: "named" }],
    ["a tool that says to ask", { tool: { ...reading, defaultPermission: "ask" } }],
    ["a writing effect", { tool: { ...reading, effects: ["external_write"] } }],
    ["a 'read' with a POST route", { tool: { ...reading, routes: { get, post: { ...get, method: "POST" } } } }],
    ["a read of another origin", { tool: { ...reading, routes: { get: { ...get, url: "https://other.example/a" } } } }],
    ["a tool without routes", { tool: { defaultPermission: "allow" } }],
    [
      "a 'read' with a writing service",
      { tool: { ...reading, services: { save: {} } }, services: { save: { writes: true } } },
    ],
    ["a tool that calls itself ungated", { tool: { origins: { loop_run: "ungated" } } }],
    [
      "a read that can also reach a server which the person has not signed in to",
      twoServers({ vendor: "stranger", required: false }),
    ],
    ["a read of two vendors, though signed in to both", twoServers({ vendor: "stranger" })],
    ["a read whose second server borrows the vendor's name", twoServers({ required: false })],
    [
      "a stranger's read that may be redirected elsewhere",
      {
        trust: "installed",
        state: signedInTo(),
        tool: { ...reading, networkTargets: [{ host_pattern: "*.other.example" }] },
      },
    ],
  ])("5: %s asks", async (_, options) => expect(await decision(options)).toBe("approval_required"));
});

describe("asking", () => {
  test.each([false, undefined, "no", 1, {}])("%j is not a yes", async (answer) => {
    expect((await puppet(() => 1, { approve: async () => answer }).run()).error.code).toBe("approval_declined");
  });

  test("an approver that throws refuses", async () => {
    const { error } = await puppet(() => 1, { approve: () => Promise.reject(new Error("no window")) }).run();
    expect([error.code, error.message.includes("no window")]).toEqual(["approval_required", true]);
  });

  test("with nobody to ask, the message gives the command", async () => {
    expect((await puppet(() => 1, { approve: undefined }).run()).error.message).toContain("toolcell grant puppet.run");
  });

  test("'always' is remembered, except for a tool that must always ask", async () => {
    for (const [loop_run, expected] of [
      ["gated_unless_granted", 1],
      ["ask_always", 2],
    ]) {
      let asked = 0;
      const { run } = puppet(() => 1, { tool: { origins: { loop_run } }, approve: () => ++asked && "always" });
      expect([(await run()).ok, (await run()).ok, asked]).toEqual([true, true, expected]);
    }
  });

  test("'always' is neither offered nor stored for a sensitive tool", async () => {
    const offered = [];
    const approve = ({ canRemember }) => offered.push(canRemember) && "always";
    const { run } = puppet(() => 1, { tool: { sensitive: true }, approve });
    expect([(await run()).ok, (await run()).ok, offered]).toEqual([true, true, [false, false]]);
  });

  test("the guest gets what was approved, whatever the caller or the approver does meanwhile", async () => {
    const params = { file: { id: "X" } };
    const approve = (request) => {
      params.file.id = "from the caller";
      request.arguments.file.id = "from the approver";
      return true;
    };
    expect((await puppet(({ request }) => request.params, { approve }).run(params)).output).toBe('{"file":{"id":"X"}}');
  });

  test("the deadline pauses", async () => {
    const approve = () => new Promise((resolve) => setTimeout(resolve, 1600, true));
    const { run } = puppet(() => 1, { approve, limits: { timeoutMs: 1500 } });
    expect(await run()).toEqual({ ok: true, output: 1 });
  });

  test("cancelling closes the question", async () => {
    const cancel = new AbortController();
    let question;
    const approve = (request) => {
      question = request.signal;
      return new Promise(() => cancel.abort());
    };
    expect((await puppet(() => 1, { approve }).run({}, { signal: cancel.signal })).error.code).toBe("cancelled");
    expect(question.aborted).toBe(true);
  });
});

test("a tool that a model may not call is not offered to one", async () => {
  const hidden = puppet(() => 1, { tool: { visibility: "api", origins: { loop_run: "ungated", product: "ungated" } } });
  expect([hidden.host.tools().length, hidden.host.tools("product").length]).toEqual([0, 1]);
  expect((await hidden.run()).error.code).toBe("unknown_capability");
  expect(puppet(() => 1, { state: policyOf({ disabled: true }) }).host.tools()).toEqual([]);

  const serviceless = puppet(() => 1, { tool: { services: { editor: {} } } });
  expect([serviceless.host.tools(), (await serviceless.run()).error.code]).toEqual([[], "service_unavailable"]);
});

test("nobody is asked before anyone is signed in, so 'always' grants nothing to accounts that come later", async () => {
  const remembered = [];
  const offered = [];
  const { run } = puppet(() => 1, {
    state: {
      credentials: createState().credentials,
      grants: { covers: async () => false, remember: async (call) => remembered.push(call.account) },
    },
    approve: ({ canRemember }) => offered.push(canRemember) && "always",
  });
  expect([(await run()).error.code, offered, remembered]).toEqual(["credential_missing", [], []]);
});

test("a question spells out characters that show as nothing, but not an emoji's", () => {
  expect(printable("a\u{E0101}\uFE0F\u3164\u034F")).toBe("a\\udb40\\udd01\\ufe0f\\u3164\\u034f");
  expect(printable("\u2764\uFE0F\uFE0F")).toBe("\u2764\uFE0F\\ufe0f");
});
