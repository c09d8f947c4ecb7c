// Which packages may use a stored account. Only login and install change that.
import type { CredentialNeed, Package, PackageDefinition } from "../../core/model/definition.ts";
import type { Store } from "../store/store.ts";
import { type Acceptance, type Account, listAccounts, updateAccount } from "./account.ts";

export function needsOf(definition: PackageDefinition, vendor: string): CredentialNeed[] {
  return definition.tools.flatMap((tool) => tool.credentials).filter((need) => need.vendor === vendor);
}

export function acceptanceOf({ definition, trust }: Pick<Package, "definition" | "trust">, vendor: string): Acceptance {
  const audiences = [...new Set(needsOf(definition, vendor).map((need) => need.audience))];
  return { package: definition.id, digest: trust === "bundled" ? undefined : definition.digest, audiences };
}

/** A bundled package is Toolcell's own, so it is accepted in any version and for whatever audiences that has. */
export function accepts(account: Account, { definition, trust }: Package, audience: string): boolean {
  return account.accepted.some(
    (accepted) =>
      accepted.package === definition.id &&
      (accepted.digest === undefined
        ? trust === "bundled"
        : accepted.digest === definition.digest && accepted.audiences.includes(audience)),
  );
}

/** The stored accounts, of every user, that `acceptPackage` would open to this package. */
export async function accountsWantedBy(store: Store, definition: PackageDefinition): Promise<Account[]> {
  return (await listAccounts(store)).filter((account) => needsOf(definition, account.vendor).length > 0);
}

/** Lets this version of a package, and no earlier one, use the stored accounts of its vendors. */
export async function acceptPackage(store: Store, definition: PackageDefinition): Promise<void> {
  await replaceAcceptances(store, definition.id, (vendor) =>
    [acceptanceOf({ definition, trust: "installed" }, vendor)].filter(({ audiences }) => audiences.length > 0),
  );
}

export async function withdrawPackage(store: Store, id: string): Promise<void> {
  await replaceAcceptances(store, id, () => []);
}

async function replaceAcceptances(store: Store, id: string, added: (vendor: string) => Acceptance[]): Promise<void> {
  const isOld = (accepted: Acceptance): boolean => accepted.package === id && accepted.digest !== undefined;
  for (const listed of await listAccounts(store)) {
    const fresh = added(listed.vendor);
    if (fresh.length === 0 && !listed.accepted.some(isOld)) continue;
    await updateAccount(
      store,
      listed,
      (account) => account && { ...account, accepted: [...account.accepted.filter((old) => !isOld(old)), ...fresh] },
    );
  }
}
