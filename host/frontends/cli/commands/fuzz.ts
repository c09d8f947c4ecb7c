import { randomInt } from "node:crypto";
import type { Command } from "commander";
import { type Case, decodeCase, encodeCase } from "../../../authoring/fuzz/case.ts";
import { fuzz, replay, type ToolReport } from "../../../authoring/fuzz/fuzz.ts";
import { readCurrentFolder } from "../../../authoring/install/project.ts";
import { printable, printableLines, truncate } from "../../../core/common/text.ts";
import type { Package } from "../../../core/model/definition.ts";
import { shellWord } from "../../../core/model/shell.ts";
import type { Sandbox } from "../../../core/sandbox/sandbox.ts";
import { cacheFolder } from "../../../node/home/cache.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { loadPackage } from "../../../node/packages/load.ts";
import { checkComponent, createNodeSandbox } from "../../../node/sandbox/index.ts";
import { showStatus } from "../events.ts";
import { runnable } from "../options.ts";
import { collect, wholeNumber } from "../values.ts";

interface Flags {
  readonly package?: string;
  readonly cases: number;
  readonly seed?: number;
  readonly tool?: string[];
  readonly replay?: string;
}

const MAX_NUMBER = 2 ** 31 - 1;

export default function define(command: Command): void {
  command
    .description("Call a package's tools with odd parameters and replies, offline. Exits 1 if one misbehaves.")
    .argument("[package]", "a bundled or installed name, a folder or a zip (default: this folder's project)")
    .option("--package <name|path>", "the same as the argument")
    .option("--cases <count>", "for each tool", wholeNumber(1, MAX_NUMBER), 2000)
    .option("--seed <number>", "repeat an earlier run (default: a random one)", wholeNumber(0, MAX_NUMBER))
    .option("--tool <name>", "only this tool (repeatable)", collect)
    .option("--replay <case>", "run one case from a report, and show it")
    .action(run);
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  const spec = given ?? flags.package;
  const fuzzCase = flags.replay === undefined ? undefined : decodeCase(flags.replay);
  const subject = await (spec === undefined ? readCurrentFolder({ debug: true }) : loadPackage(spec, defaultHome()));
  const options = { cacheDir: cacheFolder(defaultHome()) };
  await checkComponent(subject, options);
  const sandbox = createNodeSandbox(options);
  try {
    const problems = await (fuzzCase ? runOne(subject, sandbox, fuzzCase) : runAll(subject, sandbox, flags, spec));
    process.exitCode = problems === 0 ? 0 : 1;
  } finally {
    await sandbox.close();
  }
}

async function runAll(subject: Package, sandbox: Sandbox, flags: Flags, spec: string | undefined): Promise<number> {
  const { cases, seed = randomInt(2 ** 31), tool: tools } = flags;
  const { id } = subject.definition;
  const width = Math.max(...subject.definition.tools.map((tool) => tool.id.length));
  const row = ({ tool, cases, succeeded }: ToolReport): string =>
    `${tool.padEnd(width)}  ${count(cases).padStart(9)} cases  ${count(succeeded).padStart(9)} succeeded`;
  const command = [runnable("toolcell fuzz"), spec && (shellWord(spec) ?? "PACKAGE"), "--replay"]
    .filter(Boolean)
    .join(" ");
  let [total, problems] = [0, 0];
  console.log(`Fuzzing ${id} with --seed ${seed}`);
  for await (const report of fuzz(subject, sandbox, { seed, cases, tools, onProgress: (r) => showStatus(row(r)) })) {
    showStatus("");
    console.log(
      row(report) + (report.unreached.size > 0 ? `  never reached: ${[...report.unreached].join(", ")}` : ""),
    );
    for (const { check, problem, case: found } of report.findings) {
      console.log(`\n  FAILED ${check}: ${printableLines(problem)}\n${describe(found, 300)}`);
      console.log(`  ${command} ${encodeCase(found)}\n`);
    }
    total += report.cases;
    problems += report.findings.length;
  }
  console.log(`${count(total)} cases with --seed ${seed}: ${problems} ${problems === 1 ? "problem" : "problems"}.`);
  return problems;
}

async function runOne(subject: Package, sandbox: Sandbox, fuzzCase: Case): Promise<number> {
  const { observation, findings } = await replay(subject, sandbox, fuzzCase);
  console.log(`${printable(fuzzCase.tool)}\n${describe(fuzzCase, 10_000)}`);
  for (const { method, url, status } of observation.sent)
    console.log(printable(`  ${method} ${url} ${status ?? "cut"}`));
  console.log(printable(truncate(`  result: ${JSON.stringify(observation.result)}`, 10_000)));
  for (const { check, problem } of findings) console.log(`FAILED ${check}: ${printableLines(problem)}`);
  if (findings.length === 0) console.log("This case passes.");
  return findings.length;
}

function describe({ tool, ...parts }: Case, maxLength: number): string {
  return Object.entries(parts)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => printable(truncate(`  ${name}: ${JSON.stringify(value)}`, maxLength)))
    .join("\n");
}

function count(value: number): string {
  return value.toLocaleString("en");
}
