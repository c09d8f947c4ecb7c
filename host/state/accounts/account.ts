// A stored account. It carries all that a refresh needs, so no package can later choose where its secrets go.
import type { Package } from "../../core/model/definition.ts";
import { commandLine } from "../../core/model/shell.ts";
import type { SiteLogin } from "../../core/model/site.ts";
import { type Change, type Collection, hasStrings, type Store } from "../store/store.ts";
import type { OAuthRecipe } from "./recipe.ts";

export const DEFAULT_ACCOUNT = "default";

export interface AccountId {
  readonly user: string;
  readonly vendor: string;
  readonly name: string;
}

/** A package that may use an account. */
export interface Acceptance {
  readonly package: string;
  /** Absent for a bundled package, which is accepted in any version. */
  readonly digest?: string | undefined;
  /** As they were when it was accepted. They bind only a package that has a digest. */
  readonly audiences: readonly string[];
}

export interface OAuthClient {
  readonly id: string;
  readonly secret?: string | undefined;
  /** The one loopback address that the vendor will return to, if it does not allow any port. */
  readonly redirectUri?: string | undefined;
}

export interface ServiceKey {
  readonly email: string;
  readonly privateKey: string;
  readonly keyId?: string | undefined;
  /** The person to act for. */
  readonly subject?: string | undefined;
}

/** An account's OAuth tokens. Times are in milliseconds since 1970. */
export interface Tokens {
  readonly access: string;
  readonly refresh?: string | undefined;
  readonly obtainedAt: number;
  readonly expiresAt?: number | undefined;
  /** The scopes that were both asked for and granted. */
  readonly scopes: readonly string[];
}

interface AccountBase extends AccountId, SiteLogin {
  /** A random id for this login. It keeps a running call from using the tokens of a later login. */
  readonly login: string;
  /** Marks the user's first account with this vendor, which calls use if none is called `default`. */
  readonly first?: boolean;
  /** Who the vendor says this is. */
  readonly identity?: string | undefined;
  readonly accepted: readonly Acceptance[];
  /** The `--endpoint`s of the login. The account works only with the same ones. */
  readonly endpoints: Readonly<Record<string, string>>;
}

export interface KeyAccount extends AccountBase {
  readonly kind: "api_key";
  /** By credential handle. */
  readonly keys: Readonly<Record<string, string>>;
}

/** How an account gets its tokens. */
export type TokenSource = Pick<AccountBase, "endpoints"> & { readonly recipe: OAuthRecipe } & (
    | { readonly kind: "oauth"; readonly client: OAuthClient }
    | { readonly kind: "service_account"; readonly key: ServiceKey }
  );

export type TokenAccount = AccountBase &
  TokenSource & {
    readonly tokens: Tokens;
    readonly readOnly: boolean;
    /** The vendor refused the last refresh. */
    readonly refused?: boolean | undefined;
  };

export type Account = KeyAccount | TokenAccount;

/** The stored accounts. One record holds a user's accounts with one vendor, so a call needs one read. */
export const ACCOUNTS: Collection<readonly Account[]> = {
  name: "accounts",
  version: 1,
  secret: true,
  isValid: (value) =>
    Array.isArray(value) &&
    value.every((account) => hasStrings(account, "user", "vendor", "name") && Array.isArray(account.accepted)),
};

/** The key of a record in `ACCOUNTS`. It is unique, since a vendor's name holds no space. */
export function accountsKey({ user, vendor }: Pick<AccountId, "user" | "vendor">): string {
  return `${user} ${vendor}`;
}

/**
 * Picks the account that a call uses: the named one, else `default`, else the first that was signed in. After a logout
 * there may be none, rather than another person's.
 */
export function chooseAccount(accounts: readonly Account[], name: string | undefined): Account | undefined {
  const wanted = name?.trim().toLowerCase() ?? DEFAULT_ACCOUNT;
  const named = accounts.find((account) => account.name === wanted);
  return named ?? (name === undefined ? accounts.find((account) => account.first) : undefined);
}

/** Every user's accounts. */
export async function listAccounts(store: Store): Promise<Account[]> {
  return [...(await store.list(ACCOUNTS)).values()].flat();
}

/** Like `Store.update`, for one account. */
export function updateAccount(
  store: Store,
  id: AccountId,
  change: (current: Account | undefined, hasOthers: boolean) => ReturnType<Change<Account>>,
): Promise<void> {
  return store.update(ACCOUNTS, accountsKey(id), async (accounts) => {
    const current = accounts?.find((account) => account.name === id.name);
    const others = accounts?.filter((account) => account !== current) ?? [];
    const next = await change(current, others.length > 0);
    if (next === current) return accounts;
    const changed = next ? [...others, next] : others;
    return changed.length > 0 ? changed : undefined;
  });
}

/** The command that signs this account in, in backticks. It names `owner`, unless that is bundled. */
export function loginCommand({ user, vendor, name }: AccountId, flags: string = "", owner?: Package): string {
  const named = owner?.trust === "bundled" ? undefined : (owner?.source ?? owner?.definition.id);
  const options = { package: named, account: name === DEFAULT_ACCOUNT ? undefined : name, user };
  return `\`${commandLine(`login ${vendor}${flags}`, options)}\``;
}

/** The flags that sign an account in again as the same kind, and with no more access. */
export function loginFlagsOf(account: Account): string {
  if (account.kind === "api_key") return "";
  return `${account.kind === "oauth" ? "" : " --service-account FILE"}${account.readOnly ? " --read-only" : ""}`;
}

export function describeAccount({ vendor, name }: AccountId): string {
  return `The ${vendor} account "${name}"`;
}
