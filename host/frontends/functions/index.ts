import type { Host, InvokeOptions, Result } from "../../core/call/host.ts";
import { Catalog, type CatalogOptions, type FunctionDefinition, paramsFor, unknownToolMessage } from "./catalog.ts";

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
export function functionTools(host: Host, options: CatalogOptions = {}): FunctionTools {
  const catalog = new Catalog(host, options);
  return {
    definitions: catalog.entries.map((entry) => entry.definition),
    async call(name: string, args?: unknown, invokeOptions?: InvokeOptions): Promise<Result> {
      const tool = catalog.find(name);
      if (tool) return host.invoke(tool.id, paramsFor(tool, args), { ...invokeOptions, origin: "loop_run" });
      return { ok: false, error: { kind: "input", code: "unknown_capability", message: unknownToolMessage(name) } };
    },
  };
}
