// A route in words. `<name>` is a value that the caller gives, and so one that an approval shows.
import { isJsonObject, type Json } from "../../core/common/json.ts";
import { truncate } from "../../core/common/text.ts";
import {
  type BodyRule,
  conditionsOf,
  type HttpMethod,
  isRead,
  type Route,
  splitRouteUrl,
} from "../../core/model/definition.ts";
import { parseTemplate } from "../../core/model/template.ts";

const VERBS: Readonly<Record<HttpMethod, string>> = {
  GET: "read",
  HEAD: "read",
  POST: "send to",
  PUT: "replace",
  PATCH: "change",
  DELETE: "delete",
};

const FREE = "<anything>";
const MAX_CONSTANT_LENGTH = 24;

/** Without `full`, it leaves out headers and a read's query, and cuts a query's long constants short. */
export function routeWords(name: string, route: Route, full: boolean): string {
  const body = routeBody(route);
  const line = routeAddress(route) + (body ? ` with ${body}` : "");
  if (full) return [line, ...routeDetails(route), `named ${name}`].join("; ");
  const query = Object.entries(isRead(route.method) ? {} : (route.query ?? {})).map(([key, rule]) => [
    key,
    typeof rule === "string" && !rule.includes("{") ? truncate(rule, MAX_CONSTANT_LENGTH) : rule,
  ]);
  return query.length > 0 ? `${line}; query ${ruleWords(Object.fromEntries(query))}` : line;
}

function routeAddress({ method, url }: Route): string {
  const { origin, path } = splitRouteUrl(url);
  const segments = path.split("/").map((segment) => (segment === "*" ? FREE : templateWords(segment)));
  return `${VERBS[method]} ${new URL(origin).host}${segments.join("/")} (${method})`;
}

function routeBody(body: BodyRule): string | undefined {
  if (body.parts) return body.parts.map(partWords).join(", then ");
  if (body.form) return `the form ${ruleWords(body.form)}`;
  if (body.text !== undefined) return `the text ${ruleWords(body.text)}`;
  return body.json === undefined ? undefined : ruleWords(body.json);
}

/** All that a route allows besides its address and body. */
function routeDetails(route: Route): string[] {
  const { query = {}, headers = {}, repeatable, precondition } = route;
  const conditions = conditionsOf(route).map(({ name, given }) => `${given ? "with" : "without"} <${name}>`);
  return [
    Object.keys(query).length > 0 && `query ${ruleWords(query)}`,
    Object.keys(headers).length > 0 && `headers ${ruleWords(headers)}`,
    conditions.length > 0 && `only ${conditions.join(" and ")}`,
    repeatable === true && "may be retried",
    typeof repeatable === "string" && `may be retried, given ${ruleWords(repeatable)}`,
    precondition !== undefined && `retried only while ${ruleWords(precondition)} is unchanged`,
  ].filter((detail) => typeof detail === "string");
}

export function ruleWords(rule: Json): string {
  if (rule === "*") return FREE;
  if (typeof rule === "string") {
    const [piece, ...rest] = parseTemplate(rule);
    return typeof piece === "object" && rest.length === 0 ? templateWords(rule) : JSON.stringify(templateWords(rule));
  }
  if (Array.isArray(rule)) return `[${rule.map(ruleWords).join(", ")}]`;
  if (!isJsonObject(rule)) return JSON.stringify(rule);
  if (Array.isArray(rule.$oneOf)) return rule.$oneOf.map(ruleWords).join(" or ");
  const members = Object.entries(rule).map(
    ([name, value]) => `${/^[\w.-]+\??$/.test(name) ? name : JSON.stringify(name)}: ${ruleWords(value)}`,
  );
  return `{${members.join(", ")}}`;
}

function partWords(part: NonNullable<BodyRule["parts"]>[number]): string {
  const name = part.name === undefined ? "" : ` named ${JSON.stringify(part.name)}`;
  const type = part.type === undefined ? "" : ` of type ${ruleWords(part.type)}`;
  return `${routeBody(part) ?? "nothing"}${name}${type}`;
}

/** Only a reference is written in angle brackets, so a constant cannot pass for one, nor one for `<anything>`. */
function templateWords(text: string): string {
  const words = parseTemplate(text).map((piece) => {
    if (typeof piece === "string") return piece.replaceAll("<", "\\<");
    if (piece.path.length > 0) return `<${piece.path.join(".")} from the reply to ${piece.root}>`;
    return piece.root === "anything" ? '<"anything">' : `<${piece.root}>`;
  });
  return words.join("");
}
