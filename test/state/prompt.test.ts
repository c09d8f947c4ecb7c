import { PassThrough } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import type { ApprovalRequest } from "../../host/core/gate/approval.ts";
import { askLine, askOnTerminal, confirm } from "../../host/frontends/cli/prompt.ts";

/** Types `keys` once a question is on screen. */
function terminal(keys: string | string[], isTTY = true) {
  const [stdin, stderr] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY }));
  vi.spyOn(process, "stdin", "get").mockReturnValue(stdin as never);
  vi.spyOn(process, "stderr", "get").mockReturnValue(stderr as never);
  const screen = { text: "" };
  const answers = [keys].flat();
  stderr!.on("data", (chunk) => {
    screen.text += chunk;
    if (/[?:] $/.test(String(chunk))) setImmediate(() => stdin!.write(answers.shift() ?? ""));
  });
  return screen;
}

const request = (traits: Partial<ApprovalRequest> = {}) =>
  ({
    tool: "acme.run",
    description: "",
    effects: [],
    arguments: { id: "a" },
    origin: "loop_run",
    user: "local",
    canRemember: true,
    preview: async () => PREVIEW,
    ...traits,
  }) as ApprovalRequest;

const PREVIEW = { text: 'Rename "a" to "b"', exposes: false, undoable: true };
const ask = (traits: Partial<ApprovalRequest> = {}, preview = PREVIEW) => askOnTerminal([request(traits)], preview);

afterEach(() => vi.restoreAllMocks());

test.each([
  ["o\r", true],
  [" Yes \r", true],
  ["a\r", "always"],
  ["n\r", false],
  ["\r", false],
  ["abort\r", false],
  ["\u0003", false],
  ["\u0004", false],
])("the keys %j answer %s", async (keys, answer) => {
  const screen = terminal(keys);
  expect(await ask()).toBe(answer);
  expect(screen.text).toMatch(/^Rename "a" to "b"\n.*\[a\]lways/s);
});

test("the whole arguments are one key away, and the question is then put again", async () => {
  const screen = terminal(["d\r", "o\r"]);
  expect(await ask({ arguments: { id: "\u001b[2J" } })).toBe(true);
  expect(screen.text).toMatch(/Rename.*acme\.run \{\n {2}"id": "\\u001b\[2J"\n\}\n\nRename/s);
});

test("the details of a batch hold each call's own preview, with the diff that the summary leaves out", async () => {
  const screen = terminal(["d\r", "n\r"]);
  const requests = ["one", "two"].map((word) => request({ preview: async () => ({ ...PREVIEW, text: `+ ${word}` }) }));
  await askOnTerminal(requests, PREVIEW);
  expect(screen.text).toMatch(/1\. \+ one\nacme\.run .*2\. \+ two\nacme\.run /s);
});

test("a long preview cannot push its first line or a warning out of sight", async () => {
  const screen = terminal("n\r");
  await ask({}, { ...PREVIEW, text: `Replace "a"\n! Most of it goes.${"\n- line".repeat(100)}` });
  expect(screen.text.slice(-250)).toContain('Replace "a"\n! Most of it goes.');
});

test.each([
  ["a batch", [request(), request()], PREVIEW],
  ["a call that exposes", [request()], { ...PREVIEW, exposes: true }],
])("always is not taken for %s", async (_, requests, preview) => {
  terminal("a\r");
  expect(await askOnTerminal(requests, preview)).toBe(false);
});

test("always is neither offered nor taken for a tool that must be asked each time", async () => {
  const screen = terminal("a\r");
  expect(await ask({ canRemember: false })).toBe(false);
  expect(screen.text).not.toContain("lways");
});

test("piped input is never consent", async () => {
  terminal("y\r", false);
  expect([await ask(), await confirm("Sure?")]).toEqual(["unasked", false]);
});

test("cancelling the call withdraws the question", async () => {
  terminal("");
  expect(await ask({ signal: AbortSignal.timeout(20) })).toBe(false);
});

test("a secret is not echoed", async () => {
  const screen = terminal("hunter2\r");
  expect(await askLine("Key: ", { hidden: true })).toBe("hunter2");
  expect(screen.text.trim()).toBe("Key:");
});
