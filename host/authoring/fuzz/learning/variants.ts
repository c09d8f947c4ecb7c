// Changes that may send a tool down another branch, and that are few enough to try them all.
import { isJsonObject, type Json, type JsonObject } from "../../../core/common/json.ts";
import type { ToolDefinition } from "../../../core/model/definition.ts";
import type { Case } from "../case.ts";
import type { Seed } from "../generators/cases.ts";
import { lastPageOf, refusedService, STATUSES } from "../server.ts";
import { placesIn, withValueAt } from "../tree.ts";
import { likelyWords, type Vocabulary } from "./vocabulary.ts";

/** The case with one parameter added or left out. Random cases change many at once, which often conflict. */
export function paramVariants(params: Json, everyParam: JsonObject): Json[] {
  return Object.entries(everyParam).map(([name, value]) => {
    const isGiven = isJsonObject(params) && Object.hasOwn(params, name);
    return withValueAt(params, [name], isGiven ? undefined : value === false || value);
  });
}

/** The case with one of its replies changed, or turned into an error. */
export function replyVariants({ fuzzCase, answered }: Seed, tool: ToolDefinition, vocabulary: Vocabulary): Case[] {
  const { replies } = fuzzCase;
  return [...new Set(answered)].flatMap((name) => {
    const refusals = Object.hasOwn(tool.services, name)
      ? vocabulary.words.map((word) => refusedService(403, word))
      : [];
    const others = [...branchings(replies[name] ?? {}, vocabulary), ...refusals];
    const at = answered.indexOf(name);
    return [
      ...others.map((reply): Case => ({ ...fuzzCase, replies: { ...replies, [name]: reply } })),
      ...STATUSES.map((_, pick): Case => ({ ...fuzzCase, fault: { kind: "status", at, lasting: false, pick } })),
    ];
  });
}

/** Changes that tools often branch on: flags, media types, absent members and empty lists. */
function branchings(reply: Json, vocabulary: Vocabulary): Json[] {
  return placesIn(reply).flatMap(({ path, value }) => {
    const isMediaType = typeof value === "string" && likelyWords(vocabulary, value) === vocabulary.mediaTypes;
    const others = typeof value === "boolean" ? [!value] : isMediaType ? vocabulary.mediaTypes : [];
    const changed = others.map((other) => withValueAt(reply, path, other));
    if (path.length === 1) changed.push(withValueAt(reply, path, undefined));
    if (path.length <= 1 && Array.isArray(value)) changed.push(lastPageOf(withValueAt(reply, path, [])));
    return changed;
  });
}
