import type { Host, InvokeOptions, Result } from "../../core/call/host.ts";
import { type FunctionDefinition, paramsFor, Toolset, type ToolsetOptions, unknownToolMessage } from "./toolset.ts";

export interface FunctionTools {
  /** Names and schemas within what OpenAI, Anthropic and Gemini accept. */
  readonly definitions: readonly FunctionDefinition[];
  /** Runs a model's call. `args` is an object or JSON text. A failed call never throws. */
  call(name: string, args?: unknown, options?: Omit<InvokeOptions, "origin">): Promise<Result>;
}

/**
 * A host's tools, for a model's function calling.
 *
 * ```ts
 * const tools = functionTools(host);
 * const result = await tools.call(toolCall.name, toolCall.arguments);
 * ```
 */
export function functionTools(host: Host, options: ToolsetOptions = {}): FunctionTools {
  const toolset = new Toolset(host, options);
  return {
    definitions: toolset.entries.map((entry) => entry.definition),
    async call(name: string, args?: unknown, invokeOptions?: InvokeOptions): Promise<Result> {
      const tool = toolset.find(name);
      if (tool) return host.invoke(tool.id, paramsFor(tool, args), { ...invokeOptions, origin: "loop_run" });
      return { ok: false, error: { kind: "input", code: "unknown_capability", message: unknownToolMessage(name) } };
    },
  };
}
