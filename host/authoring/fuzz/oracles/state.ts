import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Case } from "../case.ts";
import type { Observation } from "../observation.ts";
import type { Rig } from "../rig.ts";

/** Checks that a used instance does what a new one does. A tool that varies by itself, as with time, passes. */
export async function carriedState(rig: Rig, fuzzCase: Case): Promise<string | undefined> {
  // Once could be luck, for a tool with few outcomes.
  for (let trial = 0; trial < 8; trial++) {
    const before = await rig.run(fuzzCase, randomUUID());
    const used = await rig.run(fuzzCase);
    if (isAlike(before, used) || !isAlike(before, await rig.run(fuzzCase, randomUUID()))) return undefined;
  }
  return "A used instance of the guest behaves differently from a new one.";
}

function isAlike(a: Observation, b: Observation): boolean {
  return isDeepStrictEqual([a.guest?.response, a.sent], [b.guest?.response, b.sent]);
}
