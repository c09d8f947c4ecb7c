// Accounts as a person sees them. Nothing here holds a secret.
import { LOCAL_USER } from "../../core/model/call.ts";
import { originWords } from "../../core/model/site.ts";
import { type Account, type AccountId, loginCommand, loginFlagsOf } from "./account.ts";
import { tokenVariable } from "./ready.ts";

type Environment = Readonly<Record<string, string | undefined>>;

const KIND_WORDS: Readonly<Record<Account["kind"], string>> = {
  oauth: "OAuth",
  service_account: "service account",
  api_key: "API key",
};

export function summarize(account: Account): object {
  const { vendor, name, kind, identity, site, username, accepted, endpoints } = account;
  const access = kind !== "api_key" && { scopes: account.tokens.scopes, refused: account.refused ?? false };
  return { vendor, name, kind, identity, site, username, ...access, accepted, endpoints };
}

export function describeSignIn(account: Account): string[] {
  const tokens = account.kind === "api_key" ? undefined : account;
  const traits = [KIND_WORDS[account.kind], tokens?.readOnly && "read-only"].filter(Boolean).join(", ");
  return [
    `  ${account.name}: ${account.identity ?? account.username ?? "identity unknown"}${account.site ? ` at ${account.site}` : ""} (${traits})`,
    ...(tokens?.refused
      ? [`    its last refresh was refused: run ${loginCommand(account, loginFlagsOf(account))}`]
      : []),
    ...(tokens?.tokens.scopes ?? []).map((scope) => `    scope ${scope}`),
    ...account.accepted.map(
      (each) =>
        `    for ${each.package}${each.digest === undefined ? ", which is bundled" : ` at ${each.audiences.map(originWords).join(", ")}`}`,
    ),
    ...Object.entries(account.endpoints).map(([origin, target]) => `    with ${origin} at ${target}`),
  ];
}

/** The variable whose token this user's calls would carry, if it is set. */
export function readyVariable({ user, vendor }: Omit<AccountId, "name">, env: Environment): string | undefined {
  return user === LOCAL_USER && env[tokenVariable(vendor)]?.trim() ? tokenVariable(vendor) : undefined;
}

export function readyTokenNotice(id: Omit<AccountId, "name">, env: Environment): string[] {
  const variable = readyVariable(id, env);
  return variable ? [`${variable} is set. Calls that name no account carry that token, whoever is signed in.`] : [];
}
