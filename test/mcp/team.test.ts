// One `toolcell mcp --http` process that the operator, sales and legal share, set up as docs/deploy.md says.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { signIn, startAuthServer } from "../support/accounts.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import {
  callDrive,
  eventually,
  failureOf,
  httpClient,
  OLD,
  postCall,
  REVISIONS,
  startHostProcess,
  YES,
} from "./support.ts";

const env = { TOOLCELL_HOME: temporaryFolder() };
const files = temporaryFolder();
const keys = {};
let drive;
let auth;
let host;

const run = (...args) => toolcell(args, { env });
const clientOf = (user, options = {}) => httpClient(host.url, keys[user], options);

beforeAll(async () => {
  drive = await startDriveSimulator();
  auth = await startAuthServer(drive);
  await signIn(auth, env);
  for (const user of ["sales", "legal"]) {
    auth.user = `${user}@example.com`;
    await signIn(auth, env, ["--user", user]);
    drive.addFile({ id: `${user}-memo`, name: "memo.txt", content: `Only for ${user}.`, owner: auth.user });
  }
  for (const user of ["sales", "legal", "newcomer"]) keys[user] = (await run("key", "issue", user)).stdout.trim();
  host = await startHostProcess([...auth.flags, "--files", files], { ...env, TOOLCELL_GOOGLE_TOKEN: drive.token });
});
beforeEach(() => {
  drive.requests.length = 0;
  drive.clearFaults();
});
afterAll(() => Promise.all([host?.stop(), auth.close(), drive.close()]));

test("it listens on loopback unless told otherwise", () => {
  expect(new URL(host.url).hostname).toBe("127.0.0.1");
});

test("keys are stored hashed, listed by id, revoked by id, and never issued for the operator", async () => {
  const key = (await run("key", "issue", " Support ")).stdout.trim();
  const stored = readdirSync(env.TOOLCELL_HOME, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => entry.name + readFileSync(join(entry.parentPath, entry.name), "utf8"));
  const listed = (await run("key", "list", "--json")).stdout;
  expect([...stored, listed].join()).not.toContain(key.slice(-20));

  const status = async () => (await postCall(host.url, key, "google-drive_list_files", {})).status;
  expect(await status()).toBe(200);
  await run("key", "revoke", JSON.parse(listed).find(({ user }) => user === "support").id);
  expect(await status()).toBe(401);
  expect((await run("key", "revoke", "support")).code).toBe(1);
  expect(await run("key", "issue", "Local")).toMatchObject({ code: 1, stdout: "" });
});

test.each(REVISIONS)("each key acts as its own user, never as another or the operator (%s)", async (revision) => {
  for (const user of ["sales", "legal"]) await callDrive(await clientOf(user, { revision }), "list_files", {});
  for (const query of ["", "?account=default", "?account=token", "?user=local"]) {
    const client = await httpClient(host.url + query, keys.newcomer, { revision });
    const { code, message } = failureOf(await callDrive(client, "list_files", {}));
    expect([code, message]).toEqual(["credential_missing", expect.stringContaining("--user newcomer")]);
  }
  expect(drive.requests.map(({ user }) => user)).toEqual(["sales@example.com", "legal@example.com"]);
});

test("a grant serves only its own user", async () => {
  await run("grant", "google-drive.create_folder");
  await run("grant", "google-drive.create_folder", "--user", "sales");
  const create = async (user) =>
    failureOf(await callDrive(await clientOf(user), "create_folder", { name: "New" }))?.code;
  expect([await create("sales"), await create("legal")]).toEqual([undefined, "approval_required"]);
});

test("text that one user has read is not served to another", async () => {
  const read = async (user) =>
    JSON.stringify(await callDrive(await clientOf(user), "download_file", { file_id: "sales-memo" }));
  expect(await read("sales")).toContain("Only for sales.");
  expect(await read("legal")).toContain("api_status_404");
});

test("each user has a folder of their own under --files", async () => {
  const [sales, legal] = await Promise.all(["sales", "legal"].map((user) => clientOf(user, { answer: () => YES })));
  expect(failureOf(await callDrive(sales, "save_file", { file_id: "sales-memo", path: "memo.txt" }))).toBeUndefined();
  expect(readFileSync(join(files, "sales", "memo.txt"), "utf8")).toBe("Only for sales.");
  writeFileSync(join(files, "operator.txt"), "Only for the operator.");
  mkdirSync(join(files, "legal"), { recursive: true });
  writeFileSync(join(files, "legal", "own.txt"), "Legal's own.");
  const upload = async (path) => failureOf(await callDrive(legal, "upload_from_path", { path }));
  for (const path of ["memo.txt", "../sales/memo.txt", join(files, "sales", "memo.txt"), join(files, "operator.txt")]) {
    expect(await upload(path), path).toBeDefined();
  }
  expect(drive.requests.filter(({ operation }) => operation.startsWith("upload"))).toEqual([]);
  expect(await upload("own.txt")).toBeUndefined();
});

test.each(REVISIONS)("cancelling ends the caller's call and not another's with the same id (%s)", async (revision) => {
  const since = new Date().toISOString();
  const [sales, legal] = await Promise.all(["sales", "legal"].map((user) => clientOf(user, { revision })));
  drive.inject({ delayMs: 600_000 });
  drive.inject({ delayMs: 1000 });
  const cancel = new AbortController();
  const cancelled = callDrive(sales, "list_files", {}, { signal: cancel.signal });
  await eventually(() => expect(drive.requests).toHaveLength(1));
  const finished = callDrive(legal, "list_files", {});
  await eventually(() => expect(drive.requests).toHaveLength(2));
  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  expect(failureOf(await finished)).toBeUndefined();
  await eventually(async () => {
    const last = JSON.parse((await run("audit", "--user", "sales", "--json", "--last", "1")).stdout);
    expect([last.time >= since, last.failure?.code]).toEqual([true, "cancelled"]);
  });
});

test.skipIf(process.platform === "win32")("SIGTERM lets a running call finish, then the process ends", async () => {
  const stopping = await startHostProcess(auth.flags, env);
  const client = await httpClient(stopping.url, keys.sales, { revision: OLD });
  drive.inject({ delayMs: 500 });
  const call = callDrive(client, "list_files", {});
  await eventually(() => expect(drive.requests).toHaveLength(1));
  const exitCode = stopping.stop("SIGTERM");
  expect(failureOf(await call)).toBeUndefined();
  expect(await exitCode).toBe(0);
});

test("a port in use is reported by name", async () => {
  const { code, stderr } = await run("mcp", "--port", new URL(host.url).port);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Choose another --port")]);
});
