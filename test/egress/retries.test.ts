import { describe, expect, test } from "vitest";
import { API, puppet, reply, tryRequest } from "../support/puppet.ts";

const routes = {
  read: { method: "GET", url: `${API}/` },
  create: { method: "POST", url: `${API}/` },
  set: { method: "PUT", url: `${API}/`, repeatable: true },
};
const cut = new Error("socket hang up");
const refused = Object.assign(new Error("connect ECONNREFUSED"), { code: "ECONNREFUSED" });

/** The server gives each answer in turn, then keeps to the last. */
async function outcome(method, answers, options = {}) {
  const server = (_, count) => {
    const answer = answers[Math.min(count, answers.length) - 1];
    if (answer instanceof Error) throw answer;
    return typeof answer === "number" ? reply(answer) : answer;
  };
  const { got, sent } = await tryRequest([method, "/"], {
    tool: { routes },
    throttled: { 403: ["slowDown"] },
    server,
    ...options,
  });
  return { got, sent, summary: [got.status ?? got.code, sent.length] };
}

describe.concurrent("retries", () => {
  test.each([
    ["GET", [503, cut, 429, 200], 200, 4],
    ["GET", [503], 503, 4],
    ["GET", [cut], "transport_error", 4],
    ["GET", [404], 404, 1],
    ["GET", [501], 501, 1],
    ["GET", [reply(403, "slowDown"), 200], 200, 2],
    ["GET", [reply(403, "forbidden")], 403, 1],
    ["POST", [429, 200], 200, 2],
    ["POST", [refused, 200], 200, 2],
    ["POST", [refused], "transport_error", 4],
    ["POST", [503, 200], "outcome_unknown", 1],
    ["POST", [cut, 200], "outcome_unknown", 1],
    ["PUT", [cut, 200], 200, 2],
    ["PUT", [503], 503, 4],
    ["PUT", [cut, refused], "outcome_unknown", 4],
  ])("%s meeting %s ends as %s after %i", async (method, answers, ...expected) => {
    expect((await outcome(method, answers)).summary).toEqual(expected);
  });

  test("say whether the request was sent", async () => {
    expect((await outcome("POST", [cut])).got.requestSent).toBe(true);
    expect((await outcome("POST", [refused])).got.requestSent).toBe(false);
  });

  test("mark a reply to a write that may have acted before, which a server cannot fake", async () => {
    expect((await outcome("PUT", [cut, 409])).got.headers).toEqual({ "toolcell-resent": "true" });
    expect((await outcome("PUT", [429, reply(409, "", { "toolcell-resent": "true" })])).got.headers).toEqual({});
  });

  test("stop at once if Retry-After lies past the deadline", async () => {
    expect((await outcome("GET", [reply(429, "", { "retry-after": "3600" }), 200])).summary).toEqual([429, 1]);
  });

  test("renew the credential once after a 401", async () => {
    let issued = 0;
    const { sent, summary } = await outcome("POST", [401], { token: () => `token-number-${++issued}` });
    expect(summary).toEqual([401, 2]);
    expect(sent.map(({ headers }) => headers.authorization)).toEqual([
      "Bearer token-number-1",
      "Bearer token-number-2",
    ]);
    expect((await outcome("POST", [401])).summary).toEqual([401, 1]);
  });
});

test("a guest's own timeout aborts the request and is not the call's", async () => {
  const { got, sent } = await tryRequest(["POST", "/", undefined, {}, 20], { server: () => new Promise(() => {}) });
  expect([got.code, sent[0].deadline.signal.aborted]).toEqual(["outcome_unknown", true]);
});

test("a call that is cancelled during a write says that the write may stand", async () => {
  for (const [method, warned] of [
    ["POST", true],
    ["GET", false],
  ]) {
    const cancel = new AbortController();
    const server = () => new Promise(() => cancel.abort());
    const { run, sent } = puppet(({ send }) => send(method, "/"), { server });
    const { error } = await run({}, { signal: cancel.signal });
    expect([error.code, error.message.includes("may have been made"), sent[0].deadline.signal.aborted]).toEqual([
      "cancelled",
      warned,
      true,
    ]);
  }
});

test("a create is repeatable only once it holds a generated id", async () => {
  const create = { method: "POST", url: `${API}/`, json: { id: "{read.ids}" }, repeatable: "{read.ids}" };
  const server = ({ method }, count) => (method === "GET" ? reply(200, { ids: ["N"] }) : reply(count < 3 ? 503 : 200));
  const options = { tool: { routes: { read: routes.read, create } }, server };
  const withId = puppet(({ send }) => send("GET", "/").then(() => send("POST", "/", { id: "N" })), options);
  expect((await withId.run()).output.status).toBe(200);
  expect((await puppet(({ send }) => send("POST", "/", {}), options).run()).output.code).toBe("outcome_unknown");
});

test("throttling is waited out for most of a minute, with waits of 1, 2, 4… seconds", async () => {
  const waits = [];
  const script = ({ send, imports }) => {
    imports.call.deadline.sleep = async (ms) => void waits.push(ms);
    return send("POST", "/");
  };
  const { run } = puppet(script, { tool: { routes }, server: (_, count) => reply(count <= 6 ? 429 : 200) });
  expect((await run()).output.status).toBe(200);
  expect(waits.map((ms) => 2 ** Math.floor(Math.log2(ms / 1000)))).toEqual([1, 2, 4, 8, 16, 16]);
});
