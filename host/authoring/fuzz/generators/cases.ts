import fc from "fast-check";
import type { Json } from "../../../core/common/json.ts";
import type { ToolDefinition } from "../../../core/model/definition.ts";
import { type Case, choose, type Fault, type FaultKind } from "../case.ts";
import type { Vocabulary } from "../learning/vocabulary.ts";
import { edits, manglings } from "./edits.ts";
import { validParams } from "./schema.ts";
import { anyPick, rarely } from "./values.ts";

/** A case that is known to get somewhere, and the names of the replies that it used. */
export interface Seed {
  readonly fuzzCase: Case;
  readonly answered: readonly string[];
}

/** The large ones are rare because each costs as much as a hundred others. */
const FAULT_WEIGHTS: Readonly<Record<FaultKind, number>> = {
  status: 60,
  cut: 20,
  truncated: 30,
  corrupt: 30,
  not_json: 15,
  redirect: 15,
  echo_secret: 30,
  deep: 4,
  huge: 2,
  past_limit: 1,
};

const faults: fc.Arbitrary<Fault> = fc.record({
  kind: fc.oneof(
    ...Object.entries(FAULT_WEIGHTS).map(([kind, weight]) => ({ weight, arbitrary: fc.constant(kind as FaultKind) })),
  ),
  at: anyPick,
  lasting: fc.boolean(),
  pick: anyPick,
});

/** Generates cases. Each is one of the seeds with some things changed, and shrinks towards that seed. */
export function casesFor(tool: ToolDefinition, vocabulary: Vocabulary): (seeds: readonly Seed[]) => fc.Arbitrary<Case> {
  const edit = edits(vocabulary);
  const plans = fc.record({
    pick: anyPick,
    params: rarely(2, validParams(tool, vocabulary)),
    paramsEdit: rarely(6, edit),
    mangle: rarely(8, manglings),
    replyEdits: rarely(2, fc.array(fc.tuple(anyPick, edit), { minLength: 1, maxLength: 3 })),
    fault: rarely(4, faults),
    declined: rarely(50, fc.constant(true)),
    repeated: rarely(40, fc.constant(true)),
  });
  return (seeds) =>
    plans.map(({ pick, paramsEdit, mangle, replyEdits = [], fault, declined, repeated, ...plan }) => {
      const { fuzzCase: seed, answered } = choose(seeds, pick);
      const valid = plan.params ?? seed.params;
      const params = paramsEdit ? paramsEdit(valid) : valid;
      const replies: Record<string, Json> = { ...seed.replies };
      const names = answered.length > 0 ? answered : Object.keys(replies);
      for (const [which, apply] of names.length > 0 ? replyEdits : []) {
        const name = choose(names, which);
        replies[name] = apply(replies[name] ?? {});
      }
      return {
        tool: tool.id,
        // With raw parameters the host gets ones that it accepts, so that the guest is started.
        ...(mangle ? { params: seed.params, raw: mangle(JSON.stringify(params)) } : { params }),
        replies,
        fault: fault ? { ...fault, at: fault.at % Math.max(answered.length, 1) } : seed.fault,
        declined,
        repeated,
      };
    });
}
