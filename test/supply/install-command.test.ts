import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it } from "vitest";
import { installedIds } from "../../host/node/packages/installed.ts";
import { updateAccount } from "../../host/state/accounts/account.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import { CLI, cleanEnvironment, temporaryFolder, toolcell } from "../support/cli.ts";
import { API, notes } from "./support.ts";

// One home keeps the prepared component, which takes seconds to make.
const home = temporaryFolder();
const env = { TOOLCELL_HOME: home };
const run = (...args: string[]) => toolcell(args, { env });
const callSignedIn = async () =>
  JSON.parse(
    (await toolcell(["call", "notes.run", "--package", "notes"], { env: { ...env, TOOLCELL_EXAMPLE_TOKEN: "token" } }))
      .stdout,
  );
const call = async () => JSON.parse((await run("call", "notes.run")).stdout);

beforeEach(async () => {
  writeFileSync(join(home, "policy.toml"), "version = 1");
  if (installedIds(home).length > 0) await run("uninstall", "notes");
});

/** Runs as if on a terminal, giving one answer to each question. */
async function answering(answers: string[], ...args: string[]) {
  const terminal = "data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true";
  const child = spawn(process.execPath, ["--import", terminal, CLI, ...args], { env: cleanEnvironment(env) });
  let shown = "";
  child.stdout.on("data", (chunk) => {
    shown += chunk;
  });
  child.stderr.on("data", (chunk) => {
    if (!/\[y\/N\]|Key: /.test(chunk) || answers.length === 0) return;
    child.stdin[answers.length === 1 ? "end" : "write"](`${answers.shift()}\n`);
  });
  const [code] = await once(child, "close");
  return { code, shown };
}

async function storeAccount() {
  const store = await openStore({ home });
  const id = { user: "local", vendor: "example", name: "default" };
  const accepted = [{ package: "earlier", digest: "d", audiences: [API] }];
  await updateAccount(store, id, () => ({
    ...id,
    kind: "api_key",
    login: "1",
    keys: { key: "a-stored-secret-key" },
    accepted,
    endpoints: {},
  }));
  await store.close();
}

it("shows, asks, installs, compares an update and removes", async () => {
  const piped = await toolcell(["install", notes()], { env, input: "y\n" });
  expect(piped).toMatchObject({ code: 1, stdout: expect.stringContaining("read api.example.com/notes (GET)") });
  expect((await answering(["n"], "install", notes())).code).toBe(1);
  expect(installedIds(home)).toEqual([]);

  expect((await answering(["y"], "install", notes())).shown).toContain("toolcell login example --package notes");
  // A read runs unasked only once the person is signed in to its server.
  expect((await call()).error.code).toBe("approval_required");
  expect(await callSignedIn()).toEqual({ ok: true, output: { hello: "world" } });

  const routes = { wipe: { method: "DELETE", url: `${API}/notes/*` } };
  const update = await run("install", notes({ version: "2.0.0", routes }), "--yes");
  expect(update.stdout).toContain("+ delete api.example.com/notes/<anything> (DELETE)");
  expect((await callSignedIn()).error.code).toBe("approval_required");
  expect((await run("inspect", "notes")).stdout).toContain('version "2.0.0"');

  expect((await run("uninstall", "notes")).stdout).toContain("Removed notes");
  expect((await call()).error.code).toBe("unknown_capability");
});

it("refuses a wrong digest, a component that cannot run, and --yes where the policy forbids it", async () => {
  expect((await run("install", notes(), "--yes", "--digest", "0")).stderr).toContain("not the one given");
  expect((await run("install", notes({ component: Buffer.from("junk") }), "--yes")).code).toBe(1);
  writeFileSync(join(home, "policy.toml"), "version = 1\nallow_yes = false");
  expect((await run("install", notes(), "--yes")).stderr).toContain("does not let --yes");
  expect(installedIds(home)).toEqual([]);
});

it("sends a stored account to a new server only when a person says so", async () => {
  await storeAccount();
  const elsewhere = notes({ required: true, host: "elsewhere.example.com" });
  expect((await run("install", elsewhere, "--yes")).stdout).toContain("WHERE IT HAS NEVER BEEN SENT");
  expect((await call()).error.code).toBe("credential_not_accepted");
  await answering(["y", "n"], "install", elsewhere);
  expect((await call()).error.code).toBe("credential_not_accepted");
  await answering(["y", "y"], "install", elsewhere);
  expect((await call()).ok).toBe(true);

  await run("install", notes({ required: true }), "--yes");
  expect((await call()).ok).toBe(true);
});

it("gives a new key to an installed package only if the person names or accepts it", async () => {
  await run("logout", "example");
  await run("install", notes({ required: true }), "--yes");
  const login = (...flags: string[]) => toolcell(["login", "example", ...flags], { env, input: "a-new-secret-key" });
  expect(await login()).toMatchObject({ code: 1, stderr: expect.stringContaining("--package notes") });
  expect((await answering(["n"], "login", "example")).code).toBe(1);
  expect((await call()).error.message).toContain("toolcell login example --package notes`");

  expect((await answering(["y", "a-new-secret-key"], "login", "example")).code).toBe(0);
  expect((await login()).code).toBe(0);
  expect((await call()).ok).toBe(true);
  expect((await login("--user", "ops")).code).toBe(1);
  expect((await login("--user", "ops", "--package", "notes")).code).toBe(0);
});
