// Toolcell's tools and results in MCP's shapes.
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/server";
import type { Result, Tool } from "../../core/call/host.ts";
import { isJsonObject } from "../../core/common/json.ts";
import type { Catalog } from "../functions/catalog.ts";

export function listTools(catalog: Catalog): McpTool[] {
  return catalog.entries.map(({ tool, definition }) => ({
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

export function toolResult(result: Result): CallToolResult {
  if (!result.ok) return { isError: true, content: [{ type: "text", text: JSON.stringify({ error: result.error }) }] };
  const { output } = result;
  const content: CallToolResult["content"] = [{ type: "text", text: JSON.stringify(output) }];
  return isJsonObject(output) ? { content, structuredContent: output } : { content };
}

function outputSchemaOf({ outputSchema }: Tool): McpTool["outputSchema"] {
  if (outputSchema?.type !== "object") return undefined;
  // Clients compile every output schema in one validator, which may know one dialect and refuse a repeated id.
  const { $schema, $id, ...schema } = outputSchema;
  return schema;
}
