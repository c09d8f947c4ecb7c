import type { JsonObject } from "../../../core/common/json.ts";
import { type Api, JSON_TYPE, type SignIn } from "../api.ts";
import type { PlannedAction } from "./actions.ts";
import { literal, paragraphsOf, shortened } from "./text.ts";

const TOKEN_RESPONSE = {
  access_token: "/access_token",
  refresh_token: "/refresh_token",
  expires_in: "/expires_in",
  scope: { path: "/scope" },
};
const BEARER = { type: "header", name: "authorization", prefix: "Bearer " };
const GOOGLE = {
  authorization_endpoint: "https://accounts.google.com/o/oauth2/v2/auth",
  token_endpoint: "https://oauth2.googleapis.com/token",
  extra_authorize_params: { access_type: "offline", include_granted_scopes: "true", prompt: "consent" },
  revoke: { endpoint: "https://oauth2.googleapis.com/revoke" },
};

export function vendorOf(id: string, { signIn }: Api): string {
  return signIn?.kind === "google" ? "google" : id;
}

/** The text of package.ts. */
export function packageFile(id: string, api: Api, actions: readonly PlannedAction[]): string {
  const name = shortened(paragraphsOf(api.title).join(" "), 60) || id;
  const { origin } = new URL(api.server);
  const audiences = [...new Set(actions.map(({ operation }) => new URL(operation.server).origin))].filter(
    (it) => it !== origin,
  );
  const scopes = [...new Set(actions.flatMap(({ operation }) => operation.scopes))].sort();
  const vendor = vendorOf(id, api);
  const options: JsonObject = {
    id,
    name,
    version: "0.1.0",
    description: shortened(paragraphsOf(api.description)[0] ?? `Tools for ${name}.`, 200),
    origin,
    ...(api.signIn && {
      credential: {
        vendor,
        ...(audiences.length > 0 && { audiences }),
        ...credentialOf(vendor, name, api.signIn, scopes),
      },
    }),
    headers: { accept: JSON_TYPE },
    ...(api.signIn?.kind === "google" && { throttled: { "403": ['"rateLimitExceeded"', '"userRateLimitExceeded"'] } }),
  };
  return `import { definePackage } from "toolcell/guest/sdk";\n\ndefinePackage(${literal(options, "", Infinity)});\n`;
}

function credentialOf(vendor: string, name: string, signIn: SignIn, scopes: string[]): JsonObject {
  const prefix = vendor.slice(0, 40).replaceAll("-", "_");
  const handle = signIn.kind === "google" ? "google_runtime_token" : `${prefix}_token`;
  if (signIn.kind === "key") {
    const auth = { method: "api_key", display_name: name, fields: [{ handle, label: signIn.label }] };
    return { handle, injection: signIn.injection, auth };
  }
  const auth = {
    method: "oauth2_code",
    display_name: signIn.kind === "google" ? "Google account" : name,
    ...(signIn.kind === "google"
      ? GOOGLE
      : { authorization_endpoint: signIn.authorizationUrl, token_endpoint: signIn.tokenUrl }),
    pkce: "s256",
    scopes,
    client_credentials: {
      client_id_handle: `${prefix}_oauth_client_id`,
      client_secret_handle: `${prefix}_oauth_client_secret`,
    },
    token_response: TOKEN_RESPONSE,
  };
  return { handle, injection: BEARER, auth };
}
