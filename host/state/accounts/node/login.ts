import { SetupError } from "../../../core/common/failure.ts";
import { printable } from "../../../core/common/text.ts";
import type { Endpoints } from "../../../core/egress/endpoints.ts";
import { isSuccess } from "../../../core/egress/reply.ts";
import type { Account, OAuthClient, TokenSource, Tokens } from "../account.ts";
import { type OAuthRecipe, setupHelp } from "../recipe.ts";
import { authorize, type Consent } from "./authorize.ts";
import { readClientFile, readServiceKey } from "./key-files.ts";
import { assertKey, type Issued } from "./oauth.ts";
import { askVendor, textAt } from "./vendor.ts";

interface TokenLogin extends Consent {
  readonly recipe: OAuthRecipe;
  readonly endpoints: Endpoints;
  /** The path of an OAuth client's file. */
  readonly client?: string | undefined;
  /** The path of a service account's key. */
  readonly serviceAccount?: string | undefined;
  readonly subject?: string | undefined;
}

type SignedIn = TokenSource & { readonly tokens: Tokens; readonly identity: string | undefined };

/** `known` are the user's accounts with this vendor, whose OAuth client serves again. */
export async function signIn(login: TokenLogin, known: readonly Account[]): Promise<SignedIn> {
  const source = await sourceFor(login, known);
  const issued = await (source.kind === "oauth"
    ? authorize(source, login)
    : assertKey(source, source.key, login.scopes));
  reportRefusedScopes(login, issued.tokens.scopes);
  const identity = source.kind === "oauth" ? await identify(source, issued) : (source.key.subject ?? source.key.email);
  return { ...source, tokens: issued.tokens, identity };
}

/** Throws if the vendor granted nothing that was asked for, and warns if it granted a part. */
function reportRefusedScopes({ scopes, readOnly }: Consent, granted: readonly string[]): void {
  const refused = scopes.filter((scope) => !granted.includes(scope)).join(", ");
  if (!refused) return;
  if (granted.length === 0) {
    const orLess = readOnly ? "" : ", or add --read-only to ask only for reading";
    throw new SetupError(`None of these scopes was granted: ${refused}. Sign in again and allow them${orLess}.`);
  }
  console.error(
    printable(`Asked for, but not allowed: ${refused}. Tools that need that fail until you sign in again.`),
  );
}

async function sourceFor(login: TokenLogin, known: readonly Account[]): Promise<TokenSource> {
  const { recipe, endpoints, serviceAccount, subject } = login;
  if (serviceAccount !== undefined) {
    if (!recipe.service_accounts) throw new SetupError("This vendor's package declares no service accounts.");
    return { kind: "service_account", recipe, endpoints, key: { ...(await readServiceKey(serviceAccount)), subject } };
  }
  const client = login.client === undefined ? knownClient(login, known) : await readClientFile(login.client);
  if (client) return { kind: "oauth", recipe, endpoints, client };
  throw new SetupError(["Give the JSON file of your OAuth client with --client.", ...setupHelp(recipe)].join("\n"));
}

/** A stored client's secret goes only to the token endpoint that it was first given for. */
function knownClient(login: TokenLogin, known: readonly Account[]): OAuthClient | undefined {
  const targetOf = ({ recipe, endpoints }: Pick<TokenSource, "recipe" | "endpoints">): string =>
    `${recipe.token_endpoint} ${endpoints[new URL(recipe.token_endpoint).origin]}`;
  const usable = known.filter((account) => account.kind === "oauth");
  return usable.findLast((account) => targetOf(account) === targetOf(login))?.client;
}

/** The account works without a name for it, so a fault here is only reported. */
async function identify({ recipe: { identity }, endpoints }: TokenSource, issued: Issued): Promise<string | undefined> {
  if (!identity?.endpoint) return textAt(issued.reply.json, identity?.account_id);
  const url = new URL(identity.endpoint.url);
  const headers = { authorization: `Bearer ${issued.tokens.access}` };
  const reply = await askVendor({ url, headers }, endpoints).catch(() => undefined);
  if (reply && isSuccess(reply.status)) return textAt(reply.json, identity.account_id);
  const outcome = reply ? `answered ${reply.status}. Check that its API is enabled for your client` : "did not answer";
  console.error(`Toolcell asked whose account this is, and ${url.host} ${outcome}.`);
  return undefined;
}
