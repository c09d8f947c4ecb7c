import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { openSession } from "../../host/services/transfer/session.ts";
import { API, puppet, reply, SECRET } from "../support/puppet.ts";

const routes = {
  media: { method: "GET", url: `${API}/files/{id}` },
  open: { method: "POST", url: `${API}/upload` },
};
const request = (method, path) => ({ method, url: API + path, headers: {} });

/** Runs `run` as a host service, and gives what the guest got. */
async function callService(run, { alias = "helper", params = "{}", ...options } = {}) {
  let got;
  const guest = async ({ imports }) => void (got = JSON.parse((await imports.toolInvoke(alias, params)).json));
  const { run: invoke, sent } = puppet(guest, {
    tool: { routes, services: { helper: {} } },
    services: { helper: { writes: false, run }, undeclared: { writes: false, run } },
    ...options,
  });
  await invoke({ id: "X" });
  return { got, sent };
}

test("a guest reaches only the services that its action declares", async () => {
  expect((await callService(async () => "ran", { alias: "undeclared" })).got.code).toBe("service_not_allowed");
  expect((await callService(async () => "ran", { alias: "constructor" })).got.code).toBe("service_not_allowed");
});

test("a service's result is scrubbed", async () => {
  expect((await callService(async () => ({ SECRET }))).got).toEqual({ SECRET: "[REDACTED]" });
});

test("a service is held to the action's routes", async () => {
  for (const use of ["download", "check", "admit"]) {
    const { got, sent } = await callService(async (_, { egress }) => egress[use](request("GET", "/files/Y")));
    expect([got.code, sent]).toEqual(["route_not_allowed", []]);
  }
});

test("a download streams past the size limit, and can resume", async () => {
  const { got, sent } = await callService(
    async (_, { egress }) => (await buffer((await egress.download(request("GET", "/files/X"), 7)).body)).length,
    { limits: { messageBytes: 100 }, server: () => reply(206, "x".repeat(500)) },
  );
  expect([got, sent[0].headers.range]).toEqual([500, "bytes=7-"]);
});

test("an upload is followed only on its own origin", async () => {
  const upload = async (_, { egress }) => {
    const session = await openSession(egress, egress.admit(request("POST", "/upload")));
    const first = await session.put({}, Buffer.from("x"));
    return [session.reply.headers, first.status, await session.put({}, Buffer.from("x")).catch((error) => error.code)];
  };
  const own = await callService(upload, { server: () => reply(200, "", { location: `${API}/session?id=1` }) });
  expect(own.got).toEqual([{}, 200, "route_already_used"]);
  expect(own.sent[1]).toMatchObject({ method: "PUT", url: `${API}/session?id=1` });

  const foreign = await callService(upload, {
    server: () => reply(200, "", { location: "https://evil.example/session" }),
  });
  expect([foreign.got.code, foreign.sent.length]).toEqual(["redirect_not_allowed", 1]);
});

test("clean-ups run last first, however the call ends", async () => {
  const order = [];
  const run = async (_, { onFinish }) => {
    for (const name of ["first", "second"]) onFinish((succeeded) => void order.push([name, succeeded]));
    return null;
  };
  const { run: invoke } = puppet(
    ({ imports }) => imports.toolInvoke("helper", "{}").then(() => new Promise(() => {})),
    {
      tool: { services: { helper: {} } },
      services: { helper: { writes: false, run } },
      limits: { timeoutMs: 1500 },
    },
  );
  expect((await invoke()).error.code).toBe("timeout");
  expect(order).toEqual([
    ["second", false],
    ["first", false],
  ]);
});

test("an upload that is opened again counts as a request, and never gives its route back", async () => {
  const upload = async (_, { egress }) => {
    const opening = egress.admit(request("POST", "/upload"));
    await openSession(egress, opening);
    await egress.announce(opening);
    return egress.admit(request("POST", "/upload"));
  };
  const server = (_, count) => reply(count === 1 ? 200 : 403, "", { location: `${API}/session` });
  expect((await callService(upload, { server })).got.code).toBe("route_already_used");
  // The service call is one, and the opening another.
  expect((await callService(upload, { server, limits: { requestsPerCall: 2 } })).sent).toHaveLength(1);
});
