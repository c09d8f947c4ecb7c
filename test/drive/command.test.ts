import { spawn } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, cleanEnvironment, toolcell } from "../support/cli.ts";

test("simulate prints a command that works, and logs its request", async () => {
  const child = spawn(process.execPath, [CLI, "simulate", "--port", "0"], { env: cleanEnvironment() });
  onTestFinished(() => void child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (printed += chunk));
  const eventually = (pattern) => vi.waitUntil(() => pattern.exec(printed), { timeout: 60_000 });
  const [, token, command, port] = await eventually(
    /TOOLCELL_GOOGLE_TOKEN=(\S+).*\n +(?:.*\/)?toolcell"? (.*:(\d+))\n/,
  );

  const { stdout } = await toolcell(command.split(" "), { env: { TOOLCELL_GOOGLE_TOKEN: token } });
  expect(JSON.parse(stdout).output.files.map(({ name }) => name)).toContain("Launch plan");
  await eventually(/200 GET \/drive\/v3\/files/);
  expect(await toolcell(["simulate", "--port", port])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--port"),
  });
});

test.each([
  ["--fail-rate", "20"],
  ["--port", "http"],
])("simulate %s %s is wrong usage", async (...option) => {
  expect(await toolcell(["simulate", ...option])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("from 0 to"),
  });
});
