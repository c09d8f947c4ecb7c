import type { Host, InvokeOptions } from "../../core/call/host.ts";
import type { Reply } from "./plan.ts";
import { type FunctionDefinition, Toolset, type ToolsetOptions, unknownTool, unknownToolMessage } from "./toolset.ts";

export interface FunctionTools {
  /** Names and schemas within what OpenAI, Anthropic and Gemini accept. */
  readonly definitions: readonly FunctionDefinition[];
  /** Runs a model's call. `args` is an object or JSON text. A failed call never throws. */
  call(name: string, args?: unknown, options?: Omit<InvokeOptions, "origin">): Promise<Reply>;
}

/**
 * A host's tools, for a model's function calling, with `toolcell_batch`, `toolcell_history` and `toolcell_undo`.
 *
 * ```ts
 * const tools = functionTools(host);
 * const result = await tools.call(toolCall.name, toolCall.arguments);
 * ```
 */
export function functionTools(host: Host, options: ToolsetOptions = {}): FunctionTools {
  const toolset = new Toolset(host, options);
  return {
    definitions: [...toolset.entries, ...toolset.own].map((entry) => entry.definition),
    async call(name: string, args?: unknown, given?: InvokeOptions): Promise<Reply> {
      const asModel = { ...given, origin: "loop_run" } as const;
      const plan = await toolset.plan(name, args, asModel);
      if (!plan) return unknownTool(unknownToolMessage(name));
      if ("reply" in plan) return plan.reply;
      if ("undo" in plan) return plan.report(await host.undo(plan.undo, asModel));
      const [only, ...others] = plan.calls;
      // A host that has both approvers asks `approve` about a call that comes alone.
      if (only && others.length === 0) return plan.report([await host.invoke(only.id, only.params as object, asModel)]);
      return plan.report(await host.invokeAll(plan.calls, asModel));
    },
  };
}
