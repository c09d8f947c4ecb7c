import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../../host/core/model/call.ts";
import type { CredentialNeed, Package, ToolDefinition, Trust } from "../../host/core/model/definition.ts";
import type { CredentialQuery } from "../../host/core/model/state.ts";
import { acceptanceOf } from "../../host/state/accounts/acceptance.ts";
import type { TokenAccount } from "../../host/state/accounts/account.ts";
import type { OAuthRecipe } from "../../host/state/accounts/recipe.ts";

export const KEY = "0123456789abcdef".repeat(4);

export const RECIPE: OAuthRecipe = {
  method: "oauth2_code",
  display_name: "Acme account",
  authorization_endpoint: "https://auth.example.com/authorize",
  token_endpoint: "https://auth.example.com/token",
  scopes: ["read", "write"],
  scope_covers: { write: ["read"] },
  token_response: { access_token: "/access_token", refresh_token: "/refresh_token", expires_in: "/expires_in" },
  refresh: { keepalive_idle_seconds: 604_800 },
};

export const NEED: CredentialNeed = {
  handle: "acme_token",
  vendor: "acme",
  scopes: ["read"],
  audience: "https://api.example.com",
  injection: { type: "header", name: "authorization", prefix: "Bearer " },
  required: true,
};

interface Traits extends Partial<ToolDefinition> {
  trust?: Trust;
  digest?: string;
  name?: string;
  recipe?: object;
}

/** A package of one tool, `<name>.run`, with no guest. */
export function packageOf({ trust = "bundled", digest = "d1", name = "acme", recipe = RECIPE, ...tool }: Traits = {}) {
  const tools = [
    { id: `${name}.run`, description: "Runs.", inputSchema: {}, effects: ["network"], credentials: [NEED], ...tool },
  ];
  return { trust, definition: { id: name, digest, tools, auth: { acme: recipe } } } as unknown as Package;
}

export function callOf(owner: Package, traits: Partial<Call> = {}) {
  return {
    package: owner,
    tool: owner.definition.tools[0],
    args: {},
    user: "local",
    account: "default",
    ...traits,
  } as Call;
}

export function queryOf(traits: Partial<CredentialQuery> = {}): CredentialQuery {
  return { package: packageOf(), need: NEED, user: "local", account: undefined, endpoints: {}, ...traits };
}

export function accountOf(traits: Partial<TokenAccount> = {}, tokens: Partial<TokenAccount["tokens"]> = {}) {
  const now = Date.now();
  return {
    kind: "oauth",
    user: "local",
    vendor: "acme",
    name: "default",
    login: "login-1",
    readOnly: false,
    recipe: RECIPE,
    client: { id: "client-1", secret: "client-secret-1" },
    accepted: [acceptanceOf(packageOf(), "acme")],
    endpoints: {},
    tokens: {
      access: "access-0",
      refresh: "refresh-0",
      obtainedAt: now,
      expiresAt: now + 3_600_000,
      scopes: ["write"],
      ...tokens,
    },
    ...traits,
  } as TokenAccount;
}

export const EXPIRED = { obtainedAt: 1000, expiresAt: 2000 };

export function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export function textUnder(folder: string) {
  return filesUnder(folder)
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
}
