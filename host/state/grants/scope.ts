// Which tools and grants an operator's pattern and `name=value` pairs stand for.
import { type JsonObject, member } from "../../core/common/json.ts";
import { type GateRule, rulesOf } from "../../core/gate/rules.ts";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";
import type { Policy } from "../../core/model/state.ts";
import { isWildcard, matchesPattern } from "../policy/pattern.ts";
import { type Grant, sameJson } from "./grants.ts";
import { argumentsFor } from "./terms.ts";

interface Match {
  readonly owner: Package;
  readonly tool: ToolDefinition;
  /** The pairs as this tool's arguments. Undefined if it lacks one of their names. */
  readonly args: JsonObject | undefined;
}

interface PlannedGrant extends Match {
  readonly runsUnasked: boolean;
  /** Why it cannot be granted. */
  readonly refusal: string | undefined;
}

export function toolsMatching(packages: readonly Package[], pattern: string, pairs: string[] = []): Promise<Match[]> {
  return Promise.all(
    packages.flatMap((owner) =>
      owner.definition.tools
        .filter((tool) => matchesPattern(pattern, tool.id))
        .map(async (tool) => ({ owner, tool, args: await argumentsFor(tool, pairs) })),
    ),
  );
}

/** Decides, for each match, whether it can be granted. A wildcard leaves out the tools that need no grant. */
export function planGrants(matches: readonly Match[], pattern: string, policy: Policy): PlannedGrant[] {
  return matches.flatMap((match) => {
    const { owner, tool, args } = match;
    const gateRules = Object.values(rulesOf(tool, owner.trust, policy.forTool(tool.id), {}).byOrigin);
    // Whether a tool with services runs unasked depends on the host that runs it.
    const runsUnasked = gateRules.includes("run") && Object.keys(tool.services).length === 0;
    const refusal = args ? whyNotGrantable(pattern, tool, gateRules) : "it has no such argument";
    return runsUnasked && isWildcard(pattern) ? [] : { ...match, runsUnasked, refusal };
  });
}

function whyNotGrantable(pattern: string, tool: ToolDefinition, gateRules: readonly GateRule[]): string | undefined {
  if (tool.sensitive && isWildcard(pattern)) return "it is sensitive, so grant it by its full name";
  if (gateRules.includes("ask_unless_granted") || gateRules.includes("run")) return undefined;
  return gateRules.includes("ask_always") ? "it must be approved on every call" : "it is disabled";
}

/**
 * Whether the grant could cover some call with these arguments, as this account or as any. Folders are compared by id
 * alone, since nothing is looked up here.
 */
export function couldCover(
  grant: Grant,
  args: JsonObject,
  account: string | undefined,
  within?: readonly string[],
): boolean {
  if (within && grant.within && !grant.within.some((folder) => within.includes(folder))) return false;
  if (account !== undefined && (grant.account ?? account) !== account) return false;
  return Object.entries(args).every(([name, value]) => sameJson(member(grant.arguments ?? {}, name) ?? value, value));
}
