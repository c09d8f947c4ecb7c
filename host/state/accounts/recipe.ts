// How to sign in to a vendor: the manifest's `[auth.<vendor>]`, with the members of `toolcell.json`'s `auth` added.
import { member } from "../../core/common/json.ts";
import type { Injection } from "../../core/model/definition.ts";

interface Described {
  readonly display_name: string;
  readonly instructions?: string;
  readonly setup_url?: string;
}

export interface OAuthRecipe extends Described {
  readonly method: "oauth2_code";
  readonly authorization_endpoint: string;
  readonly token_endpoint: string;
  readonly scopes: readonly string[];
  readonly scope_param?: string;
  readonly scope_join?: "space" | "comma";
  readonly pkce?: "s256" | "none";
  readonly exchange_auth?: "post_body" | "basic";
  readonly extra_authorize_params?: Readonly<Record<string, string>>;
  /** JSON pointers into the token endpoint's reply. */
  readonly token_response: {
    readonly access_token: string;
    readonly refresh_token?: string;
    readonly expires_in?: string;
    readonly scope?: { readonly path: string };
  };
  readonly refresh?: { readonly keepalive_idle_seconds?: number };
  readonly revoke?: { readonly endpoint: string; readonly token_param?: string };
  /** `account_id` points into the reply of `endpoint`, or else of the token endpoint. */
  readonly identity?: { readonly endpoint?: { readonly url: string }; readonly account_id: string };

  // The rest is Toolcell's own.
  /** By scope, the narrower scopes that it includes. */
  readonly scope_covers?: Readonly<Record<string, readonly string[]>>;
  /** Replace `extra_authorize_params` of the same name for `login --read-only`. */
  readonly read_only_params?: Readonly<Record<string, string>>;
  /** Whether the token endpoint takes a JWT signed with a service account's key (RFC 7523). */
  readonly service_accounts?: boolean;
  /** Said at login, and when a refresh is refused. */
  readonly expiry_note?: string;
}

export interface ApiKeyRecipe extends Described {
  readonly method: "api_key";
  readonly fields: readonly { readonly handle: string; readonly label: string; readonly secret?: boolean }[];
  readonly validation?: {
    readonly url: string;
    readonly success_status: readonly number[];
    readonly inject: Injection & { readonly handle: string };
  };
}

export type Recipe = OAuthRecipe | ApiKeyRecipe;

/** The scopes, with all that they cover. */
export function expandScopes(recipe: OAuthRecipe, scopes: readonly string[]): string[] {
  return [...new Set(scopes.flatMap((scope) => [scope, ...(member(recipe.scope_covers ?? {}, scope) ?? [])]))];
}

/** Lines that tell a person where to get a key or an OAuth client. */
export function setupHelp({ instructions, setup_url }: Recipe): string[] {
  return [instructions, setup_url].filter((line) => line !== undefined);
}
