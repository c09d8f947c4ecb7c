// The rules of the gate that do not depend on a call's arguments.

import type { Services } from "../call/service.ts";
import { member } from "../common/json.ts";
import {
  type CallOrigin,
  type Effect,
  isWrite,
  splitRouteUrl,
  type ToolDefinition,
  type Trust,
  writes,
} from "../model/definition.ts";
import type { ToolPolicy } from "../model/state.ts";

export type GateRule = "refuse" | "ask_always" | "ask_unless_granted" | "run";

export interface ToolRules {
  readonly byOrigin: Readonly<Record<CallOrigin, GateRule>>;
  readonly disabled: boolean;
  /** The host can see that the tool only reads. It takes no word for it that a person has not accepted. */
  readonly readOnly: boolean;
}

const ALWAYS_ASKED: readonly Effect[] = ["financial", "modify_approval", "modify_budget"];

/** An origin that the host does not know is refused. */
export function ruleFor({ byOrigin }: ToolRules, origin: CallOrigin): GateRule {
  return member(byOrigin, origin) ?? "refuse";
}

export function rulesOf(tool: ToolDefinition, trust: Trust, policy: ToolPolicy, services: Services): ToolRules {
  const routes = Object.values(tool.routes ?? {});
  const readOnly =
    tool.routes !== undefined &&
    !writes(tool.effects) &&
    !routes.some(isWrite) &&
    // That a POST only reads is its author's word, which a person accepts by installing the package.
    (trust !== "named" || routes.every(({ method }) => method !== "POST")) &&
    !Object.keys(tool.services).some((alias) => member(services, alias)?.writes);
  const runsUnasked =
    trust !== "named" && tool.defaultPermission === "allow" && readOnly && reachesOneVendor(tool, trust);
  const disabled = policy.disabled || tool.defaultPermission === "deny";
  const ruleAt = (origin: CallOrigin): GateRule => {
    const value = policy.origins[origin] ?? tool.origins[origin] ?? "forbidden";
    if (disabled || value === "forbidden") return "refuse";
    if (value === "ask_always" || tool.effects.some((effect) => ALWAYS_ASKED.includes(effect))) return "ask_always";
    return runsUnasked ? "run" : "ask_unless_granted";
  };
  return {
    byOrigin: { loop_run: ruleAt("loop_run"), product: ruleAt("product"), automation: ruleAt("automation") },
    disabled,
    readOnly,
  };
}

/** If not, even a tool that only reads can carry one party's data to another, in a query. */
function reachesOneVendor({ credentials, routes = {}, networkTargets }: ToolDefinition, trust: Trust): boolean {
  const origins = Object.values(routes).map((route) => splitRouteUrl(route.url).origin);
  // Toolcell vouches for its own packages' redirect targets. A stranger's could be reached through an open redirect.
  if (trust !== "bundled")
    origins.push(
      ...networkTargets.map(
        ({ host_pattern, port = 443 }) => `https://${host_pattern}${port === 443 ? "" : `:${port}`}`,
      ),
    );
  const isAudience = (origin: string): boolean => credentials.some((need) => need.audience === origin);
  return new Set(credentials.map((need) => need.vendor)).size <= 1 && origins.every(isAudience);
}
