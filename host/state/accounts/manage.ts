// Saves and forgets accounts, with their grants, their history and an audit record.
import { recordChange } from "../audit/audit.ts";
import { removeGrants } from "../grants/grants.ts";
import { forgetChanges } from "../history/history.ts";
import type { Store } from "../store/store.ts";
import { type Account, updateAccount } from "./account.ts";

/** Replaces any account of the same name. Its grants and history carry over only if the vendor says that it is the same person. */
export async function saveAccount(store: Store, account: Account): Promise<void> {
  await updateAccount(store, account, async (old, hasOthers) => {
    if (old && (old.identity === undefined || old.identity !== account.identity)) await removeDependents(store, old);
    return { ...account, first: old?.first ?? !hasOthers };
  });
  await recordChange(store, { event: "login", user: account.user, vendor: account.vendor, account: account.name });
}

export async function forgetAccount(store: Store, account: Account): Promise<void> {
  await updateAccount(store, account, () => undefined);
  await removeDependents(store, account);
  await recordChange(store, { event: "logout", user: account.user, vendor: account.vendor, account: account.name });
}

async function removeDependents(store: Store, { user, name, accepted }: Account): Promise<void> {
  const packages = accepted.map((acceptance) => acceptance.package);
  await removeGrants(
    store,
    (grant) => grant.user === user && grant.account === name && packages.includes(grant.package),
  );
  await forgetChanges(
    store,
    user,
    (change) => change.account === name && packages.some((id) => change.tool.startsWith(`${id}.`)),
  );
}
