import { appendFileSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterEach, expect, test, vi } from "vitest";
import { API, reply } from "../support/puppet.ts";
import { hash, noise, OPENING, scratchFolder, source, withServices } from "./harness.ts";

afterEach(() => vi.unstubAllEnvs());

const BYTES = noise(1_000_000);
const SENT = { body: "done", size: BYTES.length, md5: hash("md5", BYTES) };
const incomplete = (stored: number) => reply(308, "", stored ? { range: `bytes=0-${stored - 1}` } : {});

/** Each of `mishaps` answers one PUT, in order. Other PUTs are stored. */
function setUp(mishaps = [], { bytes = BYTES, location = `${API}/session`, ...options } = {}) {
  const folder = scratchFolder();
  const path = join(folder, "a.bin");
  writeFileSync(path, bytes);
  const server = { stored: Buffer.alloc(0), ranges: [], path };
  const answer = async ({ method, headers, body }) => {
    if (method === "GET") return reply(200, bytes);
    if (method === "POST") return reply(200, "", { location });
    server.ranges.push(headers["content-range"]);
    const read = () => (body instanceof Uint8Array ? body : buffer(body));
    const mishap = await mishaps.shift()?.(read, server);
    if (mishap) return mishap;
    server.stored = Buffer.concat([server.stored, await read()]);
    return server.stored.length === bytes.length ? reply(200, "done") : incomplete(server.stored.length);
  };
  const { call, sent } = withServices(answer, { files: [folder], ...options });
  return { server, call, sent, upload: (args = {}) => call("upload", { opening: OPENING }, { path, ...args }) };
}

const cutKeeping = (length: number) => async (read, server) => {
  server.stored = Buffer.concat([server.stored, (await read()).subarray(0, length)]);
  throw new Error("reset");
};

test.each([0, 1, 262_144, 262_145])("sends %i bytes in one request", async (length) => {
  const bytes = noise(length);
  const { upload, server } = setUp([], { bytes });
  expect(await upload()).toEqual({ body: "done", size: length, md5: hash("md5", bytes) });
  expect(server.stored.equals(bytes)).toBe(true);
  expect(server.ranges).toEqual([length ? `bytes 0-${length - 1}/${length}` : "bytes */0"]);
});

test("after a cut, asks what arrived and sends the rest", async () => {
  const { upload, server } = setUp([cutKeeping(300_001)]);
  expect(await upload()).toEqual(SENT);
  expect(server.stored.equals(BYTES)).toBe(true);
  expect(server.ranges).toEqual(["bytes 0-999999/1000000", "bytes */1000000", "bytes 300001-999999/1000000"]);
});

test("does not upload twice when the last reply is lost", async () => {
  const { upload, server, sent } = setUp([cutKeeping(Infinity)]);
  expect(await upload()).toEqual(SENT);
  expect(server.ranges).toHaveLength(2);
  expect(sent.filter(({ method }) => method === "POST")).toHaveLength(1);
});

test.each([401, 404, 429, 503])("carries on after a %i", async (status) => {
  const { upload, server } = setUp([() => reply(status)]);
  expect(await upload()).toEqual(SENT);
  expect(server.stored.equals(BYTES)).toBe(true);
});

test("says that it does not know, if the session is gone after the last byte", async () => {
  const { upload, sent } = setUp([cutKeeping(Infinity), () => reply(404)]);
  expect((await upload()).code).toBe("outcome_unknown");
  expect(sent).toHaveLength(3);
});

test.each([
  ["asks again", {}, { times: 2 }, "route_already_used"],
  ["gives a receipt that finds nothing", { receipt: source({}, "none").request }, {}, "outcome_unknown"],
])("does not upload twice after that for a guest that %s", async (_, params, args, code) => {
  const { call, sent, server } = setUp([cutKeeping(Infinity), () => reply(404)]);
  expect((await call("upload", { opening: OPENING, ...params }, { path: server.path, ...args })).code).toBe(code);
  expect(sent.filter(({ method }) => method === "POST")).toHaveLength(1);
});

test("opens a repeatable upload again, and stays in doubt if that is refused", async () => {
  const lost = [cutKeeping(Infinity), () => reply(404)];
  const { call, sent, server } = setUp([...lost, () => reply(403)]);
  const opening = { ...OPENING, url: `${API}/uploads/a` };
  expect((await call("upload", { opening }, { path: server.path })).code).toBe("outcome_unknown");
  expect(sent.filter(({ method }) => method === "POST")).toHaveLength(2);
});

test("hands a refusal to the guest, also when it learns of it by asking", async () => {
  const refusal = { error_reply: { status: 403, body: "full" } };
  expect(await setUp([() => reply(403, "full")]).upload()).toEqual(refusal);
  expect(await setUp([cutKeeping(0), () => reply(403, "full")]).upload()).toEqual(refusal);
});

test.each([
  ["claims bytes that were never sent", [() => incomplete(5)]],
  ["claims bytes that were never sent", [() => reply(308, "", { range: "bytes=a" })]],
  ["before the whole file was sent", [() => reply(200)]],
  ["keeps none", Array(9).fill(() => incomplete(0))],
])("fails if the server %s", async (words, mishaps) => {
  const failure = await setUp(mishaps).upload();
  expect(failure).toMatchObject({ code: "upload_failed", message: expect.stringContaining(words) });
});

test.each([
  ["grows", (path) => appendFileSync(path, "more")],
  ["shrinks", (path) => truncateSync(path, 10)],
])("never completes a file that %s meanwhile", async (_, change) => {
  const { upload, server } = setUp([(_, { path }) => change(path)]);
  expect((await upload()).code).toBe("file_changed");
  expect(server.ranges).toHaveLength(1);
});

test("sends nothing to a session on another origin", async () => {
  const { upload, sent } = setUp([], { location: "https://other.example.com/session" });
  expect((await upload()).kind).toBe("network_denied");
  expect(sent).toHaveLength(1);
});

test("opens no session for a path that is not a file", async () => {
  const { upload, sent } = setUp();
  expect((await upload({ path: "missing" })).code).toBe("file_not_found");
  expect((await upload({ path: "." })).code).toBe("not_a_file");
  expect(sent).toHaveLength(0);
});

test("a relay uploads only a verified download, only to its own origin, and keeps no copy", async () => {
  const { call, server } = setUp();
  const temporary = scratchFolder();
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, temporary);
  const relay = (md5, opening = OPENING) => call("relay", { source: source({ md5 }), opening });
  const elsewhere = { ...OPENING, url: "https://other.example.com/uploads" };
  expect((await relay(hash("md5", "other"))).code).toBe("checksum_mismatch");
  expect((await relay(SENT.md5, elsewhere)).code).toBe("invalid_service_call");
  expect(server.ranges).toEqual([]);
  expect(await relay(SENT.md5)).toEqual(SENT);
  expect(server.stored.equals(BYTES)).toBe(true);
  expect(readdirSync(temporary)).toEqual([]);
});
