import type { Command } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../core/common/json.ts";
import { printable, printableJson, printableLines } from "../../../core/common/text.ts";
import type { ToolDefinition } from "../../../core/model/definition.ts";
import { propertiesOf } from "../../../core/schema/shape.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { bundledOwner } from "../../../node/packages/bundled.ts";
import { loadPackages } from "../../../node/packages/load.ts";
import { addPackageOption, type HostFlags } from "../options.ts";

export default function define(command: Command): void {
  addPackageOption(command)
    .description("Show a tool's parameters, output, requests and examples.")
    .argument("<capability>", "a tool's id, as `toolcell list` shows it")
    .option("--json", "print its whole definition, with schemas and routes")
    .action(describe);
}

async function describe(id: string, flags: HostFlags & { json?: boolean }): Promise<void> {
  const packages = await loadPackages(flags.package ?? bundledOwner(id), defaultHome());
  const tool = packages.flatMap(({ definition }) => definition.tools).find((candidate) => candidate.id === id);
  if (!tool) throw new SetupError(`There is no tool "${id}". Run toolcell list to see them.`);
  console.log(flags.json ? printableJson(tool) : page(tool));
}

function page(tool: ToolDefinition): string {
  const sections: Record<string, readonly string[]> = {
    Parameters: members(tool.inputSchema),
    Output: members(tool.outputSchema ?? {}),
    Effects: [[...tool.effects, ...(tool.sensitive ? ["sensitive"] : [])].join(", ") || "none"],
    Requests: [...new Set(Object.values(tool.routes ?? {}).map(({ method, url }) => `${method} ${url}`))],
    Examples: tool.examples.flatMap((example) => [example.prompt, `  ${JSON.stringify(example.arguments)}`]),
  };
  const blocks = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [title, ...lines.map((line) => `  ${printable(line)}`)].join("\n"));
  return [`${tool.id}\n${printableLines(tool.description)}`, ...blocks].join("\n\n");
}

function members(object: JsonObject): string[] {
  const rows = Object.entries(propertiesOf(object)).map(([name, given]) => {
    const schema = isJsonObject(given) ? given : {};
    const optional = Array.isArray(object.required) && object.required.includes(name) ? "" : "?";
    const fallback = schema.default === undefined ? "" : ` = ${JSON.stringify(schema.default)}`;
    return { head: `${name}${optional}: ${typeOf(schema)}${fallback}`, description: schema.description ?? "" };
  });
  return rows.map(({ head, description }) => `${head.padEnd(30)}  ${description}`.trimEnd());
}

function typeOf(schema: Json | undefined): string {
  if (!isJsonObject(schema)) return "any";
  if (Array.isArray(schema.enum)) return schema.enum.join(" | ");
  return schema.type === "array" ? `${typeOf(schema.items)}[]` : String(schema.type ?? "any");
}
