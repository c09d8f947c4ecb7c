// Standing grants. Each is for one tool: a pattern is expanded when it is granted, so it never covers a later tool.

import { canonicalJson, type Json, type JsonObject, member } from "../../core/common/json.ts";
import type { Call } from "../../core/model/call.ts";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";
import type { GrantScope, Grants } from "../../core/model/state.ts";
import { recordChange } from "../audit/audit.ts";
import { type Collection, hasStrings, type Store } from "../store/store.ts";
import { pinHolds, pinOf } from "./pin.ts";

/** What narrows a grant. A term that is absent sets no limit. */
export interface GrantTerms extends GrantScope {
  readonly account?: string | undefined;
  /** Milliseconds since 1970. */
  readonly expiresAt?: number | undefined;
}

export interface Grant extends GrantTerms {
  readonly user: string;
  readonly package: string;
  readonly tool: string;
  /** What the person agreed to, from `pinOf`. */
  readonly pin: string;
}

/** By user and tool. */
const GRANTS: Collection<readonly Grant[]> = {
  name: "grants",
  version: 1,
  isValid: (value) => Array.isArray(value) && value.every((grant) => hasStrings(grant, "user", "tool", "pin")),
};

export function createGrants(store: Store): Grants {
  return {
    async covers(call, accepts = async ({ within }) => !within) {
      const grants = await store.read(GRANTS, keyOf(call.user, call.tool.id));
      for (const grant of grants ?? []) if (covers(grant, call) && (await accepts(grant))) return true;
      return false;
    },
    remember: (call) =>
      addGrant(store, call.user, call.package, call.tool, { account: call.account, within: call.within?.at(-1) }),
  };
}

/** Stores a grant. It replaces one for the same account, arguments and folders, so that granting again can also shorten it. */
export async function addGrant(
  store: Store,
  user: string,
  owner: Package,
  tool: ToolDefinition,
  terms: GrantTerms,
): Promise<void> {
  const grant: Grant = { user, package: owner.definition.id, tool: tool.id, ...terms, pin: pinOf(owner, tool) };
  const isReplaced = (old: Grant): boolean =>
    pinHolds(old.pin, owner, tool) &&
    old.account === grant.account &&
    String(old.within?.toSorted()) === String(grant.within?.toSorted()) &&
    sameJson(old.arguments ?? {}, grant.arguments ?? {});
  await store.update(GRANTS, keyOf(user, tool.id), (grants = []) => [
    ...grants.filter((old) => isLive(old) && !isReplaced(old)),
    grant,
  ]);
  await recordChange(store, { event: "grant", user, tool: tool.id, account: terms.account });
}

/** Every user's grants that have not expired. */
export async function listGrants(store: Store): Promise<Grant[]> {
  return [...(await store.list(GRANTS)).values()].flat().filter(isLive);
}

/** Revokes every grant that `matches`, and returns those of them that had not expired. */
export async function removeGrants(store: Store, matches: (grant: Grant) => boolean): Promise<Grant[]> {
  const removed: Grant[] = [];
  for (const [key, listed] of await store.list(GRANTS)) {
    if (!listed.some(matches)) continue;
    let gone: Grant[] = [];
    await store.update(GRANTS, key, (grants = []) => {
      gone = grants.filter((grant) => matches(grant) && isLive(grant));
      const kept = grants.filter((grant) => !matches(grant));
      return kept.length > 0 ? kept : undefined;
    });
    for (const { user, tool, account } of gone) await recordChange(store, { event: "revoke", user, tool, account });
    removed.push(...gone);
  }
  return removed;
}

export function sameJson(a: Json, b: Json): boolean {
  return typeof a === "object" && typeof b === "object" ? canonicalJson(a) === canonicalJson(b) : a === b;
}

function hasArguments(args: JsonObject, wanted: JsonObject = {}): boolean {
  return Object.entries(wanted).every(([name, value]) => sameJson(member(args, name) ?? null, value));
}

function covers(grant: Grant, call: Call): boolean {
  return (
    isLive(grant) &&
    pinHolds(grant.pin, call.package, call.tool) &&
    (grant.account === undefined || grant.account === call.account) &&
    hasArguments(call.args, grant.arguments)
  );
}

function isLive(grant: Grant): boolean {
  return grant.expiresAt === undefined || grant.expiresAt > Date.now();
}

/** The key of a user's grants for a tool. A capability id holds no space, so no two pairs give one key. */
function keyOf(user: string, tool: string): string {
  return `${user} ${tool}`;
}
