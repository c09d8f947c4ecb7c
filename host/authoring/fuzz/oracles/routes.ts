// A second opinion on what may be sent. It shares no code with the broker's matcher, and is more lenient: a
// reference may be to any part of any reply. It does not look into lists or objects in text, or other bodies than JSON.
import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, type JsonObject, member } from "../../../core/common/json.ts";
import type { Route, ToolDefinition } from "../../../core/model/definition.ts";
import type { SentRequest } from "../observation.ts";
import { placesIn } from "../tree.ts";

const ANYTHING = Symbol("anything");
const TOKEN = /\{\{|\}\}|\{([^{}]+)\}/g;

interface Known {
  readonly args: JsonObject;
  readonly routes: readonly string[];
  /** The call's replies. Without them, a reference to a reply fits anything. */
  readonly replies?: Json | undefined;
}

/** The name of a route that the request fits. */
export function routeOf(tool: ToolDefinition, call: Omit<Known, "routes">, request: SentRequest): string | undefined {
  const known = { ...call, routes: Object.keys(tool.routes ?? {}) };
  const url = new URL(request.url);
  for (const { injection } of tool.credentials) {
    if (injection.type === "query_param") url.searchParams.delete(injection.name);
  }
  const routes = Object.entries(tool.routes ?? {});
  const fitting = (tied: boolean): string | undefined =>
    routes.find(([, route]) => /\{\w+\./.test(route.url) === tied && fitsRoute(route, known, request, url))?.[0];
  // A path that is tied to a reply fits here whatever it holds, so the other kind is the better guess.
  return fitting(false) ?? fitting(true);
}

/** Whether a tool's network targets take in a URL. */
export function isTarget({ networkTargets }: ToolDefinition, { hostname }: URL): boolean {
  return networkTargets.some(({ host_pattern: pattern }) =>
    pattern.startsWith("*") ? hostname.endsWith(pattern.slice(1).toLowerCase()) : hostname === pattern.toLowerCase(),
  );
}

/** How many writes a call with these arguments may make. */
export function writesAllowed({ routes = {} }: ToolDefinition, args: JsonObject): number {
  const writing = Object.values(routes).filter((route) => !onlyReads(route));
  return writing.flatMap((route) => eachOf(route.forEach, args)).length;
}

export function onlyReads({ method, reads }: Pick<Route, "reads"> & { readonly method: string }): boolean {
  return /^(?:GET|HEAD|PROPFIND|REPORT|SEARCH)$/.test(method) || reads === true;
}

function fitsRoute(route: Route, known: Known, request: SentRequest, url: URL): boolean {
  const isGiven = (name: string): boolean => ![undefined, null, false].includes(member(known.args, name) as undefined);
  const holds = (condition: string): boolean => isGiven(condition.replace("!", "")) !== condition.startsWith("!");
  if (request.method !== route.method || !(route.when?.split(" ") ?? []).every(holds)) return false;
  if (url.origin !== new URL(route.url.split("/", 3).join("/")).origin) return false;
  return eachOf(route.forEach, known.args).some((args) => {
    const own = { ...known, args };
    const body = request.body as Uint8Array | undefined;
    return fitsPath(route, url, own) && fitsQuery(route, url, own) && fitsBody(route, body, own);
  });
}

function fitsPath(route: Route, url: URL, known: Known): boolean {
  const rules = route.url.split("/").slice(3);
  const segments = url.pathname.split("/").slice(1);
  const long = rules.findIndex((rule) => rule.includes("{+"));
  if (long >= 0) segments.splice(long, 0, segments.splice(long, segments.length - rules.length + 1).join("/"));
  return (
    segments.length === Math.max(rules.length, 1) &&
    rules.every((rule, at) => rule === segments[at] || fits(rule, decodeURIComponent(segments[at] ?? ""), known, true))
  );
}

function fitsQuery({ query = {} }: Route, url: URL, known: Known): boolean {
  const spread = typeof query["..."] === "string" ? fill(query["..."], known) : undefined;
  return [...url.searchParams].every(([name, value]) => {
    const root = name.replace(/\[.*/s, "");
    if (isJsonObject(spread) && Object.hasOwn(spread, root)) return true;
    return (name.endsWith("]") && ruleFor(query, root) !== undefined) || fits(ruleFor(query, name), value, known, true);
  });
}

function fitsBody(route: Route, body: Uint8Array | undefined, known: Known): boolean {
  if (!body) return true;
  if (route.json === undefined) return (route.form ?? route.parts ?? route.text) !== undefined;
  return fits(route.json, JSON.parse(Buffer.from(body).toString()), known, false);
}

function fits(rule: Json | undefined, value: Json, known: Known, asText: boolean): boolean {
  if (Array.isArray(rule) || (isJsonObject(rule) && (rule.$forEach || rule.$listOf))) {
    if (value === null) return isJsonObject(rule) && fill(`${rule.$forEach}`, known) === null;
    const kinds = [rule].flat().flatMap((item) => itemRules(item, known));
    const items = asText ? [value].flat() : value;
    return Array.isArray(items) && items.every((item) => kinds.some(([one, own]) => fits(one, item, own, asText)));
  }
  if (isJsonObject(rule)) {
    if (Array.isArray(rule.$oneOf)) return rule.$oneOf.some((choice) => fits(choice, value, known, asText));
    if (typeof rule.$ifGiven === "string")
      return fill(rule.$ifGiven, known) !== undefined && fits(rule.value, value, known, asText);
    const encoded = rule.$base64 ?? rule.$base64url;
    if (encoded !== undefined) return fits(encoded, Buffer.from(`${value}`, "base64").toString(), known, true);
    if (Array.isArray(rule.$join)) {
      const isPresent = (text: Json): boolean =>
        [...`${text}`.matchAll(TOKEN)].every(([, name]) => !name || !isDeepStrictEqual(lookUp(name, known) ?? [], []));
      return fits(rule.$join.filter(isPresent).join(""), value, known, true);
    }
    return (
      isJsonObject(value) &&
      Object.entries(value).every(([name, inner]) => fits(ruleFor(rule, name), inner, known, asText))
    );
  }
  const root = typeof rule === "string" ? /^\{(\w+)\.[^{}|]+\}$/.exec(rule)?.[1] : undefined;
  if (root !== undefined && known.routes.includes(root) && known.replies) {
    const given = placesIn(known.replies).map((place) => place.value);
    return given.includes(value) || given.some((each) => isSame(each, value, asText));
  }
  const wanted = typeof rule === "string" ? fill(rule, known) : rule;
  if (wanted === ANYTHING) return true;
  return wanted !== undefined && ((asText && typeof wanted === "object") || isSame(wanted, value, asText));
}

/** The rules that an item of a list may meet, each with the arguments as it sees them. */
function itemRules(rule: Json, known: Known): [Json, Known][] {
  const { $listOf, $forEach, items } = isJsonObject(rule) ? rule : ({} as JsonObject);
  if (Array.isArray($listOf)) return $listOf.map((shape) => [shape, known]);
  if (typeof $forEach !== "string" || !Array.isArray(items)) return [[rule, known]];
  return eachOf($forEach, known.args).flatMap((args) => items.flatMap((item) => itemRules(item, { ...known, args })));
}

/** Copies of the arguments, each with one of a list's elements in the place of the list. */
function eachOf(list: string | undefined, args: JsonObject): JsonObject[] {
  const copies = (value: Json | undefined, [name, ...rest]: string[]): Json[] => {
    if (name === undefined) return Array.isArray(value) ? value : [];
    return isJsonObject(value) ? copies(member(value, name), rest).map((one) => ({ ...value, [name]: one })) : [];
  };
  return list === undefined ? [args] : (copies(args, list.slice(1, -1).split(".")) as JsonObject[]);
}

function isSame(wanted: Json, value: Json, asText: boolean): boolean {
  if (asText) return (typeof wanted === "string" ? wanted : JSON.stringify(wanted)) === value;
  // JSON has one zero.
  return isDeepStrictEqual(JSON.parse(JSON.stringify(wanted)), JSON.parse(JSON.stringify(value)));
}

function ruleFor(rules: Readonly<Record<string, Json>>, name: string): Json | undefined {
  return Object.hasOwn(rules, name) ? rules[name] : member(rules, `${name}?`);
}

function fill(rule: string, known: Known): Json | undefined | typeof ANYTHING {
  if (rule === "*") return ANYTHING;
  const whole = /^\{([^{}]+)\}$/.exec(rule)?.[1];
  if (whole !== undefined) return lookUp(whole, known);
  let isKnown = true;
  const text = rule.replace(TOKEN, (token, name: string | undefined) => {
    const value = name === undefined ? token.slice(1) : lookUp(name, known);
    isKnown &&= value !== undefined && value !== ANYTHING && typeof value !== "object";
    return isKnown ? String(value) : "";
  });
  return isKnown ? text : ANYTHING;
}

/** What stands between a pair of braces. */
function lookUp(reference: string, { args, routes }: Known): Json | undefined | typeof ANYTHING {
  const [name = "", encoding] = reference.replace(/^\+(.*)/, "$1|path").split("|");
  const names = name.split(".");
  if (name.startsWith("#") || (names.length > 1 && routes.includes(`${names[0]}`))) return ANYTHING;
  let value: Json | undefined = args;
  for (const step of names) {
    if (Array.isArray(value)) return ANYTHING;
    value = isJsonObject(value) ? member(value, step) : undefined;
  }
  if (value === undefined || encoding === undefined) return value;
  if (encoding === "json") return JSON.stringify(value);
  if (typeof value !== "string" || encoding === "xml") return ANYTHING;
  if (encoding === "base64" || encoding === "base64url") return Buffer.from(value).toString(encoding);
  if (encoding === "quoted") return `'${value.split("'").join("''")}'`;
  return encoding === "path" ? value.split("/").filter(Boolean).join("/") : value;
}
