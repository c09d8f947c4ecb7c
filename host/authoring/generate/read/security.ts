// Chooses how a package signs in, from an OpenAPI description's security schemes.
import type { JsonObject } from "../../../core/common/json.ts";
import { parseUrl } from "../../../core/common/url.ts";
import { type Api, type SignIn, Unsupported } from "../api.ts";
import { entriesOf, listOf, objectOf, textOf, textsOf } from "./document.ts";
import { isGoogle, narrowestScope } from "./google.ts";

interface Security {
  readonly signIn: SignIn | undefined;
  readonly notes: readonly string[];
  /** Throws `Unsupported` if the operation does not take this sign-in. */
  scopesOf(operation: JsonObject): string[];
}

export const BEARER: SignIn = {
  kind: "key",
  label: "Access token",
  injection: { type: "header", name: "authorization", prefix: "Bearer " },
};

interface Described {
  readonly document: JsonObject;
  /** The operations, as the document has them. */
  readonly all: readonly JsonObject[];
  readonly chosen: readonly JsonObject[];
  readonly resolve: Api["resolve"];
  readonly server: string;
}

/** A package has one credential, so this takes the scheme that most of the chosen operations accept. */
export function securityOf({ document, all, chosen, resolve, server }: Described): Security {
  const schemes = new Map(
    entriesOf(objectOf(document.components).securitySchemes).map(([name, it]) => [name, signInOf(it, resolve, server)]),
  );
  const requirementsOf = (operation: JsonObject): JsonObject[] =>
    listOf(operation.security ?? document.security).map(objectOf);
  const accepted = (operation: JsonObject, signIn: SignIn | undefined): JsonObject | undefined =>
    requirementsOf(operation).find(
      (it) => Object.keys(it).length > 0 && Object.keys(it).every((name) => isAlike(schemes.get(name), signIn)),
    );
  const [signIn] = [...schemes.values()]
    .flatMap((it) => (it ? [{ it, count: chosen.filter((operation) => accepted(operation, it)).length }] : []))
    .sort((left, right) => right.count - left.count || rankOf(left.it) - rankOf(right.it))
    .map(({ it }) => it);
  const allScopes = (operation: JsonObject): string[] => [
    ...new Set(requirementsOf(operation).flatMap((it) => Object.values(it).flatMap(textsOf))),
  ];
  const googleScope = narrowestScope(all.map(allScopes));
  const scopesOf = (operation: JsonObject): string[] => {
    const requirements = requirementsOf(operation);
    const met = accepted(operation, signIn);
    if (!met && requirements.length > 0 && requirements.every((it) => Object.keys(it).length > 0)) {
      throw new Unsupported(`it needs another sign-in (${Object.keys(requirements[0] ?? {}).join(" and ")})`);
    }
    if (signIn?.kind === "google") return googleScope(allScopes(operation), !operation.requestBody);
    return signIn?.kind === "oauth" ? Object.values(met ?? {}).flatMap(textsOf) : [];
  };
  if (schemes.size > 0) return { signIn, notes: [], scopesOf };
  if (!all.some((operation) => "401" in objectOf(operation.responses))) {
    return {
      signIn,
      notes: ["The description names no sign-in. If the API needs one, add a credential to package.ts."],
      scopesOf,
    };
  }
  const note = "The description names no sign-in, but some operations answer 401, so package.ts sends a bearer token.";
  return { signIn: BEARER, notes: [note], scopesOf: () => [] };
}

function signInOf(written: JsonObject, resolve: Api["resolve"], server: string): SignIn | undefined {
  const scheme = !written.$ref || textOf(written.$ref).startsWith("#") ? resolve(written) : {};
  const name = textOf(scheme.name);
  if (scheme.type === "apiKey" && scheme.in === "header" && /^[\w-]+$/.test(name)) {
    const prefix = /^authorization$/i.test(name) &&
      /\bbearer\b/i.test(textOf(scheme.description)) && { prefix: "Bearer " };
    return { kind: "key", label: "API key", injection: { type: "header", name: name.toLowerCase(), ...prefix } };
  }
  if (scheme.type === "apiKey" && scheme.in === "query" && /^[\w.-]+$/.test(name)) {
    return { kind: "key", label: "API key", injection: { type: "query_param", name } };
  }
  const method = scheme.type === "http" ? textOf(scheme.scheme).toLowerCase() : "";
  if (method === "basic")
    return { kind: "key", label: "Password", injection: { type: "basic", username: "{username}" } };
  if (scheme.type === "oauth2" && isGoogle(server)) return { kind: "google" };
  const flow = objectOf(objectOf(scheme.flows).authorizationCode);
  const [authorizationUrl, tokenUrl] = [flow.authorizationUrl, flow.tokenUrl]
    .map((url) => (textOf(url).startsWith("/") ? new URL(server).origin + textOf(url) : textOf(url)))
    .map((url) => parseUrl(url)?.href)
    .filter((url) => url && /^https:\/\/[a-z0-9.-]+(:\d+)?\/[^#]*$/.test(url));
  if (authorizationUrl && tokenUrl) return { kind: "oauth", authorizationUrl, tokenUrl };
  // Toolcell does not run the other flows, but it can hold the token that they give.
  return method === "bearer" || scheme.type === "oauth2" || scheme.type === "openIdConnect" ? BEARER : undefined;
}

function isAlike(first: SignIn | undefined, second: SignIn | undefined): boolean {
  return first !== undefined && JSON.stringify(first) === JSON.stringify(second);
}

/** A key is the least work for a person: OAuth needs an app of their own, and a password gives away the most. */
function rankOf(signIn: SignIn): number {
  if (signIn.kind === "key") return signIn.injection.type === "basic" ? 2 : 0;
  return signIn.kind === "google" ? -1 : 1;
}
