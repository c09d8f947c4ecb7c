import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { printable } from "../../core/common/text.ts";
import type { Package } from "../../core/model/definition.ts";
import { shellWord } from "../../core/model/shell.ts";
import { defaultHome } from "../../node/home/folder.ts";
import { loadPackage } from "../../node/packages/load.ts";
import { spellCommands } from "../../node/spell-commands.ts";
import { helperFile } from "./helper-file.ts";
import { needsAccount, offeredTools } from "./offered-tools.ts";
import type { OfferedTool } from "./protocol.ts";

/** Writes a plugin and helper files for each package into `out`, and says what it wrote and what it left out. */
export async function exportPlugins(names: readonly string[], out: string): Promise<void> {
  for (const name of new Set(names)) await exportPackage(await loadPackage(name, defaultHome()), name, out);
}

async function exportPackage(source: Package, name: string, out: string): Promise<void> {
  const tools = offeredTools(source);
  const { id, tools: declared } = source.definition;
  const leftOut = declared.filter((tool) => !tools.some((offered) => offered.id === tool.id));
  const withAccount = leftOut.filter(needsAccount).map((tool) => tool.id);
  const unfit = leftOut.filter((tool) => !needsAccount(tool)).map((tool) => tool.id);
  if (tools.length === 0 && withAccount.length === 0) {
    throw new SetupError(`No tool of "${id}" can be offered to a model with the services that an editor has.`);
  }
  if (tools.length > 0) await writeFiles(source, tools, out);
  else say(`No plugin was written for "${id}".`);
  if (unfit.length > 0)
    say(`Left out, as they are not for a model or need a service that no editor has: ${unfit.join(", ")}`);
  if (withAccount.length === 0) return;
  say(`Left out, as they need a credential and none is ever written into an export: ${withAccount.join(", ")}`);
  say("They reach ONLYOFFICE through MCP, in its desktop app (9.2 or later). For the settings, run:");
  say(
    spellCommands(`  toolcell export mcp onlyoffice --package ${shellWord(name) ?? "PACKAGE"}`, {
      home: defaultHome(),
    }),
  );
}

async function writeFiles(source: Package, tools: readonly OfferedTool[], out: string): Promise<void> {
  const { id } = source.definition;
  const { pluginFile } = await import("./plugin-file.ts");
  const plugin = join(out, `${id}.plugin`);
  const helpers = join(out, "helpers");
  const zip = await pluginFile(source, tools).catch((error: unknown) => {
    throw new SetupError(`The package "${id}" cannot run in an editor: ${messageOf(error)}`);
  });
  write(plugin, zip);
  say(`Wrote ${plugin}, with:`);
  for (const tool of tools) {
    const { name } = tool.declaration;
    for (const editor of tool.editors) write(join(helpers, editor, `${name}.js`), helperFile(id, tool));
    say(`  ${name} (${tool.editors.join(", ")})`);
  }
  say("In the desktop app, install it under Plugins, Plugin Manager, and turn it on under Background plugins.");
  say(`If it says that it does not fit your AI plugin, add the files in ${helpers} to that plugin's .dev/helpers.`);
}

function write(path: string, content: string | Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  } catch (error) {
    throw new SetupError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

function say(line: string): void {
  console.log(printable(line));
}
