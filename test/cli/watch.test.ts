import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, temporaryFolder, toolcell } from "../support/cli.ts";

test("build --watch names a folder that is not there", async () => {
  const { code, stderr } = await toolcell(["build", "missing", "--watch"], { cwd: temporaryFolder() });
  expect(code).toBe(1);
  expect(stderr).toContain("There is no folder missing.");
});

test("build --watch notices a new folder", async () => {
  const project = temporaryFolder();
  const child = spawn(process.execPath, [CLI, "build", project, "--watch"]);
  onTestFinished(() => void child.kill());
  // The folder is no project, so each build ends in one complaint.
  let complaints = 0;
  child.stderr.on("data", () => complaints++);
  await vi.waitFor(() => expect(complaints).toBe(1), 20_000);
  mkdirSync(join(project, "actions"));
  await vi.waitFor(() => expect(complaints).toBe(2), 20_000);
});
