// Which tools and grants an operator's pattern and `name=value` pairs stand for.
import { type JsonObject, member } from "../../core/common/json.ts";
import { standingOf, type Treatment } from "../../core/gate/standing.ts";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";
import type { Policy } from "../../core/model/state.ts";
import { isWildcard, matchesPattern } from "../policy/pattern.ts";
import { type Grant, sameJson } from "./grants.ts";
import { argumentsFor } from "./terms.ts";

interface Match {
  readonly owner: Package;
  readonly tool: ToolDefinition;
  /** Undefined if the tool lacks one of the names. */
  readonly args: JsonObject | undefined;
}

interface Prospect extends Match {
  readonly runsUnasked: boolean;
  /** Why it cannot be granted. */
  readonly obstacle: string | undefined;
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

/** What a grant would do for each match. A wildcard passes over the tools that need none. */
export function prospectsOf(matches: readonly Match[], pattern: string, policy: Policy): Prospect[] {
  return matches.flatMap((match) => {
    const { owner, tool, args } = match;
    const treatments = Object.values(standingOf(tool, owner.trust, policy.forTool(tool.id), {}).byOrigin);
    // Whether a tool with services runs unasked depends on the host that runs it.
    const runsUnasked = treatments.includes("run") && Object.keys(tool.services).length === 0;
    const obstacle = args ? obstacleTo(pattern, tool, treatments) : "it has no such argument";
    return runsUnasked && isWildcard(pattern) ? [] : { ...match, runsUnasked, obstacle };
  });
}

function obstacleTo(pattern: string, tool: ToolDefinition, treatments: readonly Treatment[]): string | undefined {
  if (tool.sensitive && isWildcard(pattern)) return "it is sensitive, so grant it by its full name";
  if (treatments.includes("ask_unless_granted") || treatments.includes("run")) return undefined;
  return treatments.includes("ask_always") ? "it must be approved on every call" : "it is disabled";
}

/** Whether the grant could cover some call with these arguments, as this account or as any. */
export function couldCover(grant: Grant, args: JsonObject, account: string | undefined): boolean {
  if (account !== undefined && (grant.account ?? account) !== account) return false;
  return Object.entries(args).every(([name, value]) => sameJson(member(grant.arguments ?? {}, name) ?? value, value));
}
