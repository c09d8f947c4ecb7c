// Two promises: what a release stored opens whole, and a program that follows its docs keeps working.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { extract } from "tar";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { findKey } from "../../host/frontends/mcp/keys.ts";
import { createHost } from "../../host/index.ts";
import { type DriveSimulator, startDriveSimulator } from "../../host/simulator/index.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import { KEY } from "../state/fixtures.ts";
import { cleanEnvironment, temporaryFolder, toolcell } from "../support/cli.ts";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const ISSUE = { number: 7, title: "Login fails", state: "open", html_url: "https://github.com/example/app/issues/7" };
const NEW_ISSUE = { owner: "example", repo: "app", title: ISSUE.title };
const file_id = "notes";

/** Arguments for each Drive tool that needed a grant. */
const WRITES = {
  add_comment: { file_id, content: "Is this firm?" },
  copy_file: { file_id, name: "May" },
  create_folder: { name: "Invoices" },
  create_shortcut: { file_id, parent_id: "projects" },
  delete_file: { file_id: "scratch" },
  remove_permission: { file_id, permission_id: "anyoneWithLink" },
  replace_content: { file_id, content: "Book room 4." },
  reply_to_comment: { file_id, comment_id: "AAAB", content: "Done." },
  restore_file: { file_id },
  restore_revision: { file_id, revision_id: "0Bxy" },
  save_file: { file_id, path: "notes.md" },
  share_file: { file_id, email: "editor@example.com" },
  share_publicly: { file_id, domain: "example.com" },
  trash_file: { file_id: "contract" },
  update_file: { file_id, starred: true },
  update_permission: { file_id, permission_id: "042", role: "reader" },
  upload_file: { name: "notes.txt", content: "Book the room." },
  upload_from_path: { path: "notes.md" },
};

let drive: DriveSimulator;
let folder: string;
let facts: { key: string; endpoints: Record<string, string> };
let sentToGitHub: { authorization: string }[];

const run = (...args: string[]) => toolcell(args, { env: { TOOLCELL_HOME: join(folder, "home") }, cwd: folder });

/** Stands in for GitHub, and for the servers that the stored accounts were signed in to. */
async function transport({ method, url, headers, body }) {
  const { hostname, pathname, search } = new URL(url);
  const json = (value: object) => ({
    status: 200,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(value),
  });
  if (pathname === "/token") return json({ token_type: "Bearer", access_token: drive.token, expires_in: 3600 });
  if (hostname === "api.github.com") {
    sentToGitHub.push(headers);
    return json({
      ...ISSUE,
      labels: [],
      assignees: [],
      comments: 0,
      created_at: "2026-01-01",
      updated_at: "2026-01-01",
    });
  }
  const target = `${drive.endpoints["https://www.googleapis.com"]}${pathname}${search}`;
  const reply = await fetch(target, { method, headers, body, duplex: "half", redirect: "manual" });
  return { status: reply.status, headers: reply.headers, body: new Uint8Array(await reply.arrayBuffer()) };
}

async function open(options: object) {
  const host = await createHost({ endpoints: facts.endpoints, transport, files: [temporaryFolder()], ...options });
  onTestFinished(() => host.close());
  return host;
}

beforeEach(async () => {
  // Long after the stored access tokens expired, so that the stored refresh tokens are put to use.
  vi.useFakeTimers({ now: Date.UTC(2040, 0), toFake: ["Date"], shouldAdvanceTime: true });
  drive = await startDriveSimulator();
  folder = temporaryFolder();
  await extract({ file: join(CHECKOUT, "test/released/26614f4.tar.gz"), cwd: folder });
  facts = JSON.parse(readFileSync(join(folder, "facts.json"), "utf8"));
  sentToGitHub = [];
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  return drive.close();
});

test("status shows every stored account and grant, none of them void", async () => {
  const { stdout, stderr } = await run("status", "--json");
  const { vendors, grants, disabled } = JSON.parse(stdout);
  expect(vendors.map(({ vendor, inUse }) => `${vendor} ${inUse?.name}`).sort()).toEqual([
    "github default",
    "google default",
  ]);
  const granted = [...Object.keys(WRITES), "download_file"].map((action) => `google-drive.${action}`);
  const holding = grants.filter(({ outdated }) => !outdated).map(({ tool }) => tool);
  expect(holding.sort()).toEqual(["github-issues.create_issue", ...granted].sort());
  expect([disabled, stderr]).toEqual([["google-drive.list_shared_drives"], ""]);
});

test("the stored grants let every Drive write run, with the stored account", async () => {
  const host = await open({ home: join(folder, "home") });
  for (const [action, args] of Object.entries(WRITES)) {
    const decisions: string[] = [];
    const onEvent = (event) => event.type === "decision" && decisions.push(event.decision);
    await host.invoke(`google-drive.${action}`, args, { onEvent });
    expect(decisions, action).toEqual(["granted"]);
  }
  const contract = await host.invoke("google-drive.get_file", { file_id: "contract" }, { origin: "automation" });
  expect(contract).toMatchObject({ output: { file: { trashed: true } } });
});

test("another user's key, account and narrow grant hold, and can be revoked", async () => {
  const home = join(folder, "home");
  const [host, store] = [await open({ home }), await openStore({ home })];
  const star = (id: string) => host.invoke("google-drive.update_file", { file_id: id, starred: true }, { user: "ops" });
  const refused = { error: { code: "approval_required" } };
  expect([await star("notes"), await star("budget")]).toMatchObject([{ ok: true }, refused]);
  expect(await findKey(store, facts.key)).toMatchObject({ user: "ops" });
  await Promise.all([run("revoke", "*", "--user", "ops"), run("key", "revoke", "ops")]);
  expect([await star("notes"), await findKey(store, facts.key)]).toMatchObject([refused, undefined]);
});

test("an encrypted account opens with its key", async () => {
  vi.stubEnv("TOOLCELL_SECRET_KEY", KEY);
  const host = await open({ home: join(folder, "encrypted") });
  expect(await host.invoke("google-drive.get_file", { file_id })).toMatchObject({ ok: true });
});

test("the installed package runs under its grant and account, and the audit goes on after its old lines", async () => {
  const before = readFileSync(join(folder, "home/audit/00000001.jsonl"), "utf8");
  const host = await open({ home: join(folder, "home") });
  expect(await host.invoke("github-issues.create_issue", NEW_ISSUE)).toMatchObject({
    output: { issue: { number: 7 } },
  });
  expect(sentToGitHub).toMatchObject([{ authorization: "Bearer released-github-token" }]);
  const { stdout } = await run("audit", "--all-users", "--last", "all", "--json");
  expect(stdout.slice(0, before.length)).toBe(before);
  expect(JSON.parse(stdout.slice(before.length))).toMatchObject({ tool: "github-issues.create_issue" });
});

test.each(["package", "rebuilt"])("the built package runs, and so does its source: %s", async (name) => {
  if (name === "rebuilt") expect(await run("build", "project", "--out", name)).toMatchObject({ code: 0 });
  const host = await open({
    packages: [join(folder, name)],
    credentials: { github: "github-token" },
    approve: () => true,
  });
  expect(await host.invoke("github-issues.create_issue", NEW_ISSUE)).toMatchObject({
    output: { issue: { number: 7 } },
  });
});

test("the example programs run", async () => {
  const programs = join(folder, "programs");
  mkdirSync(join(programs, "node_modules"));
  symlinkSync(CHECKOUT, join(programs, "node_modules/toolcell"), "junction");
  writeFileSync(join(programs, "package.json"), '{ "type": "module" }');
  const main = `
    import "./library.ts";
    import { createHost } from "toolcell";
    import { startDriveSimulator } from "toolcell/testing";
    import { runAgent } from "./tool-loop.ts";
    const drive = await startDriveSimulator();
    const host = await createHost({ credentials: { google: drive.token }, endpoints: drive.endpoints });
    const tool_calls = [{ id: "1", function: { name: "google-drive_get_file", arguments: '{"file_id":"budget"}' } }];
    const model = async ({ messages }) => (messages.length > 1 ? messages.at(-1) : { role: "assistant", tool_calls });
    console.log(await runAgent(host, model, "Find the budget."));
    await Promise.all([host.close(), drive.close()]);`;
  writeFileSync(join(programs, "main.ts"), main);
  const options = { cwd: CHECKOUT, env: cleanEnvironment() };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--import", "tsx", join(programs, "main.ts")],
    options,
  );
  expect(stdout).toMatch(/Old draft.txt.*trashed: true.*"name":"Budget"/s);
});
