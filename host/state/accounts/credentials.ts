// Finds the credential for a call, and checks that the package, the server and the scopes are allowed.
import { CallError } from "../../core/common/failure.ts";
import { member } from "../../core/common/json.ts";
import { printable, truncate } from "../../core/common/text.ts";
import type { Credential } from "../../core/model/call.ts";
import { needsSite, needsUsername, originWords, type SiteLogin } from "../../core/model/site.ts";
import type { CredentialQuery, Credentials } from "../../core/model/state.ts";
import type { Store } from "../store/store.ts";
import { accepts } from "./acceptance.ts";
import {
  ACCOUNTS,
  type Account,
  accountsKey,
  chooseAccount,
  DEFAULT_ACCOUNT,
  describeAccount,
  loginCommand,
  loginFlagsOf,
  type TokenAccount,
} from "./account.ts";
import { withSiblingAudiences } from "./audiences.ts";
import { type ReadyTokens, readyCredential, tokenVariable } from "./ready.ts";
import { expandScopes } from "./recipe.ts";
import { needsRefresh, type Refresher } from "./refresh.ts";

interface CredentialSources {
  readonly store: Store;
  readonly ready: ReadyTokens;
  /** Whether the installed packages were named for this run, so that ready tokens may go to them too. */
  readonly packagesNamed: boolean;
  readonly refresher: Refresher | undefined;
}

const FOR_ONE_IDENTITY = "The token that the host was given serves only calls that name no account and no user.";
const FOR_NAMED_PACKAGES = "The token that the host was given reaches an installed package only if --package names it.";

/** A ready token wins over a stored account, unless the caller names that account. */
export function createCredentials({ store, ready, packagesNamed, refresher }: CredentialSources): Credentials {
  return {
    async find(query) {
      const { user, need } = query;
      const source = member(ready, need.vendor);
      const mayUseReadyToken = packagesNamed || query.package.trust !== "installed";
      const given = source !== undefined && mayUseReadyToken ? readyCredential(source, query) : undefined;
      if (given) return checkReady(given, query);

      const accounts = (await store.read(ACCOUNTS, accountsKey({ user, vendor: need.vendor }))) ?? [];
      const account = chooseAccount(accounts, query.account);
      if (!account) {
        const whyUnused = mayUseReadyToken ? FOR_ONE_IDENTITY : FOR_NAMED_PACKAGES;
        throw notSignedIn(query, accounts, source === undefined ? undefined : whyUnused);
      }
      checkBinding(account, query);
      if (account.kind !== "api_key") return tokenCredential(account, need.scopes, refresher);
      const key = member(account.keys, need.handle);
      if (key === undefined) throw notSignedIn(query, []);
      const { name, site, username } = account;
      return { account: name, site, username, secret: async () => key, renew: async () => undefined };
    },
  };
}

/** Why a sign-in does not fit a package: it lacks what that asks for, or is for a site and would go elsewhere. */
function misfit({ site, username }: SiteLogin, { need }: CredentialQuery): string | undefined {
  if (needsSite(need) && !site) return "has no site";
  if (!needsSite(need) && site) return `goes only to ${site}, not to ${need.audience}`;
  return needsUsername(need) && !username ? "has no username" : undefined;
}

function checkReady(given: Credential, query: CredentialQuery): Credential {
  const problem = misfit(given, query);
  if (!problem) return given;
  const { vendor } = query.need;
  const places = `${tokenVariable(vendor, "SITE")} and ${tokenVariable(vendor, "USERNAME")}, or { token, site, username }`;
  const message = `The token given for ${vendor} ${problem}. Its site and username are given in ${places}.`;
  throw new CallError("auth_required", "credential_not_accepted", message);
}

function checkBinding(account: Account, query: CredentialQuery): void {
  const { package: owner, need, endpoints } = query;
  const refuse = (reason: string): CallError =>
    new CallError("auth_required", "credential_not_accepted", `${describeAccount(account)} ${reason}.`);
  if (!accepts(account, owner, need.audience)) {
    const bundled = owner.trust === "bundled" ? ` --package ${owner.definition.id}` : "";
    throw refuse(
      `was not accepted for this version of ${owner.definition.id} at ${originWords(need.audience)}. ` +
        `A person can install the package, or run ${loginCommand(account, `${loginFlagsOf(account)}${bundled}`, owner)}`,
    );
  }
  const problem = misfit(account, query);
  if (problem) throw refuse(`${problem}. A person can run ${loginCommand(account, "", owner)}`);
  const origin = account.site ? new URL(account.site).origin : need.audience;
  const bound = member(withSiblingAudiences(account.endpoints, [owner]), origin) ?? origin;
  const target = member(endpoints, origin) ?? origin;
  if (target !== bound) {
    throw refuse(
      `goes only to ${bound}, not to ${target}. Use the --endpoint that it was signed in with, if any, ` +
        `or give a token in ${tokenVariable(need.vendor)}`,
    );
  }
}

function tokenCredential(found: TokenAccount, needed: readonly string[], refresher: Refresher | undefined): Credential {
  const { scopes } = found.tokens;
  const missing = needed.find(
    (scope) => !scopes.includes(scope) && !expandScopes(found.recipe, scopes).includes(scope),
  );
  if (missing !== undefined) {
    const advice = `Run ${loginCommand(found)} without --read-only, and allow that scope.`;
    throw new CallError(
      "auth_required",
      "scope_missing",
      `${describeAccount(found)} lacks the scope ${missing}. ${advice}`,
    );
  }
  let account = found;
  return {
    account: account.name,
    scopes,
    async secret() {
      if (refresher && needsRefresh(account)) account = await refresher.refreshEarly(account);
      return account.tokens.access;
    },
    async renew(rejected) {
      if (refresher && account.tokens.access === rejected) account = await refresher.refresh(account);
      return account.tokens.access === rejected ? undefined : account.tokens.access;
    },
  };
}

function notSignedIn(
  { package: owner, user, need: { vendor }, account }: CredentialQuery,
  others: readonly Account[],
  note?: string,
): CallError {
  const login = loginCommand({ user, vendor, name: account ?? DEFAULT_ACCOUNT }, "", owner);
  const as = account === undefined ? "" : ` as "${printable(truncate(account, 64))}"`;
  const names = others.map(({ name }) => name).join(", ");
  const message =
    others.length === 0
      ? `Nobody is signed in to ${vendor}${as}. A person must run ${login} in a terminal.`
      : `Choose one of the ${vendor} accounts (${names}) with --account, or run ${login} to add one${as}.`;
  return new CallError("auth_required", "credential_missing", note ? `${message} ${note}` : message);
}
