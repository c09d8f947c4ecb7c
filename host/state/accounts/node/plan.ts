// What a login will ask for and whom it will trust, settled before any secret is read.
import { SetupError } from "../../../core/common/failure.ts";
import { member } from "../../../core/common/json.ts";
import { parseUrl } from "../../../core/common/url.ts";
import { type Package, type Trust, writes } from "../../../core/model/definition.ts";
import { needsSite, needsUsername, SITE } from "../../../core/model/site.ts";
import { checkDocument } from "../../../node/packages/documents.ts";
import { acceptanceOf, needsOf } from "../acceptance.ts";
import type { Acceptance } from "../account.ts";
import { expandScopes, type OAuthRecipe, type Recipe } from "../recipe.ts";

export interface LoginPlan {
  readonly recipe: Recipe;
  readonly accepted: readonly Acceptance[];
  readonly scopes: readonly string[];
  /** What the person must give besides a key. */
  readonly asks: { readonly site: boolean; readonly username: boolean };
  /** The packages that use this vendor's name with other sign-in endpoints. They do not get the account. */
  readonly leftOut: readonly string[];
}

/** Whose recipe counts, when packages share a vendor. */
const PRECEDENCE: readonly Trust[] = ["bundled", "named", "installed"];

export async function planLogin(vendor: string, packages: readonly Package[], readOnly: boolean): Promise<LoginPlan> {
  const candidates = packages.filter(({ definition }) => needsOf(definition, vendor).length > 0);
  const [first] = PRECEDENCE.flatMap((trust) => candidates.filter((owner) => owner.trust === trust));
  if (!first) {
    const known = [...new Set(packages.flatMap(({ definition }) => Object.keys(definition.auth)))].join(", ");
    throw new SetupError(`No package signs in to "${vendor}". Choose one of: ${known}; or name one with --package.`);
  }
  const agrees = (owner: Package): boolean => signInEndpointsOf(owner, vendor) === signInEndpointsOf(first, vendor);
  const rival = candidates.find((owner) => owner.trust === first.trust && !agrees(owner));
  if (rival) {
    const both = `${first.definition.id} and ${rival.definition.id}`;
    throw new SetupError(`${both} sign in to ${vendor} in different places. Name the one you mean with --package.`);
  }
  const owners = candidates.filter(agrees);
  const recipe = await recipeOf(first, vendor);
  if (readOnly && recipe.method === "api_key") {
    throw new SetupError("--read-only cannot narrow an API key. Make a read-only key with its vendor.");
  }
  const needs = owners.flatMap(({ definition }) => needsOf(definition, vendor));
  return {
    recipe,
    asks: { site: needs.some(needsSite), username: needs.some(needsUsername) },
    accepted: owners.map((owner) => acceptanceOf(owner, vendor)),
    scopes: recipe.method === "api_key" ? [] : scopesFor(recipe, owners, vendor, readOnly),
    leftOut: candidates.filter((owner) => !agrees(owner)).map(({ definition }) => definition.id),
  };
}

function signInEndpointsOf({ definition }: Package, vendor: string): string {
  const { method, authorization_endpoint, token_endpoint } = member(definition.auth, vendor) ?? {};
  return JSON.stringify([method, authorization_endpoint, token_endpoint, needsOf(definition, vendor).some(needsSite)]);
}

/** Reads and checks the package's recipe. It may send a secret only to its sign-in endpoints and its audiences. */
async function recipeOf(owner: Package, vendor: string): Promise<Recipe> {
  const source = `[auth.${vendor}] of ${owner.definition.id}`;
  const recipe = await checkDocument<Recipe>(member(owner.definition.auth, vendor) ?? {}, "auth.v1.json", source, "");
  const isKey = recipe.method === "api_key";
  const signIn = isKey ? [] : [recipe.authorization_endpoint, recipe.token_endpoint];
  const others = isKey ? [recipe.validation?.url] : [recipe.identity?.endpoint?.url, recipe.revoke?.endpoint];
  const { audiences } = acceptanceOf(owner, vendor);
  if (audiences.includes(SITE) && audiences.length > 1) {
    throw new SetupError(`${source} would send the key for your site to other servers too.`);
  }
  const shown = [...audiences, ...signIn.map((url) => parseUrl(url)?.origin)];
  const stray = [...signIn, ...others].find((url) => url !== undefined && !shown.includes(parseUrl(url)?.origin ?? ""));
  if (stray === undefined) return recipe;
  throw new SetupError(`${source} would send a secret to ${stray}, which is neither its sign-in nor an audience.`);
}

function scopesFor(recipe: OAuthRecipe, owners: readonly Package[], vendor: string, readOnly: boolean): string[] {
  const tools = owners.flatMap(({ definition }) => definition.tools);
  const neededBy = (writing: boolean): string[] =>
    tools
      .filter((tool) => writes(tool.effects) === writing)
      .flatMap((tool) => tool.credentials.flatMap((need) => (need.vendor === vendor ? need.scopes : [])));
  const reading = [...new Set(neededBy(false))];
  if (!readOnly) return widestOf(recipe, [...recipe.scopes, ...reading, ...neededBy(true)]);
  const reach = expandScopes(recipe, reading);
  const writer = tools.find(
    ({ effects, credentials }) =>
      effects.includes("external_write") &&
      credentials.some((need) => need.vendor === vendor && need.scopes.every((scope) => reach.includes(scope))),
  );
  if (writer)
    throw new SetupError(`--read-only would not hold: the scopes that reading needs also allow ${writer.id}.`);
  return widestOf(recipe, reading);
}

/** Leaves out each scope that another covers. Asked for both, Google shows boxes, and a person may tick the narrow one. */
function widestOf(recipe: OAuthRecipe, scopes: readonly string[]): string[] {
  const kept = new Set(scopes);
  for (const scope of kept) {
    const others = [...kept].filter((other) => other !== scope);
    if (expandScopes(recipe, others).includes(scope)) kept.delete(scope);
  }
  return [...kept];
}
