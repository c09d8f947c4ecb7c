import type { Host, InvokeOptions, Result } from "../../core/call/host.ts";

import { type Image, splitImages } from "./images.ts";
import { type FunctionDefinition, paramsFor, Toolset, type ToolsetOptions, unknownToolMessage } from "./toolset.ts";

/** Pictures are apart from `output`, so that they do not reach a model as text. */
type FunctionResult = Result & { readonly images?: readonly Image[] };

export interface FunctionTools {
  /** Names and schemas within what OpenAI, Anthropic and Gemini accept. */
  readonly definitions: readonly FunctionDefinition[];
  /** Runs a model's call. `args` is an object or JSON text. A failed call never throws. */
  call(name: string, args?: unknown, options?: Omit<InvokeOptions, "origin">): Promise<FunctionResult>;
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
    async call(name: string, args?: unknown, invokeOptions?: InvokeOptions): Promise<FunctionResult> {
      const tool = toolset.find(name);
      if (!tool)
        return { ok: false, error: { kind: "input", code: "unknown_capability", message: unknownToolMessage(name) } };
      const result = await host.invoke(tool.id, paramsFor(tool, args), { ...invokeOptions, origin: "loop_run" });
      if (!result.ok) return result;
      const { output, images } = splitImages(result.output, tool.outputSchema);
      return { ...result, output, ...(images.length > 0 && { images }) };
    },
  };
}
