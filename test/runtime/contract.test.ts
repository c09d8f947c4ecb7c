// Each row of the failure table, with the real sandbox, and with Drive's own component where it can cause the failure.
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createHost } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/testing.ts";
import { guest, packageFolder, RELAY, request } from "../support/components.ts";

let drive;
beforeAll(async () => {
  vi.stubEnv("TOOLCELL_GOOGLE_TOKEN", undefined);
  drive = await startDriveSimulator();
});
beforeEach(() => drive.reset());
afterAll(() => drive.close());

async function open(options = {}) {
  const host = await createHost({
    credentials: { google: drive.token },
    endpoints: drive.endpoints,
    approve: () => true,
    ...options,
  });
  onTestFinished(() => host.close());
  return host;
}

async function failure(action, params, options, invokeOptions) {
  const result = await (await open(options)).invoke(`google-drive.${action}`, params, invokeOptions);
  expect(result.ok).toBe(false);
  return result.error;
}

const NOTES = { file_id: "notes" };

test.each([
  ["unknown_capability", "input", "shred_file", NOTES],
  ["invalid_parameters", "input", "trash_file", "[]"],
  ["invalid_parameters", "input", "trash_file", { file_id: 7 }],
  ["invalid_parameters", "input", "get_file", '{"file_id":"notes","\\u0061ction":"delete_file"}'],
  ["origin_forbidden", "denied", "trash_file", NOTES, {}, { origin: "automation" }],
  ["approval_required", "denied", "trash_file", NOTES, { approve: undefined }],
  ["approval_declined", "denied", "trash_file", NOTES, { approve: () => false }],
  ["credential_missing", "auth_required", "get_file", NOTES, { credentials: {} }],
])("%s (%#) sends nothing", async (code, kind, ...call) => {
  expect(await failure(...call)).toMatchObject({ kind, code });
  expect(drive.requests).toEqual([]);
});

test("google_api_error_status_401 follows one refresh", async () => {
  let issued = 0;
  const error = await failure("get_file", NOTES, { credentials: { google: () => `unknown-token-${++issued}` } });
  expect(error).toMatchObject({ kind: "auth_required", code: "google_api_error_status_401" });
  expect(drive.requests).toHaveLength(2);
});

test("api_status_<status> is the last of four replies, with Google's reason, in 512 characters", async () => {
  drive.inject({ status: 503, reason: "backendError", message: "Busy. ".repeat(500), times: Infinity });
  const error = await failure("get_file", NOTES);
  expect(error).toMatchObject({
    kind: "client",
    code: "api_status_503",
    message: expect.stringContaining("backendError"),
  });
  expect([error.message.length <= 512, drive.requests.length]).toEqual([true, 4]);
});

test("transport_error for a read, outcome_unknown for a write", async () => {
  drive.inject({ cut: "after", times: Infinity });
  expect(await failure("get_file", NOTES)).toMatchObject({ kind: "operation_failed", code: "transport_error" });
  const share = await failure("share_file", { ...NOTES, email: "reader@example.com" });
  expect(share).toMatchObject({ kind: "operation_failed", code: "outcome_unknown" });
  expect(drive.requests.filter(({ method }) => method === "POST")).toHaveLength(1);
});

test("rate_limited when no slot comes before the deadline", async () => {
  const host = await open({ limits: { requestsPerMinute: 1, timeoutMs: 20_000 } });
  expect((await host.invoke("google-drive.get_file", NOTES)).ok).toBe(true);
  expect((await host.invoke("google-drive.get_file", NOTES)).error).toMatchObject({
    kind: "operation_failed",
    code: "rate_limited",
  });
});

test("timeout, while another call is not held up", async () => {
  drive.inject({ on: "files.get", delayMs: 10_000 });
  const host = await open({ limits: { timeoutMs: 3000 } });
  const slow = host.invoke("google-drive.get_file", NOTES);
  expect((await Promise.race([slow, host.invoke("google-drive.list_files")])).ok).toBe(true);
  expect((await slow).error).toMatchObject({ kind: "executor", code: "timeout" });
});

test.each([
  ["target_not_allowed", "network_denied", `${request("GET", "https://other.example/")} ${RELAY}`],
  ["cpu_limit", "executor", "(loop $forever (br $forever))"],
  ["memory_limit", "executor", "(drop (memory.grow (i32.const 2000))) (unreachable)"],
  ["guest_trap", "executor", "(unreachable)"],
])("%s", async (code, kind, instructions) => {
  const host = await open({ packages: [packageFolder(await guest(instructions))] });
  expect((await host.invoke("tiny.run")).error).toMatchObject({ kind, code });
});

test("cancelling aborts the signal that a caller's own transport got", async () => {
  const cancel = new AbortController();
  let seen;
  const transport = (request) => {
    seen = { ...request };
    return new Promise(() => cancel.abort());
  };
  expect((await failure("get_file", NOTES, { transport }, { signal: cancel.signal })).code).toBe("cancelled");
  expect([Object.keys(seen).sort(), seen.signal.aborted]).toEqual([
    ["body", "headers", "method", "signal", "url"],
    true,
  ]);
});
