import type { Command } from "commander";
import { createProject } from "../../../authoring/build/scaffold.ts";
import { MAX_UNCHOSEN } from "../../../authoring/generate/choose.ts";
import { type Generated, type GenerateOptions, generateProject } from "../../../authoring/generate/generate.ts";
import { SetupError } from "../../../core/common/failure.ts";
import { printable } from "../../../core/common/text.ts";
import { shellWord } from "../../../core/model/shell.ts";
import { collect } from "../values.ts";

export default function define(command: Command): void {
  command
    .description("Start a project: one sample action with its tests, or an action for each operation of an API.")
    .argument("<name>", "the new folder; its last part becomes the package's id")
    .option("--from <spec>", "an OpenAPI 3 file (JSON or YAML), or a Google discovery document")
    .option("--include <pattern>", "only operations with this tag, path or name; * is anything (repeatable)", collect)
    .option("--server <url>", "where the API is, if not where the description says")
    .action(create);
}

function create(folder: string, { from, include, server }: Partial<GenerateOptions>): void {
  if (from !== undefined) {
    console.log(report(folder, generateProject(folder, { from, include, server })));
    return;
  }
  if (include || server) throw new SetupError("--include and --server go with --from.");
  createProject(folder);
  console.log(`Made ${folder}. ${nextSteps(folder, ["test", "build"])}`);
}

function report(folder: string, { id, actions, vendor, leftOut, notes }: Generated): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [[title, ...lines.map(printable)].join("\n  ")] : [];
  const tooMany = `A model chooses well among about ${MAX_UNCHOSEN} tools. Narrow --include, or delete files from actions/.`;
  return [
    `Made ${folder}, with ${actions.length} ${actions.length === 1 ? "action" : "actions"}.`,
    ...section(`Left out (${leftOut.length}):`, leftOut),
    ...section("Check:", actions.length > MAX_UNCHOSEN ? [tooMany, ...notes] : notes),
    nextSteps(folder, ["build", "install .", ...(vendor ? [`login ${vendor} --package ${id}`] : [])]),
  ].join("\n\n");
}

function nextSteps(folder: string, commands: readonly string[]): string {
  const steps = [`cd ${shellWord(folder) ?? folder}`, "npm install", ...commands.map((it) => `npx toolcell ${it}`)];
  return `Next:\n\n  ${steps.join("\n  ")}`;
}
