import type { Limits } from "../../core/common/limits.ts";
import type { Policy, ToolPolicy } from "../../core/model/state.ts";
import { isWildcard, matchesPattern } from "./pattern.ts";

/** `policy.toml`, as `schemas/policy.v1.json` describes it. */
export interface PolicyFile {
  readonly allow_yes?: boolean;
  readonly private_sites?: readonly string[];
  readonly limits?: LimitsTable;
  /** By capability id or pattern. */
  readonly tools?: Readonly<Record<string, ToolTable>>;
}

/** The members of `Limits`, in snake case. */
type LimitsTable = Readonly<Record<string, number>>;

interface ToolTable {
  readonly disabled?: boolean;
  readonly origins?: ToolPolicy["origins"];
  readonly limits?: LimitsTable;
}

const UNCHANGED: ToolPolicy = { disabled: false, origins: {}, limits: {} };

export function createPolicy(file: PolicyFile = {}): Policy {
  // Later tables win, so the most specific comes last.
  const tables = Object.entries(file.tools ?? {}).sort(([a], [b]) => specificity(a) - specificity(b));
  const byTool = new Map<string, ToolPolicy>();
  return {
    limits: toLimits(file.limits),
    allowYes: file.allow_yes ?? true,
    privateSites: file.private_sites,
    forTool(id) {
      let policy = byTool.get(id);
      if (!policy) {
        policy = tables.filter(([pattern]) => matchesPattern(pattern, id)).reduce(apply, UNCHANGED);
        byTool.set(id, policy);
      }
      return policy;
    },
  };
}

function specificity(pattern: string): number {
  return isWildcard(pattern) ? pattern.replaceAll("*", "").length : Number.MAX_SAFE_INTEGER;
}

function apply(policy: ToolPolicy, [, table]: [string, ToolTable]): ToolPolicy {
  return {
    disabled: table.disabled ?? policy.disabled,
    origins: { ...policy.origins, ...table.origins },
    limits: { ...policy.limits, ...toLimits(table.limits) },
  };
}

function toLimits(table: LimitsTable = {}): Partial<Limits> {
  const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [camelCase(name), value]));
}
