import type { Command } from "commander";
import { printable, printableJson, truncate } from "../../../core/common/text.ts";
import { writes } from "../../../core/model/definition.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { loadPackages } from "../../../node/packages/load.ts";
import { addPackageOption, type HostFlags } from "../options.ts";

export default function define(command: Command): void {
  addPackageOption(command)
    .description("List the tools of the default packages, or of those named.")
    .option("--json", "print each tool's whole definition")
    .action(list);
}

async function list(flags: HostFlags & { json?: boolean }): Promise<void> {
  const definitions = (await loadPackages(flags.package, defaultHome())).map(({ definition }) => definition);
  const tools = definitions.flatMap((definition) => definition.tools);
  for (const { id, leftOut } of definitions) for (const note of leftOut) console.error(printable(`${id}: ${note}`));
  if (flags.json) return console.log(printableJson(tools));
  const width = Math.max(...tools.map((tool) => tool.id.length));
  for (const { id, effects, description } of tools) {
    const firstSentence = printable(description.replace(/(?<=\.)\s.*/s, ""));
    const line = `${id.padEnd(width)}  ${writes(effects) ? "write" : "read "}  ${firstSentence}`;
    console.log(truncate(line, process.stdout.columns || Infinity));
  }
}
