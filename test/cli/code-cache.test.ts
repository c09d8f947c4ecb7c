import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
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

it.each([
  ["empty", () => ""],
  ["cut short", (bytes) => bytes.subarray(0, -10)],
  ["damaged within", (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("old", "bad"), "latin1")],
])("makes the bytecode anew if it is %s", (_, damage) => {
  const { run, cache } = install();
  run();
  const file = join(cache, readdirSync(cache)[0]);
  writeFileSync(file, damage(readFileSync(file)));
  expect(run()).toBe("old true\n");
});

it("removes old files whenever it adds one", () => {
  const { write, run, cache } = install();
  run();
  const [old] = readdirSync(cache);
  utimesSync(join(cache, old), 0, 0);
  write("new");
  run();
  expect(readdirSync(cache)).toEqual([expect.not.stringMatching(old)]);
});

it("is not hindered by the draft of a killed run that had the same process id", () => {
  const { run, cache } = install();
  run();
  const file = join(cache, readdirSync(cache)[0]);
  const killed = join(cache, "..", "killed.cjs");
  writeFileSync(
    killed,
    `require("fs").renameSync(${JSON.stringify(file)}, ${JSON.stringify(file)} + "." + process.pid + ".tmp")`,
  );
  expect(run("-r", killed)).toBe("old true\n");
});

it("runs from source if it cannot write beside the bundle", () => {
  const { run, cache } = install();
  writeFileSync(cache, "");
  expect(run()).toBe("old false\n");
});
