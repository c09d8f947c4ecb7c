import type { Host, Tool } from "../../core/call/host.ts";
import type { Json } from "../../core/common/json.ts";
import { truncate } from "../../core/common/text.ts";
import type { ToolDefinition } from "../../core/model/definition.ts";
import { forgive } from "./forgive.ts";
import { portableNames } from "./names.ts";
import { type PortableSchema, portableSchema } from "./schema.ts";

/** A tool as model APIs want it declared. */
export interface FunctionDefinition {
  readonly name: string;
  readonly description: string;
  readonly parameters: PortableSchema;
}

type Described = Pick<ToolDefinition, "description" | "prompt" | "inputSchema">;

export interface ToolsetOptions {
  /** Leaves out, and refuses, every tool that changes something. */
  readonly readOnly?: boolean | undefined;
}

/** The longest description that every model API accepts. */
const MAX_DESCRIPTION_LENGTH = 1024;

/** The tools that a model is offered, under the names that it uses. It can call no other. */
export class Toolset {
  readonly entries: readonly { readonly tool: Tool; readonly definition: FunctionDefinition }[];
  readonly #byName = new Map<string, Tool>();

  constructor(host: Host, { readOnly }: ToolsetOptions) {
    const tools = host.tools();
    const names = portableNames(tools.map((tool) => tool.id));
    this.entries = tools
      .map((tool, index) => ({ tool, definition: functionDefinition(tool, names[index] as string) }))
      .filter(({ tool }) => tool.readOnly || !readOnly);
    // Failure messages name tools by capability id, so models send those too.
    for (const { tool, definition } of this.entries) this.#byName.set(definition.name, tool).set(tool.id, tool);
  }

  find(name: string): Tool | undefined {
    return this.#byName.get(name);
  }
}

export function unknownToolMessage(name: string): string {
  return `There is no tool named ${JSON.stringify(name.slice(0, 128))}. Use one of the tools that you were offered.`;
}

/** Turns a model's arguments into parameters for `invoke`, forgiving the usual slips. */
export function paramsFor(tool: Tool, args: unknown): object | string {
  return forgive((args ?? "") === "" ? {} : (args as Json), tool.inputSchema) as object | string;
}

export function functionDefinition(tool: Described, name: string): FunctionDefinition {
  return { name, description: describe(tool), parameters: portableSchema(tool.inputSchema) };
}

/** The description plus the opening advice of the tool's prompt document, which a model would not see otherwise. */
function describe({ description, prompt = "" }: Described): string {
  const [opening = ""] = prompt.split(/^## /m);
  const advice = opening
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .filter((paragraph) => !description.includes(paragraph) && !/^(# |The host selects )/.test(paragraph));
  return truncate([description, ...advice].join("\n\n"), MAX_DESCRIPTION_LENGTH);
}
