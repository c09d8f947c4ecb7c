import { PassThrough } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import type { ApprovalRequest } from "../../host/core/gate/approval.ts";
import { askLine, askOnTerminal, confirm } from "../../host/frontends/cli/prompt.ts";

/** Types `keys` once a question is on screen. */
function terminal(keys: string, isTTY = true) {
  const [stdin, stderr] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY }));
  vi.spyOn(process, "stdin", "get").mockReturnValue(stdin as never);
  vi.spyOn(process, "stderr", "get").mockReturnValue(stderr as never);
  const screen = { text: "" };
  stderr!.on("data", (chunk) => (screen.text += chunk)).once("data", () => setImmediate(() => stdin!.write(keys)));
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
    ...traits,
  }) as ApprovalRequest;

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
  expect(await askOnTerminal(request())).toBe(answer);
  expect(screen.text).toMatch(/Allow acme\.run\?.*"id": "a".*\[a\]lways/s);
});

test("always is neither offered nor taken for a tool that must be asked each time", async () => {
  const screen = terminal("a\r");
  expect(await askOnTerminal(request({ canRemember: false }))).toBe(false);
  expect(screen.text).not.toContain("lways");
});

test("piped input is never consent", async () => {
  terminal("y\r", false);
  expect([await askOnTerminal(request()), await confirm("Sure?")]).toEqual(["unasked", false]);
});

test("cancelling the call withdraws the question", async () => {
  terminal("");
  expect(await askOnTerminal(request({ signal: AbortSignal.timeout(20) }))).toBe(false);
});

test("a secret is not echoed", async () => {
  const screen = terminal("hunter2\r");
  expect(await askLine("Key: ", { hidden: true })).toBe("hunter2");
  expect(screen.text.trim()).toBe("Key:");
});
