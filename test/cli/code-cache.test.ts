import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CLI, temporaryFolder } from "../support/cli.ts";

/** Notes whether V8 took the bytecode that the last script was given. */
const SPY = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    globalThis.cached = this.cachedDataRejected === false;
  }
};`;

/** The real executable, beside a bundle that prints a word. */
function install() {
  const folder = temporaryFolder();
  cpSync(CLI, join(folder, "bin.cjs"));
  mkdirSync(join(folder, "call"));
  writeFileSync(join(folder, "spy.cjs"), SPY);
  const write = (word: string) => writeFileSync(join(folder, "call", "call.cjs"), `console.log("${word}", cached)`);
  write("old");
  const run = (...flags: string[]) =>
    execFileSync(process.execPath, [...flags, "-r", "./spy.cjs", "bin.cjs", "call"], { cwd: folder, encoding: "utf8" });
  return { write, run, cache: join(folder, "call", "code-cache") };
}

it("makes the bytecode once, and lets only its owner change it", () => {
  const { run, cache } = install();
  expect(run()).toBe("old true\n");
  const [name, ...others] = readdirSync(cache);
  const made = statSync(join(cache, name));
  expect(run()).toBe("old true\n");
  expect(others).toEqual([]);
  expect(statSync(join(cache, name)).mtimeMs).toBe(made.mtimeMs);
  if (process.platform !== "win32") expect((made.mode | statSync(cache).mode) & 0o022).toBe(0);
});

it("never runs the bytecode of another bundle of the same length", () => {
  const { write, run } = install();
  run();
  write("new");
  expect(run()).toBe("new true\n");
});

it("keeps other bytecode for a V8 that is set up otherwise", () => {
  const { run, cache } = install();
  run();
  expect(run("--no-opt")).toBe("old true\n");
  expect(readdirSync(cache)).toHaveLength(2);
});

it("runs from source if the bytecode is cut short", () => {
  const { run, cache } = install();
  run();
  truncateSync(join(cache, readdirSync(cache)[0]), 10);
  expect(run()).toBe("old false\n");
});

it("runs from source if it cannot write beside the bundle", () => {
  const { run, cache } = install();
  writeFileSync(cache, "");
  expect(run()).toBe("old false\n");
});
