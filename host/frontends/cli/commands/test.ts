import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { buildPackage } from "../../../authoring/build/build.ts";
import { sourceFiles } from "../../../authoring/build/project.ts";
import { findDependency } from "../../../authoring/build/toolchain.ts";
import { runUnitTests } from "../../../authoring/build/unit-tests.ts";
import { TEST_PACKAGE_VARIABLE } from "../../../authoring/harness.ts";
import { SetupError } from "../../../core/common/failure.ts";
import { printable } from "../../../core/common/text.ts";

export default function define(command: Command): void {
  command
    .description("Make a debug build, then run the project's *.unit.ts files, and its *.test.ts files with vitest.")
    .argument("[project]", "the project's folder", ".")
    .action(test);
}

async function test(project: string): Promise<void> {
  const folder = resolve(project, ".cache", "debug");
  await buildPackage(project, folder, { debug: true });
  const results = await runUnitTests(project);
  for (const { file, name, failure } of results) {
    console.log(printable(failure === undefined ? `ok    ${file} ${name}` : `FAIL  ${file} ${name}: ${failure}`));
  }
  const hasVitestFiles = sourceFiles(project, /\.test\.[cm]?[jt]s$/).length > 0;
  if (results.length === 0 && !hasVitestFiles) throw new SetupError("There is no *.unit.ts or *.test.ts file to run.");
  const passed = (!hasVitestFiles || runVitest(project, folder)) && results.every((it) => it.failure === undefined);
  if (!passed) throw new SetupError("Some tests failed.");
}

function runVitest(project: string, built: string): boolean {
  checkInstalled(project);
  const vitest = join(findDependency(project, "vitest"), "vitest.mjs");
  const env = { ...process.env, [TEST_PACKAGE_VARIABLE]: built };
  return spawnSync(process.execPath, [vitest, "run"], { cwd: project, env, stdio: "inherit" }).status === 0;
}

/** A checkout lends the project its compiler and vitest, but cannot make the tests' imports resolve. */
function checkInstalled(project: string): void {
  try {
    createRequire(resolve(project, "package.json")).resolve("toolcell/package.json");
  } catch {
    throw new SetupError(`The tests need toolcell as a dependency. In ${resolve(project)}, run: npm install`);
  }
}
