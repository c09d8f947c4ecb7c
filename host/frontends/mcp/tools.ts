// Toolcell's tools, calls and results in MCP's shapes.
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/server";
import type { Result, Tool } from "../../core/call/host.ts";
import { isJsonObject } from "../../core/common/json.ts";
import { propertiesOf } from "../../core/schema/shape.ts";
import { forgive } from "../functions/forgive.ts";
import { imageMembers, splitImages, without } from "../functions/images.ts";
import type { Toolset } from "../functions/toolset.ts";

/** The keywords at the root of an output schema that cannot refuse a failure. */
const PLAIN_KEYWORDS: ReadonlySet<string> = new Set(
  "type title description $comment examples default properties additionalProperties $defs definitions".split(" "),
);

export function listTools(toolset: Toolset): McpTool[] {
  return toolset.entries.map(({ tool, definition }) => ({
    name: definition.name,
    description: definition.description,
    inputSchema: { ...definition.parameters, type: "object" },
    outputSchema: outputSchemaOf(tool),
    annotations: {
      readOnlyHint: tool.readOnly,
      // Effects do not tell adding from overwriting, so every write is flagged.
      destructiveHint: !tool.readOnly,
      idempotentHint: tool.readOnly,
      openWorldHint: tool.effects.includes("network"),
    },
  }));
}

/** Makes a call's `arguments` an object before the SDK checks it. Some clients send null, or the model's JSON text. */
export function forgiveCall(message: unknown): void {
  if (!isJsonObject(message) || message.method !== "tools/call" || !isJsonObject(message.params)) return;
  const { params } = message;
  if (!isJsonObject(params.arguments)) params.arguments = forgive(params.arguments || {}, { type: "object" });
}

export function toolResult(result: Result, tool: Tool): CallToolResult {
  if (!result.ok) return { isError: true, content: [{ type: "text", text: JSON.stringify({ error: result.error }) }] };
  const { output, images } = splitImages(result.output, tool.outputSchema);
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
