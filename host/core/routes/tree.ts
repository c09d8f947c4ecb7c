// Parses a declared route into the tree that the matcher, the code generator and `inspect` all walk.
import { isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import { type HttpMethod, type Route, splitRouteUrl, type ToolDefinition } from "../model/definition.ts";
import { parseTemplate, type Reference, referencesIn, type Template, templatesIn } from "../model/template.ts";

/** What one value in a request may be. */
export type Rule =
  /** `"*"`: whatever the tool chooses, or nothing. */
  | { readonly kind: "any" }
  | { readonly kind: "constant"; readonly value: string | number | boolean | null }
  /** `"{name}"` or `"{route.a.b}"`: an approved argument or a member of an earlier reply. Absent exactly when that is. */
  | { readonly kind: "reference"; readonly reference: Reference }
  /** `"text {name} text"`: the same, written into a string. */
  | { readonly kind: "template"; readonly pieces: Template }
  /** `{ "$oneOf": [...] }`: any of these. Absent only when all of them would be. */
  | { readonly kind: "oneOf"; readonly choices: readonly Rule[] }
  /** Exactly these items or members. It may be absent if all of them may. */
  | { readonly kind: "array"; readonly items: readonly Rule[] }
  | { readonly kind: "object"; readonly members: Members };

/** Rules by name. An optional one, declared as `"name?"`, may always be absent. */
export type Members = ReadonlyMap<string, Member>;
type Member = { readonly rule: Rule; readonly optional: boolean };

export type Content =
  | { readonly kind: "none" }
  | { readonly kind: "json" | "text"; readonly rule: Rule }
  | { readonly kind: "form"; readonly fields: Members };

/** One with a `name` is a `multipart/form-data` field. Only the build knows a `filename`: a host allows any. */
export interface PartRule {
  readonly name: string | undefined;
  readonly type: Rule | undefined;
  readonly filename: Rule | undefined;
  readonly content: Content;
}

export type Body = Content | { readonly kind: "parts"; readonly parts: readonly PartRule[] };

export interface ParsedRoute {
  readonly name: string;
  readonly method: HttpMethod;
  readonly origin: string;
  /** A rule for each segment. */
  readonly path: readonly Rule[];
  readonly query: Members;
  readonly headers: Members;
  readonly body: Body;
  /** From `when`: arguments that must be given, or must not. */
  readonly conditions: readonly { readonly name: string; readonly given: boolean }[];
  /** With a reference: only when that value is present. */
  readonly repeatable: boolean | Reference;
  readonly precondition: Reference | undefined;
  /** Its text is imported into a spreadsheet: always, or when a member of a reply or of its own JSON has this value. */
  readonly noFormulas: boolean | { readonly member: Reference | string; readonly value: string };
  /** The references that stand before a line break in a text. One of their own would add a line, such as a mail header. */
  readonly singleLine: readonly Reference[];
  /** Every reference in the route. */
  readonly references: readonly Reference[];
}

const parsed = new WeakMap<ToolDefinition, readonly ParsedRoute[]>();

/** A tool's routes, parsed at first use. */
export function routesOf(tool: ToolDefinition): readonly ParsedRoute[] {
  const routes = parsed.get(tool) ?? Object.entries(tool.routes ?? {}).map(([name, route]) => parseRoute(name, route));
  parsed.set(tool, routes);
  return routes;
}

export function parseRoute(name: string, route: Route): ParsedRoute {
  const { origin, path } = splitRouteUrl(route.url);
  const [[key, value = ""] = []] = Object.entries(route.noFormulas ?? {});
  const [reference] = referencesIn(key);
  const words = route.when?.split(" ") ?? [];
  return {
    name,
    method: route.method,
    origin,
    path: path.split("/").slice(1).map(parseRule),
    query: flattened(parseMembers(route.query ?? {})),
    headers: parseMembers(route.headers ?? {}),
    body: route.parts ? { kind: "parts", parts: route.parts.map(parsePart) } : parseContent(route),
    conditions: words.map((word) => ({ name: word.replace(/^!/, ""), given: !word.startsWith("!") })),
    repeatable: referencesIn(route.repeatable)[0] ?? route.repeatable === true,
    precondition: referencesIn(route.precondition)[0],
    singleLine: templatesIn(route)
      .flatMap(beforeLineBreak)
      .filter(({ text }) => !route.multiline?.includes(text)),
    noFormulas: key ? { member: reference ?? key, value } : route.noFormulas === true,
    references: referencesIn([route, key]),
  };
}

export const LINE_BREAK: RegExp = /[\r\n]/;

function beforeLineBreak(template: Template): Reference[] {
  const last = template.findLastIndex((piece) => typeof piece === "string" && LINE_BREAK.test(piece));
  return template.slice(0, last + 1).filter((piece) => typeof piece !== "string");
}

export function parseRule(declared: Json): Rule {
  if (declared === "*") return { kind: "any" };
  if (Array.isArray(declared)) return { kind: "array", items: declared.map(parseRule) };
  if (isJsonObject(declared)) {
    const { $oneOf: choices } = declared;
    if (Array.isArray(choices)) return { kind: "oneOf", choices: choices.map(parseRule) };
    return { kind: "object", members: parseMembers(declared) };
  }
  if (typeof declared !== "string") return { kind: "constant", value: declared };
  const pieces = parseTemplate(declared);
  const [first = ""] = pieces;
  if (pieces.length > 1) return { kind: "template", pieces };
  return typeof first === "string" ? { kind: "constant", value: first } : { kind: "reference", reference: first };
}

function parseMembers(declared: JsonObject): Members {
  return new Map(
    Object.entries(declared).map(([key, rule]) => [
      key.replace(/\?$/, ""),
      { rule: parseRule(rule), optional: key.endsWith("?") },
    ]),
  );
}

/** In a query or a form, each member of an object is a field of its own, named `name[key]`. */
function flattened(fields: Members): Members {
  const entries = [...fields].flatMap(([name, { rule, optional }]): [string, Member][] => {
    const isNumbered = rule.kind === "array" && rule.items.some((item) => item.kind === "object");
    const items = isNumbered && rule.items.map((item, at) => [at, { rule: item, optional }] as const);
    const inner = rule.kind === "object" ? [...rule.members] : items;
    if (!inner) return [[name, { rule, optional }]];
    return [
      ...flattened(
        new Map(inner.map(([key, it]) => [`${name}[${key}]`, { ...it, optional: optional || it.optional }])),
      ),
    ];
  });
  return new Map(entries);
}

function parseContent({ json, form, text }: Pick<Route, "json" | "form" | "text">): Content {
  if (json !== undefined) return { kind: "json", rule: parseRule(json) };
  if (form) return { kind: "form", fields: flattened(parseMembers(form)) };
  return text === undefined ? { kind: "none" } : { kind: "text", rule: parseRule(text) };
}

function parsePart(part: NonNullable<Route["parts"]>[number] & { filename?: string }): PartRule {
  const [type, filename] = [part.type, part.filename].map((rule) => (rule === undefined ? rule : parseRule(rule)));
  return { name: part.name, type, filename, content: parseContent(part) };
}

/** The argument that is the whole text of a body or a part. Only there can the host write a withheld one. */
export function wholeText(body: Body): string | undefined {
  const reference = body.kind === "text" && body.rule.kind === "reference" ? body.rule.reference : undefined;
  return reference?.path.length === 0 ? reference.root : undefined;
}

/** The `wholeText` of a route's body, or of each of its parts. */
export function wholeTexts({ body }: ParsedRoute): string[] {
  return (body.kind === "parts" ? body.parts.map((part) => part.content) : [body]).flatMap((it) => wholeText(it) ?? []);
}

/** Whether a route's `when` holds for these arguments. `false` counts as not given. */
export function applies({ conditions }: ParsedRoute, args: JsonObject): boolean {
  return conditions.every(({ name, given }) => ((member(args, name) ?? false) !== false) === given);
}
