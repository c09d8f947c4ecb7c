// What holds for a package as a whole: whom it talks to, and what a person should think twice about.

import { isJsonObject, type Json, type JsonObject } from "../../core/common/json.ts";
import { parseUrl } from "../../core/common/url.ts";
import { namesDestination, type PackageDefinition, type ToolDefinition, writes } from "../../core/model/definition.ts";
import { hostWords, SITE } from "../../core/model/site.ts";
import { graphqlQuery } from "../../core/routes/check.ts";
import { piecesOf, rulesWithin } from "../../core/routes/rule-tree.ts";
import { type ParsedRoute, routesOf } from "../../core/routes/tree.ts";
import { bundledNames, loadBundled } from "../../node/packages/bundled.ts";
import { needsOf } from "../../state/accounts/acceptance.ts";
import { hostOf, onlyReads } from "./tool-facts.ts";

/** Members of a sign-in recipe that are for people to read, or that name no server. */
const NOT_ENDPOINTS: readonly string[] = ["scopes", "scope_covers", "setup_url", "instructions", "display_name"];

/** By vendor, more hosts that only it runs. One label more, as in `bucket.storage.googleapis.com`, is a customer's. */
const OWN_HOSTS: ReadonlyMap<string, RegExp> = new Map([["google", /^[a-z0-9-]+\.googleapis\.com$/]]);

export function reachOf(definition: PackageDefinition): string[] {
  const accounts = Object.entries(definition.auth).flatMap(([vendor, recipe]) => {
    const needs = needsOf(definition, vendor);
    const scopes = [...needs.flatMap((need) => need.scopes), ...[recipe.scopes ?? []].flat()];
    const hosts = [...new Set(signInHosts(recipe))].map((host) => hostWords(`https://${host}`));
    return [
      ...needs.map(
        ({ audience }) =>
          `Acts as your ${vendor} account at ${audience === SITE ? "<your site>, which you name when you sign in" : hostWords(audience)}.`,
      ),
      ...scopes.map((scope) => `Asks ${vendor} for the scope ${scope}`),
      ...(hosts.length > 0 ? [`Signing in to ${vendor} for it uses ${hosts.join(", ")}.`] : []),
    ];
  });
  const others = definition.tools.flatMap(otherHosts).map((host) => `Contacts ${host}, without an account.`);
  return [...new Set([...accounts, ...others])];
}

export function cautionsOf(definition: PackageDefinition): string[] {
  const { tools } = definition;
  const about = (caution: string, applies: (tool: ToolDefinition) => boolean): string[] => {
    const names = tools.filter(applies).map((tool) => tool.id.slice(definition.id.length + 1));
    return names.length === 0
      ? []
      : [`${caution}: ${names.length === tools.length ? "every tool" : names.join(", ")}.`];
  };
  const bundled = bundledNames().map((name) => loadBundled(name).definition);
  const reached = new Map(tools.map((tool) => [tool, partiesOf(tool, bundled)]));
  const parties = (tool: ToolDefinition): string => {
    const names = reached.get(tool) ?? [];
    return names.length > 1 ? names.join(" and ") : "";
  };
  const writeRoutes = (tool: ToolDefinition): ParsedRoute[] => routesOf(tool).filter((route) => route.writes);
  return [
    ...strangeDestinations(definition, bundled),
    ...about("No list of requests, so an approved call can do anything that its servers allow", (tool) => !tool.routes),
    ...about("Can send what it is given to any server", (tool) =>
      tool.networkTargets.some((target) => target.host_pattern === "*"),
    ),
    ...[...new Set(tools.map(parties))]
      .filter((names) => names !== "")
      .flatMap((names) =>
        about(`Can pass data to a second server, as it reaches ${names}`, (tool) => parties(tool) === names),
      ),
    ...about("Says that it only reads, but can write", (tool) => !writes(tool.effects) && writeRoutes(tool).length > 0),
    ...about("Chooses for itself what to change, whatever you approved", (tool) =>
      writeRoutes(tool).some(choosesAddress),
    ),
    ...about(
      "Sends a POST that only its author says is a read. Once installed, it runs without asking, any number of times",
      (tool) => readingPosts(tool).length > 0,
    ),
    ...about("Leaves open what such a POST asks for, which could be a change", (tool) =>
      readingPosts(tool).some(leavesRequestOpen),
    ),
    ...about("Can spend money", (tool) => tool.effects.includes("financial")),
    ...about("Gives access to others, or cannot be undone", (tool) => tool.sensitive),
    ...about("Uses files on this computer, in folders that you name", (tool) =>
      ["save", "upload"].some((alias) => alias in tool.services),
    ),
  ];
}

function choosesAddress({ method, path, headers }: ParsedRoute): boolean {
  const destination = namesDestination(method) ? (headers.get("destination")?.rule ?? []) : [];
  return [path, destination].flat().some((rule) => rulesWithin(rule).some((it) => it.rule.kind === "any"));
}

function readingPosts(tool: ToolDefinition): ParsedRoute[] {
  return routesOf(tool).filter((route) => route.method === "POST" && !route.writes);
}

/** Whether the guest chooses the address or the whole question. At a GraphQL address, a model that does is as bad. */
function leavesRequestOpen(route: ParsedRoute): boolean {
  const isGraphql = /graphql|gql/i.test([route.origin, ...route.path.flatMap(piecesOf)].join());
  const query = graphqlQuery(route);
  if (!query || query.kind === "constant") return choosesAddress(route);
  return isGraphql || choosesAddress(route) || rulesWithin(query).some(({ rule }) => rule.kind === "any");
}

export function countsOf({ tools }: PackageDefinition): string {
  const reading = tools.filter(onlyReads).length;
  return `${reading} read-only, ${tools.length - reading} that may change data`;
}

/**
 * Whom a tool can reach: the vendor of each credential, required or not, and the host of each other route and network
 * target. A target that a bundled package of one of those vendors also has, such as a download host, is the vendor's.
 */
function partiesOf(tool: ToolDefinition, bundled: readonly PackageDefinition[]): string[] {
  const vendors = tool.credentials.map((need) => need.vendor);
  const alike = bundled
    .flatMap(({ tools }) => tools)
    .filter((it) => it.credentials.some((need) => vendors.includes(need.vendor)));
  const known = alike.flatMap((it) => it.networkTargets.map(hostOf));
  const audiences = tool.credentials.map((need) => new URL(need.audience).host);
  const targets = tool.networkTargets.map(hostOf).filter((host) => ![...known, ...audiences].includes(host));
  return [...new Set([...vendors, ...otherHosts(tool), ...targets])];
}

/** Warns of a sign-in that goes to a server which Toolcell's own packages do not use for that vendor. */
function strangeDestinations(definition: PackageDefinition, bundled: readonly PackageDefinition[]): string[] {
  const destinations = (owner: PackageDefinition, vendor: string): string[] => [
    ...needsOf(owner, vendor).map((need) => new URL(need.audience).host),
    ...signInHosts(owner.auth[vendor] ?? {}),
  ];
  return Object.keys(definition.auth).flatMap((vendor) => {
    const usual = bundled.flatMap((owner) => destinations(owner, vendor));
    const strange = new Set(
      destinations(definition, vendor).filter(
        (host) => usual.length > 0 && !usual.includes(host) && !OWN_HOSTS.get(vendor)?.test(host),
      ),
    );
    return [...strange].map(
      (host) => `It would send your ${vendor} sign-in to ${host}, which Toolcell does not know as ${vendor}'s.`,
    );
  });
}

/** The hosts that a tool can choose to reach, besides its credentials' audiences. */
function otherHosts(tool: ToolDefinition): string[] {
  const hosts = tool.routes
    ? routesOf(tool).map(({ origin }) => new URL(origin).host)
    : tool.networkTargets.map(hostOf);
  return hosts.filter((host) => !tool.credentials.some((need) => new URL(need.audience).host === host));
}

function signInHosts(recipe: JsonObject): string[] {
  const hostsIn = (value: Json): string[] => {
    if (typeof value === "string") return [parseUrl(value)?.host].flatMap((host) => host || []);
    return isJsonObject(value) || Array.isArray(value) ? Object.values(value).flatMap(hostsIn) : [];
  };
  return Object.entries(recipe).flatMap(([name, value]) => (NOT_ENDPOINTS.includes(name) ? [] : hostsIn(value)));
}
