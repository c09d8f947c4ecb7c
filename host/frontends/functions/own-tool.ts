// Toolcell's own tools, which are offered beside those of packages. None of them approves or grants.
import type { InvokeOptions } from "../../core/call/host.ts";
import { invalidParameters } from "../../core/call/params.ts";
import { asCallError } from "../../core/common/failure.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/common/json.ts";
import { truncate } from "../../core/common/text.ts";
import { forgive } from "./forgive.ts";
import { failed, type Plan } from "./plan.ts";
import type { FunctionDefinition } from "./schema.ts";

export interface OwnTool {
  readonly definition: FunctionDefinition;
  readonly readOnly: boolean;
  /** `args` has only the definition's members, and none that is null. Throws a `CallError` for a bad value. */
  plan(args: JsonObject, options: InvokeOptions): Plan | Promise<Plan>;
}

export async function planOwnCall(tool: OwnTool, given: unknown, options: InvokeOptions): Promise<Plan> {
  const { name, parameters } = tool.definition;
  const known = Object.keys(parameters.properties ?? {});
  try {
    const args = forgive((given || {}) as Json, { ...parameters, additionalProperties: false } as JsonObject);
    if (!isJsonObject(args)) throw invalidParameters("The parameters must be a JSON object.");
    const members = Object.entries(args).filter(([, value]) => (value ?? "") !== "");
    const [unknown] = members.find(([member]) => !known.includes(member)) ?? [];
    if (unknown === undefined) return await tool.plan(Object.fromEntries(members), options);
    throw invalidParameters(
      `${name} has no parameter ${JSON.stringify(truncate(unknown, 100))}. Use: ${known.join(", ")}.`,
    );
  } catch (error) {
    return { reply: failed(asCallError(error)) };
  }
}
