// Fills in an action's declared inverse, from the call, the facts before it, and the replies as the host saw them.
import { isJsonObject, type JsonObject } from "../common/json.ts";
import type { UndoStep } from "../model/review.ts";
import type { Resolver } from "../resources/resolver.ts";
import { UNKNOWN } from "../resources/selector.ts";

/** Undefined if the call cannot be undone. `replies` are by route, and the last write's is also `reply`. */
export async function stepsOf(resolver: Resolver, replies: JsonObject): Promise<UndoStep[] | undefined> {
  const { tool, package: owner } = resolver.call;
  if (!tool.undo) return undefined;
  const filling = tool.undo.map(async (declared): Promise<(UndoStep | undefined)[]> => {
    if (!(await resolver.applies(declared.when, replies))) return [];
    const [values, expect, done] = await Promise.all([
      resolver.fill(declared.arguments, replies),
      resolver.fill(declared.expect, replies),
      resolver.fill(declared.done, replies),
    ]);
    const args = Object.fromEntries(Object.entries(values).map(([name, [value = null]]) => [name, value]));
    if (!declared.action || Object.values(args).some((value) => value === null || isJsonObject(value)))
      return [undefined];
    return [
      { tool: `${owner.definition.id}.${declared.action}`, args, expect, done, removes: declared.removes ?? false },
    ];
  });
  const steps = (await Promise.all(filling)).flat();
  return steps.every((step) => step !== undefined) ? steps : undefined;
}

/** For a call that has not run. It also makes the resolver hold every fact that the steps will need. */
export async function canBeUndone(resolver: Resolver): Promise<boolean> {
  const replies = Object.fromEntries(
    ["reply", ...Object.keys(resolver.call.tool.routes ?? {})].map((name) => [name, UNKNOWN]),
  );
  return (await stepsOf(resolver, replies)) !== undefined;
}
