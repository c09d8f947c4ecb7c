import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { openStore } from "../../host/state/store/node/open.ts";
import { Waiting } from "../../host/state/waiting/waiting.ts";
import { send } from "../mcp/support.ts";
import { CLI, cleanEnvironment, temporaryFolder, toolcell } from "../support/cli.ts";
import { toolOf } from "../support/puppet.ts";

/** A prepared call, as far as the waiting store reads one. */
export function callOf(
  args,
  { user = "local", account = "default", tool = "puppet.run", digest = "d", links = undefined } = {},
) {
  return {
    package: { definition: { digest } },
    tool: toolOf({ id: tool }),
    args,
    links,
    origin: "loop_run",
    user,
    account,
  };
}

export function previewOf(text, more = {}) {
  return { text, exposes: false, undoable: true, ...more };
}

/** Posts these calls as one request. */
export function post(waiting, calls, text = "Do it") {
  const each = calls.map((call) => ({ call, preview: previewOf(text), shown: { readers: ["anyone"] } }));
  return waiting.post(each, previewOf(text));
}

export async function answer(waiting, id, approved, user = "local") {
  const request = await waiting.find(user, id);
  return request !== undefined && waiting.answer(user, request, approved, "terminal");
}

/** What `take` gives for these calls: true, false or undefined. */
export async function take(waiting, ...calls) {
  return (await waiting.take(calls)).map((each) => each?.approved);
}

/** A state folder, and the store and waiting requests in it, as another process would see them. */
export async function openHome(env = {}) {
  const home = temporaryFolder();
  const store = await openStore({ home, store: env.TOOLCELL_STORE, env });
  onTestFinished(() => store.close());
  return { home, store, waiting: new Waiting(store), env: { TOOLCELL_HOME: home, ...env } };
}

/** `toolcell review`, until the test ends. */
export async function startReview(env, args = []) {
  const child = spawn(process.execPath, [CLI, "review", ...args], { env: cleanEnvironment(env) });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    return (await exited)[0];
  };
  onTestFinished(stop);
  const [link] = await once(createInterface(child.stdout), "line");
  return { link, stop };
}

/** A sign-in link for a server at `url`. */
export async function linkFor(user, url, env) {
  return (await toolcell(["review", "--user", user, "--url", url], { env })).stdout.trim();
}

/** One request, as the page sends it. */
export function ask(url, token, name, input = {}, headers = {}) {
  const { origin } = new URL(url);
  return send(`${origin}/review/${name}`, {
    headers: { origin, authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    body: JSON.stringify(input),
  });
}

/** Spends a link, and gives the session's token. */
export async function signIn(link) {
  return (await ask(link, new URL(link).hash.slice(1), "signIn")).json;
}

/** A program for `TOOLCELL_BROWSER` that only notes the links it is given. */
export function fakeBrowser(exitCode = 0) {
  const program = join(temporaryFolder(), "browser");
  writeFileSync(`${program}.log`, "");
  writeFileSync(program, `#!/bin/sh\necho "$1" >> "$0.log"\nexit ${exitCode}\n`, { mode: 0o755 });
  return { program, links: () => readFileSync(`${program}.log`, "utf8").split("\n").filter(Boolean) };
}
