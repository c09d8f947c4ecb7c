// Three `toolcell mcp --http` processes that share nothing but a real Valkey or Redis.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import {
  answering,
  callDrive,
  eventually,
  failureOf,
  httpClient,
  OLD,
  outcomeOf,
  postCall,
  startHostProcess,
  YES,
} from "../mcp/support.ts";
import { signIn, startAuthServer } from "../support/accounts.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { startValkey } from "../support/valkey.ts";

const RATE = 10;
const POLICY = `[tools."google-drive.list_shared_drives".limits]\nrequests_per_minute = ${RATE}\ntimeout_ms = 20000\n`;
const env = { TOOLCELL_SECRET_KEY: "5a".repeat(32) };

let valkey;
let drive;
let auth;
let hosts = [];
let users = 0;
/** New for each test, and signed in. */
let user;
let key;

function startHost() {
  const home = temporaryFolder();
  writeFileSync(join(home, "policy.toml"), POLICY);
  return startHostProcess([...auth.flags, "--store", valkey.url], { ...env, TOOLCELL_HOME: home });
}

async function operator(...args) {
  const { code, stdout, stderr } = await toolcell([...args, "--store", valkey.url], { env });
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

async function addUser() {
  user = `team${++users}`;
  await signIn(auth, env, ["--user", user, "--store", valkey.url]);
  key = await operator("key", "issue", user);
}

const call = (host, action, args = {}, retry = {}) => postCall(host.url, key, `google-drive_${action}`, args, retry);
const writes = () => drive.requests.filter(({ method }) => method !== "GET");

/** The outcomes of making a call `times` times on every host at once. */
async function everywhere(action, args = {}, { times = 1, retry = {} } = {}) {
  const calls = hosts.flatMap((host) => Array.from({ length: times }, () => call(host, action, args, retry)));
  return (await Promise.all(calls)).map(outcomeOf).sort();
}

/** The audit's lines for those of the user's calls to `action` that sent a write. */
const auditOf = async (action) => {
  const lines = await operator("audit", "--user", user, "--tool", `google-drive.${action}`, "--json");
  return lines
    .split("\n")
    .flatMap((line) => (line ? JSON.parse(line) : []))
    .filter(({ requests }) => requests?.some(({ method }) => method !== "GET"));
};

const all = (outcome, count = hosts.length) => Array(count).fill(outcome);

beforeAll(async () => {
  [valkey, drive] = await Promise.all([startValkey(), startDriveSimulator()]);
  auth = await startAuthServer(drive);
  auth.rotate = true;
  hosts = await Promise.all([startHost(), startHost(), startHost()]);
});
beforeEach(async () => {
  await addUser();
  drive.reset();
});
afterAll(() => Promise.all([...hosts.map((host) => host.stop()), valkey?.close(), auth?.close(), drive?.close()]));

test("the rate limit holds across hosts, for each user alone", async () => {
  const outcomes = await everywhere("list_shared_drives", {}, { times: RATE });
  expect(outcomes).toEqual([...all("complete", RATE), ...all("rate_limited", 2 * RATE)]);
  expect(drive.requests).toHaveLength(RATE);
  await addUser();
  expect(await everywhere("list_shared_drives")).toEqual(all("complete"));
});

test("an expired token is refreshed once", async () => {
  const before = auth.refreshes();
  drive.expireToken(auth.issued.at(-1));
  expect(await everywhere("list_files", {}, { times: 10 })).toEqual(all("complete", 30));
  expect(auth.refreshes() - before).toBe(1);
});

test("an approval is spent once", async () => {
  const args = { file_id: "notes" };
  const retry = answering(await call(hosts[0], "trash_file", args));
  const outcomes = await everywhere("trash_file", args, { times: 4, retry });
  expect(outcomes).toEqual(["complete", ...all("invalid_request_state", 11)]);
  expect(writes()).toHaveLength(1);
});

test("an older client can approve although each of its requests reaches another host", async () => {
  let turn = 0;
  const inTurn = (_, init) => fetch(hosts[init.method === "POST" ? turn++ % hosts.length : 0].url, init);
  const client = await httpClient(hosts[0].url, key, { revision: OLD, answer: () => YES, fetch: inTurn });
  expect(failureOf(await callDrive(client, "trash_file", { file_id: "notes" }))).toBeUndefined();
  expect(writes()).toHaveLength(1);
});

test("revoking a grant, an account or a key takes effect everywhere", async () => {
  const rename = { file_id: "notes", name: "renamed.md" };
  await operator("grant", "google-drive.update_file", "--user", user);
  expect(await everywhere("update_file", rename)).toEqual(all("complete"));
  drive.requests.length = 0;

  await operator("revoke", "google-drive.update_file", "--user", user);
  expect(await everywhere("update_file", rename)).toEqual(all("input_required"));
  // Each question has read the file, for its preview.
  expect(writes()).toEqual([]);
  drive.requests.length = 0;
  await operator("logout", "google", "--user", user);
  expect(await everywhere("list_files")).toEqual(all("credential_missing"));
  await operator("key", "revoke", user);
  expect(await everywhere("list_files")).toEqual(all("unauthenticated"));
  expect(drive.requests).toEqual([]);
});

/** Starts an approved write on the first host, and returns while Drive is still working on it. */
async function startSlowWrite() {
  await operator("grant", "google-drive.update_file", "--user", user);
  const args = { name: "Made once" };
  const retry = answering(await call(hosts[0], "create_folder", args));
  drive.inject({ on: "files.create", delayMs: 2000 });
  const reply = call(hosts[0], "create_folder", args, retry).then(outcomeOf, () => "cut");
  await eventually(() => expect(writes()).toHaveLength(1));

  async function expectNothingLostOrRepeated() {
    expect(await everywhere("create_folder", args, { retry })).toEqual(all("invalid_request_state"));
    await eventually(() => expect(drive.files().filter(({ name }) => name === args.name)).toHaveLength(1));
    expect(writes()).toHaveLength(1);
    drive.expireToken(auth.issued.at(-1));
    expect(await everywhere("update_file", { file_id: "notes", starred: true })).toEqual(all("complete"));
  }
  return { reply, expectNothingLostOrRepeated };
}

test("killing a host in mid-call loses no account or grant and repeats no write", async () => {
  const write = await startSlowWrite();
  await hosts[0].stop("SIGKILL");
  expect(await write.reply).toBe("cut");
  hosts[0] = await startHost();
  await write.expectNothingLostOrRepeated();
});

test("nothing is sent while the store is down, and its restart loses nothing and repeats no write", async () => {
  const write = await startSlowWrite();
  await valkey.kill();
  const sent = drive.requests.length;
  expect(await everywhere("update_file", { file_id: "notes", starred: true })).toEqual(all("store_unavailable"));
  expect(await write.reply).toBe("complete");
  expect(drive.requests).toHaveLength(sent);

  await valkey.start();
  await eventually(async () => expect(await everywhere("list_files")).toEqual(all("complete")));
  await write.expectNothingLostOrRepeated();
});

test("a host that is stopped while the store is down has its write on record", async () => {
  const write = await startSlowWrite();
  await valkey.kill();
  await Promise.all([hosts[0].stop("SIGTERM"), write.reply]);
  await valkey.start();
  hosts[0] = await startHost();
  expect(await auditOf("create_folder")).toMatchObject([{ unfinished: true, requests: [{ method: "POST" }] }]);
  await eventually(async () => expect(await everywhere("list_files")).toEqual(all("complete")));
});

test("a store that is paused as a call ends gives its line once", async () => {
  const write = await startSlowWrite();
  await valkey.pauseDuring(() => eventually(() => expect(hosts[0].log()).toContain("The audit log is falling behind")));
  expect(await write.reply).toBe("complete");
  await eventually(async () => expect(await everywhere("list_files")).toEqual(all("complete")));
  const lines = await auditOf("create_folder");
  expect(lines.map(({ unfinished, requests }) => [unfinished, requests.at(-1).status])).toEqual([[undefined, 200]]);
});

test("of the hosts that replace one version of a file at once, one wins", async () => {
  await operator("grant", "google-drive.replace_content", "--user", user);
  const { version } = (await call(hosts[0], "get_file", { file_id: "notes" })).json.result.structuredContent.file;
  drive.inject({ on: /^upload|files.update/, delayMs: 500, times: Infinity });
  const outcomes = await everywhere("replace_content", {
    file_id: "notes",
    content: "Mine",
    expected_version: version,
  });
  expect(outcomes).toEqual(["complete", ...all("version_conflict", 2)]);
  expect(writes()).toHaveLength(1);
});

test("the audit stream has the calls of every host", async () => {
  await everywhere("get_file", { file_id: "notes" });
  const lines = await operator("audit", "--user", user, "--tool", "google-drive.get_file", "--json");
  expect(lines.split("\n")).toHaveLength(hosts.length);
});
