// A second opinion on what may be sent. It shares no code with the broker's matcher, and is more lenient: a
// reference may be to any part of any reply. It does not look into lists or objects in text, or other bodies than JSON.
import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, type JsonObject, member } from "../../../core/common/json.ts";
import type { Route, ToolDefinition } from "../../../core/model/definition.ts";
import type { SentRequest } from "../observation.ts";
import { placesIn } from "../tree.ts";

const ANYTHING = Symbol("anything");

interface Known {
  readonly args: JsonObject;
  /** The call's replies. Without them, a reference to a reply fits anything. */
  readonly replies?: Json | undefined;
}

/** The name of a route that the request fits. */
export function routeOf(tool: ToolDefinition, known: Known, request: SentRequest): string | undefined {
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

function fitsRoute(route: Route, known: Known, { method, body }: SentRequest, url: URL): boolean {
  const isGiven = (name: string): boolean => ![undefined, null, false].includes(member(known.args, name) as undefined);
  const holds = (condition: string): boolean => isGiven(condition.replace("!", "")) !== condition.startsWith("!");
  if (method !== route.method || !(route.when?.split(" ") ?? []).every(holds)) return false;
  const [, , host, ...rules] = route.url.split("/");
  const segments = url.pathname.split("/").slice(1);
  const query = route.query ?? {};
  const isKeyOfObject = (name: string): boolean =>
    name.endsWith("]") && ruleFor(query, name.replace(/\[.*/s, "")) !== undefined;
  const fitsText = (rule: Json | undefined, text: string): boolean => fits(rule, text, known, true);
  return (
    url.origin === new URL(`https://${host}`).origin &&
    segments.length === Math.max(rules.length, 1) &&
    rules.every((rule, at) => rule === segments[at] || fitsText(rule, decodeURIComponent(segments[at] ?? ""))) &&
    [...url.searchParams].every(([name, value]) => isKeyOfObject(name) || fitsText(ruleFor(query, name), value)) &&
    fitsBody(route, body as Uint8Array | undefined, known)
  );
}

function fitsBody(route: Route, body: Uint8Array | undefined, known: Known): boolean {
  if (!body) return true;
  if (route.json === undefined) return (route.form ?? route.parts ?? route.text) !== undefined;
  return fits(route.json, JSON.parse(Buffer.from(body).toString()), known, false);
}

function fits(rule: Json | undefined, value: Json, known: Known, asText: boolean): boolean {
  if (Array.isArray(rule)) {
    return Array.isArray(value) && value.every((element) => rule.some((one) => fits(one, element, known, asText)));
  }
  if (isJsonObject(rule)) {
    if (Array.isArray(rule.$oneOf)) return rule.$oneOf.some((choice) => fits(choice, value, known, asText));
    return (
      isJsonObject(value) &&
      Object.entries(value).every(([name, inner]) => fits(ruleFor(rule, name), inner, known, asText))
    );
  }
  if (typeof rule === "string" && known.replies && /^\{\w+\.[^{}]+\}$/.test(rule)) {
    const given = placesIn(known.replies).map((place) => place.value);
    return given.includes(value) || given.some((each) => isSame(each, value, asText));
  }
  const wanted = typeof rule === "string" ? fill(rule, known.args) : rule;
  if (wanted === ANYTHING) return true;
  return wanted !== undefined && ((asText && typeof wanted === "object") || isSame(wanted, value, asText));
}

function isSame(wanted: Json, value: Json, asText: boolean): boolean {
  if (asText) return (typeof wanted === "string" ? wanted : JSON.stringify(wanted)) === value;
  // JSON has one zero.
  return isDeepStrictEqual(JSON.parse(JSON.stringify(wanted)), JSON.parse(JSON.stringify(value)));
}

function ruleFor(rules: Readonly<Record<string, Json>>, name: string): Json | undefined {
  return Object.hasOwn(rules, name) ? rules[name] : member(rules, `${name}?`);
}

function fill(rule: string, args: JsonObject): Json | undefined | typeof ANYTHING {
  if (rule === "*") return ANYTHING;
  const whole = /^\{([^{}.]+)\}$/.exec(rule)?.[1];
  if (whole !== undefined) return member(args, whole);
  let isKnown = true;
  const text = rule.replace(/\{\{|\}\}|\{([^{}]+)\}/g, (token, name: string | undefined) => {
    const value = name === undefined ? token.slice(1) : member(args, name);
    isKnown &&= value !== undefined && typeof value !== "object";
    return isKnown ? String(value) : "";
  });
  return isKnown ? text : ANYTHING;
}
