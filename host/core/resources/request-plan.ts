// The plan of one write that is about to be sent, for a tool that has no routes to read a plan from.
import type { Json } from "../common/json.ts";
import type { ResourceDefinition } from "../model/resource-format.ts";
import { isInArea, isUnknown, type RequestView, useOf } from "./operations.ts";
import type { Plan } from "./plan.ts";

export function planOfRequest(definition: ResourceDefinition, request: RequestView): Plan {
  const use = useOf(definition, request);
  if (!use) return { writes: [], ids: [], isOpen: isInArea(definition, request.url), isTied: false };
  const { operation, subject, parents, ids } = use;
  const isText = (value: Json): boolean =>
    typeof value === "string" ? !parents.includes(value) : Object.values(value ?? {}).some(isText);
  const hasText = !!operation.content || (!!operation.creates && subject === undefined) || isText(request.body);
  return { writes: [{ ...use, hasText }], ids, isOpen: ids.some(isUnknown), isTied: true };
}
