import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { Command } from "commander";
import { afterEach, expect, test, vi } from "vitest";
import defineApprove from "../../host/frontends/cli/commands/approve.ts";
import { toolcell } from "../support/cli.ts";
import { ask, callOf, fakeBrowser, openHome, post, signIn, startReview, take } from "./support.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const [a, b, c] = ["a", "b", "c"].map((name) => callOf({ name }));

/** Runs `approve` on a terminal that types the next of `lines` at each question. Gives the screen. */
async function approveOnTerminal(home, lines) {
  vi.stubEnv("TOOLCELL_HOME", home);
  const [stdin, stderr] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: true }));
  vi.spyOn(process, "stdin", "get").mockReturnValue(stdin);
  vi.spyOn(process, "stderr", "get").mockReturnValue(stderr);
  let screen = "";
  for (const method of ["log", "error"])
    vi.spyOn(console, method).mockImplementation((text) => (screen += `${text}\n`));
  stderr.on("data", (chunk) => {
    screen += chunk;
    if (/ater\? |5-9: /.test(chunk)) setImmediate(() => stdin.write(`${lines.shift()}\r`));
  });
  const command = new Command();
  defineApprove(command);
  await command.parseAsync([], { from: "user" });
  expect(lines).toEqual([]);
  return screen;
}

test("on a terminal each request is asked in turn, and only a clear answer counts", async () => {
  const { home, waiting } = await openHome();
  const ids = [
    await post(waiting, [a], "First"),
    await post(waiting, [b], "Second"),
    await post(waiting, [c], "Third"),
  ];
  const screen = await approveOnTerminal(home, ["d", " Yes ", "n", "yep"]);
  expect(screen).toMatch(/First.*"name": "a".*Approved.*Second.*Denied.*Third/s);
  expect(await take(waiting, a, b, c)).toEqual([true, false, undefined]);
  expect(await waiting.ids("local")).toEqual([ids[2]]);
});

test("on a terminal some calls of a batch can be chosen", async () => {
  const { home, waiting } = await openHome();
  await post(waiting, [a, b, c, callOf({})]);
  const screen = await approveOnTerminal(home, ["c", "1 5", "1, 3-4"]);
  expect(screen).toMatch(/Use numbers from 1 to 4.*Approved 3 of the 4 calls/s);
  expect(await take(waiting, a, b, c)).toEqual([true, false, true]);
});

test("piped input is never consent", async () => {
  const { env, waiting } = await openHome();
  const id = await post(waiting, [a], 'Move "Salaries"\u001b[2J');
  const listed = await toolcell(["approve"], { env, input: "y\n" });
  expect(listed).toMatchObject({ code: 0, stdout: expect.stringContaining('Move "Salaries"\\u001b[2J') });
  expect(listed.stdout).toContain(id);
  const named = await toolcell(["approve", id], { env, input: "y\n" });
  expect(named).toMatchObject({ code: 1, stderr: expect.stringContaining(`approve ${id} --yes`) });
  expect(await take(waiting, a)).toEqual([undefined]);
});

test("--yes approves one request, if the policy allows it, and answers are audited", async () => {
  const { home, env, waiting } = await openHome();
  const [first, second] = [await post(waiting, [a]), await post(waiting, [b])];
  expect((await toolcell(["approve", "--yes"], { env })).stderr).toContain("2 requests wait");
  expect((await toolcell(["approve", ` ${first.toUpperCase()} `, "--yes"], { env })).code).toBe(0);
  expect((await toolcell(["approve", first, "--yes"], { env })).stderr).toContain(`No request ${first} waits`);
  writeFileSync(
    join(home, "policy.toml"),
    'version = 1\nallow_yes = false\n[tools."google-drive.delete_file"]\ndisabled = true',
  );
  const forbidden = await toolcell(["approve", second, "--yes"], { env });
  expect(forbidden).toMatchObject({ code: 1, stderr: expect.stringContaining("does not let --yes") });
  expect((await toolcell(["deny", second], { env })).code).toBe(0);
  expect(await take(waiting, a, b)).toEqual([true, false]);
  expect((await toolcell(["audit"], { env })).stdout).toMatch(/approve +puppet\.run.*\n.*deny +puppet\.run/);
});

test("another user's request is answered with --user", async () => {
  const { env, waiting } = await openHome();
  const call = callOf({}, { user: "ana" });
  const id = await post(waiting, [call]);
  expect((await toolcell(["approve", id, "--yes"], { env })).code).toBe(1);
  expect((await toolcell(["approve", id, "--yes", "--user", "ana"], { env })).code).toBe(0);
  expect(await take(waiting, call)).toEqual([true]);
});

test.skipIf(process.platform === "win32")("review opens its link, and its sessions end with it", async () => {
  const browser = fakeBrowser();
  const { env } = await openHome({ TOOLCELL_BROWSER: browser.program });
  const first = await startReview(env);
  await vi.waitFor(() => expect(browser.links()).toEqual([first.link]), 30_000);
  const token = await signIn(first.link);
  expect((await ask(first.link, token, "waiting")).json.user).toBe("local");
  expect(await first.stop()).toBe(0);
  const second = await startReview(env, ["--no-browser", "--port", new URL(first.link).port]);
  expect((await ask(second.link, token, "waiting")).status).toBe(401);
  expect(browser.links()).toHaveLength(1);
});
