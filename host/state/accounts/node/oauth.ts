// The token and revocation endpoints. Vendors stray from the standard reply, so a recipe says where it holds what.
import * as oauth from "oauth4webapi";
import { CallError } from "../../../core/common/failure.ts";
import { printable, truncate } from "../../../core/common/text.ts";
import type { HostTransport } from "../../../core/egress/egress.ts";
import { isSuccess } from "../../../core/egress/reply.ts";
import { Scrubber } from "../../../core/egress/scrubber.ts";
import type { ServiceKey, TokenAccount, TokenSource, Tokens } from "../account.ts";
import { expandScopes } from "../recipe.ts";
import { sendToVendor, textAt, type VendorReply, vendorUnavailable } from "./vendor.ts";

const JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer";
const SECRET_FIELDS = ["refresh_token", "assertion", "code", "code_verifier"];

export interface TokenResponse {
  readonly tokens: Tokens;
  readonly reply: VendorReply;
}

export async function refreshTokens(account: TokenAccount, transport?: HostTransport): Promise<Tokens> {
  const { scopes, refresh } = account.tokens;
  const { tokens } =
    account.kind === "service_account"
      ? await requestServiceTokens(account, account.key, scopes, transport)
      : await requestTokens(account, "refresh_token", { refresh_token: refresh ?? "" }, scopes, transport);
  return { ...tokens, refresh: tokens.refresh ?? refresh, scopes };
}

/** Trades a JWT that is signed with a service account's key for a token. */
export async function requestServiceTokens(
  source: TokenSource,
  key: ServiceKey,
  scopes: readonly string[],
  transport?: HostTransport,
): Promise<TokenResponse> {
  const { importPKCS8, SignJWT } = await import("jose");
  const assertion = await new SignJWT({ scope: scopes.join(" "), sub: key.subject })
    .setProtectedHeader({ alg: "RS256", typ: "JWT", kid: key.keyId })
    .setIssuer(key.email)
    .setAudience(source.recipe.token_endpoint)
    .setIssuedAt()
    .setExpirationTime("10m")
    .sign(await importPKCS8(key.privateKey, "RS256"));
  return requestTokens(source, JWT_BEARER, { assertion }, scopes, transport);
}

/** Calls the token endpoint. Rejects with `auth_required` if it refuses, and `sign_in_unavailable` on any other fault. */
export async function requestTokens(
  source: TokenSource,
  grantType: string,
  grant: Record<string, string>,
  requested: readonly string[],
  transport?: HostTransport,
): Promise<TokenResponse> {
  const { recipe } = source;
  const obtainedAt = Date.now();
  const reply = await post(source, recipe.token_endpoint, { grant_type: grantType, ...grant }, transport);
  const places = recipe.token_response;
  const access = textAt(reply.json, places.access_token);
  if (!isSuccess(reply.status) || access === undefined) throw failureOf(source, reply, grant);
  const lifeSeconds = Number(textAt(reply.json, places.expires_in));
  const granted = textAt(reply.json, places.scope?.path)?.split(/[\s,]+/) ?? requested;
  const tokens = {
    access,
    refresh: textAt(reply.json, places.refresh_token),
    obtainedAt,
    expiresAt: lifeSeconds > 0 ? obtainedAt + lifeSeconds * 1000 : undefined,
    scopes: requested.filter((scope) => expandScopes(recipe, granted).includes(scope)),
  };
  return { tokens, reply };
}

/** Asks the vendor to end the account's access. A token that it no longer knows counts as revoked. */
export async function revokeTokens(
  account: TokenAccount,
  endpoint: string,
  tokenName: string = "token",
): Promise<void> {
  const reply = await post(account, endpoint, { [tokenName]: account.tokens.refresh ?? account.tokens.access });
  if (isSuccess(reply.status) || textAt(reply.json, "/error") === "invalid_token") return;
  throw vendorUnavailable(new URL(endpoint), `it answered ${reply.status}`);
}

async function post(
  source: TokenSource,
  endpoint: string,
  fields: Record<string, string>,
  transport?: HostTransport,
): Promise<VendorReply> {
  const form = new URLSearchParams(fields);
  const headers = new Headers({ "content-type": "application/x-www-form-urlencoded" });
  if (source.kind === "oauth") {
    const { id, secret } = source.client;
    const withSecret = source.recipe.exchange_auth === "basic" ? oauth.ClientSecretBasic : oauth.ClientSecretPost;
    await (secret ? withSecret(secret) : oauth.None())({ issuer: endpoint }, { client_id: id }, form, headers);
  }
  return sendToVendor(
    { url: new URL(endpoint), headers: Object.fromEntries(headers), form },
    source.endpoints,
    transport,
  );
}

function failureOf(source: TokenSource, { status, json }: VendorReply, grant: Record<string, string>): CallError {
  const url = new URL(source.recipe.token_endpoint);
  const code = textAt(json, "/error");
  if (code === undefined || status >= 429 || code === "temporarily_unavailable" || code === "server_error") {
    return vendorUnavailable(url, `it answered ${status}, with no token`);
  }
  const scrubber = new Scrubber();
  for (const name of SECRET_FIELDS) if (grant[name]) scrubber.add(grant[name]);
  if (source.kind === "oauth" && source.client.secret) scrubber.add(source.client.secret);
  const reason = scrubber.text([code, textAt(json, "/error_description")].filter(Boolean).join(": "));
  return new CallError(
    "auth_required",
    "sign_in_refused",
    `${url.host} answered "${printable(truncate(reason, 120))}"`,
  );
}
