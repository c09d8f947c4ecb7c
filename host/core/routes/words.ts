// A route in words. `<name>` is a value that the caller gives, and so one that an approval shows.
import { truncate } from "../common/text.ts";
import { type HttpMethod, isRead } from "../model/definition.ts";
import type { Reference } from "../model/template.ts";
import type { Body, Members, ParsedRoute, PartRule, Rule } from "./tree.ts";

const VERBS: Readonly<Record<HttpMethod, string>> = {
  GET: "read",
  HEAD: "read",
  POST: "send to",
  PUT: "replace",
  PATCH: "change",
  DELETE: "delete",
};

const MAX_CONSTANT_LENGTH = 24;

/** Without `full`, it leaves out headers and a read's query, and cuts a query's long constants short. */
export function routeWords(route: ParsedRoute, full: boolean): string {
  const { name, method, origin, path, query, body } = route;
  const address = `${VERBS[method]} ${new URL(origin).host}/${path.map(segmentWords).join("/")} (${method})`;
  const line = address + (body.kind === "none" ? "" : ` with ${bodyWords(body)}`);
  if (full) return [line, ...routeDetails(route), `named ${name}`].join("; ");
  return isRead(method) || query.size === 0 ? line : `${line}; query ${membersWords(query, MAX_CONSTANT_LENGTH)}`;
}

function segmentWords(rule: Rule): string {
  if (rule.kind === "constant") return pieceWords(`${rule.value}`);
  return rule.kind === "template" ? rule.pieces.map(pieceWords).join("") : ruleWords(rule);
}

function bodyWords(body: Body): string {
  if (body.kind === "none") return "nothing";
  if (body.kind === "parts") return body.parts.map(partWords).join(", then ");
  if (body.kind === "form") return `the form ${membersWords(body.fields)}`;
  return (body.kind === "text" ? "the text " : "") + ruleWords(body.rule);
}

function partWords({ name, type, content }: PartRule): string {
  const named = name === undefined ? "" : ` named ${JSON.stringify(name)}`;
  return bodyWords(content) + named + (type ? ` of type ${ruleWords(type)}` : "");
}

/** All that a route allows besides its address and body. */
function routeDetails(route: ParsedRoute): string[] {
  const { query, headers, conditions, repeatable, precondition, singleLine, noFormulas } = route;
  const only = conditions.map(({ name, given }) => `${given ? "with" : "without"} <${name}>`);
  return [
    query.size > 0 && `query ${membersWords(query)}`,
    headers.size > 0 && `headers ${membersWords(headers)}`,
    only.length > 0 && `only ${only.join(" and ")}`,
    singleLine.length > 0 && `no line break in ${singleLine.map(pieceWords).join(", ")}`,
    noFormulas === true && "its text may hold no spreadsheet formula",
    typeof noFormulas === "object" &&
      `its text may hold no spreadsheet formula if ${pieceWords(noFormulas.member)} is ${JSON.stringify(noFormulas.value)}`,
    repeatable && (repeatable === true ? "may be retried" : `may be retried, given ${pieceWords(repeatable)}`),
    precondition && `retried only while ${pieceWords(precondition)} is unchanged`,
  ].filter((detail) => typeof detail === "string");
}

export function ruleWords(rule: Rule, maxLength: number = Infinity): string {
  switch (rule.kind) {
    case "any":
      return "<anything>";
    case "constant":
      return JSON.stringify(typeof rule.value === "string" ? pieceWords(truncate(rule.value, maxLength)) : rule.value);
    case "reference":
      return pieceWords(rule.reference);
    case "template":
      return JSON.stringify(segmentWords(rule));
    case "oneOf":
      return rule.choices.map((choice) => ruleWords(choice)).join(" or ");
    case "array":
      return `[${rule.items.map((item) => ruleWords(item)).join(", ")}]`;
    case "object":
      return membersWords(rule.members);
  }
}

function membersWords(members: Members, maxLength?: number): string {
  const words = [...members].map(
    ([name, { rule, optional }]) =>
      `${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}${optional ? "?" : ""}: ${ruleWords(rule, maxLength)}`,
  );
  return `{${words.join(", ")}}`;
}

/** Only a reference is written in angle brackets, so a constant cannot pass for one, nor one for `<anything>`. */
function pieceWords(piece: string | Reference): string {
  if (typeof piece === "string") return piece.replaceAll("<", "\\<");
  if (piece.path.length > 0) return `<${piece.path.join(".")} from the reply to ${piece.root}>`;
  return piece.root === "anything" ? '<"anything">' : `<${piece.root}>`;
}
