// Toolcell's tools, calls and results in MCP's shapes.
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/server";
import type { Host, Tool } from "../../core/call/host.ts";
import { isJsonObject } from "../../core/common/json.ts";
import { propertiesOf } from "../../core/schema/shape.ts";
import { forgive } from "../functions/forgive.ts";
import { imageMembers, without } from "../functions/images.ts";
import type { Reply } from "../functions/plan.ts";
import { type FunctionDefinition, Toolset, type ToolsetOptions } from "../functions/toolset.ts";

/** The keywords at the root of an output schema that cannot refuse a failure. */
const PLAIN_KEYWORDS: ReadonlySet<string> = new Set(
  "type title description $comment examples default properties additionalProperties $defs definitions".split(" "),
);

interface Offer {
  readonly toolset: Toolset;
  readonly tools: McpTool[];
}

/** What is offered to a caller whose key has these folders. All confined keys get the same tools. */
export function createOffers(host: Host, options: ToolsetOptions): (within: readonly string[] | undefined) => Offer {
  const offers: { free?: Offer; confined?: Offer } = {};
  return (within) => {
    const kind = within ? "confined" : "free";
    if (offers[kind]) return offers[kind];
    const toolset = new Toolset(host, options, host.tools("loop_run", within));
    offers[kind] = { toolset, tools: listTools(toolset) };
    return offers[kind];
  };
}

function listTools({ entries, own }: Toolset): McpTool[] {
  return [
    ...entries.map(({ tool, definition }) => ({
      ...listed(definition, tool.readOnly, tool.effects.includes("network")),
      outputSchema: outputSchemaOf(tool),
    })),
    ...own.map(({ definition, readOnly }) => listed(definition, readOnly, true)),
  ];
}

function listed(
  { name, description, parameters }: FunctionDefinition,
  readOnly: boolean,
  openWorldHint: boolean,
): McpTool {
  // Effects do not tell adding from overwriting, so every write is flagged.
  const annotations = { readOnlyHint: readOnly, destructiveHint: !readOnly, idempotentHint: readOnly, openWorldHint };
  return { name, description, inputSchema: { ...parameters, type: "object" }, annotations };
}

/** Makes a call's `arguments` an object before the SDK checks it. Some clients send null, or the model's JSON text. */
export function forgiveCall(message: unknown): void {
  if (!isJsonObject(message) || message.method !== "tools/call" || !isJsonObject(message.params)) return;
  const { params } = message;
  if (!isJsonObject(params.arguments)) params.arguments = forgive(params.arguments || {}, { type: "object" });
}

export function toolResult(result: Reply): CallToolResult {
  if (!result.ok) return { isError: true, content: [{ type: "text", text: JSON.stringify({ error: result.error }) }] };
  const { output, images = [] } = result;
  // Structured content must be an object. Without any, Gemini CLI puts the parsed text there, and refuses a list.
  const structuredContent = isJsonObject(output) ? output : { result: output };
  return {
    content: [
      { type: "text", text: JSON.stringify(output) },
      ...images.map((image) => ({ type: "image" as const, ...image })),
    ],
    structuredContent,
  };
}

/**
 * The tool's output schema, widened so that a failure fits it too. Gemini CLI checks a failure's JSON text against
 * it, and on a mismatch tells the model only that. A schema that cannot be widened in place is not offered.
 */
function outputSchemaOf({ outputSchema }: Tool): McpTool["outputSchema"] {
  if (outputSchema?.type !== "object") return undefined;
  // Clients compile every output schema in one validator, which may know one dialect and refuse a repeated id.
  const { $schema, $id, required = [], ...schema } = outputSchema;
  const properties = propertiesOf(schema);
  if ("error" in properties || !Object.keys(schema).every((keyword) => PLAIN_KEYWORDS.has(keyword))) return undefined;
  const images = imageMembers(outputSchema);
  return {
    ...schema,
    properties: {
      ...without(properties, images),
      error: { type: "object", description: "Only in a failure: kind, code and message." },
    },
    anyOf: [{ required: (required as string[]).filter((name) => !images.includes(name)) }, { required: ["error"] }],
  };
}
