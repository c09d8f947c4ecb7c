// Parses one declared rule: what one value in a request may be.
import { isJsonObject, type Json, type JsonObject } from "../common/json.ts";
import { parseTemplate, type Reference, type Template } from "../model/template.ts";
import type { Base64 } from "./encodings.ts";

export type Rule =
  /** `"*"`: whatever the tool chooses, or nothing. */
  | { readonly kind: "any" }
  | { readonly kind: "constant"; readonly value: string | number | boolean | null }
  /** `"{name}"` or `"{route.a.b}"`: an approved argument or a member of an earlier reply. Absent exactly when that is. */
  | { readonly kind: "reference"; readonly reference: Reference }
  /** `"text {name} text"`: the same, written into a string. */
  | { readonly kind: "template"; readonly pieces: Template }
  /** `{ "$join": [...] }`: those of these texts that are present, one after another. */
  | { readonly kind: "join"; readonly texts: readonly Template[] }
  /** `{ "$base64url": rule }`: a text that meets the rule, encoded. */
  | { readonly kind: "encoded"; readonly encoding: Base64; readonly rule: Rule }
  /** `{ "$oneOf": [...] }`: any of these. Absent only when all of them would be. */
  | { readonly kind: "oneOf"; readonly choices: readonly Rule[] }
  /** `{ "$ifGiven": "{name}", "value": rule }`: absent when that argument is, whatever constants the rule holds. */
  | { readonly kind: "ifGiven"; readonly argument: Reference; readonly rule: Rule }
  /** Exactly these items or members. It may be absent if all of them may. */
  | { readonly kind: "array"; readonly items: readonly Rule[] }
  | { readonly kind: "object"; readonly members: Members }
  /** `{ "$forEach": "{list}", "items": [...] }`: these items for each element, which the list's name then stands for. */
  | { readonly kind: "forEach"; readonly list: Reference; readonly items: readonly Rule[] }
  /** `{ "$listOf": [...] }`: any number of items, each of which meets one of these. */
  | { readonly kind: "listOf"; readonly choices: readonly Rule[] };

/** Rules by name. An optional one, declared as `"name?"`, may always be absent. */
export type Members = ReadonlyMap<string, Member>;
export type Member = { readonly rule: Rule; readonly optional: boolean };

/** `routes` holds the names of the tool's routes, which tell a member of a reply from one of an argument. */
export function parseRule(declared: Json, routes: readonly string[] = []): Rule {
  if (declared === "*") return { kind: "any" };
  if (Array.isArray(declared)) return { kind: "array", items: declared.map((item) => parseRule(item, routes)) };
  if (isJsonObject(declared)) {
    return parseOperator(declared, routes) ?? { kind: "object", members: parseMembers(declared, routes) };
  }
  if (typeof declared !== "string") return { kind: "constant", value: declared };
  const pieces = parseTemplate(declared, routes);
  const [first = ""] = pieces;
  if (pieces.length > 1 || (typeof first !== "string" && first.source === "guest")) return { kind: "template", pieces };
  return typeof first === "string" ? { kind: "constant", value: first } : { kind: "reference", reference: first };
}

function parseOperator(declared: JsonObject, routes: readonly string[]): Rule | undefined {
  const parseAll = (rules: Json[]): Rule[] => rules.map((rule) => parseRule(rule, routes));
  const { $oneOf, $listOf, $join, $base64, $base64url, $forEach, items, $ifGiven, value } = declared;
  if (Array.isArray($oneOf)) return { kind: "oneOf", choices: parseAll($oneOf) };
  const size = Object.keys(declared).length;
  const subject = $forEach ?? $ifGiven;
  const named = size === 2 && typeof subject === "string" ? parseRule(subject, routes) : undefined;
  if (named?.kind === "reference" && named.reference.source === "argument" && !named.reference.encoding) {
    if ($forEach && Array.isArray(items)) return { kind: "forEach", list: named.reference, items: parseAll(items) };
    if ($ifGiven && value !== undefined)
      return { kind: "ifGiven", argument: named.reference, rule: parseRule(value, routes) };
  }
  if (size !== 1) return undefined;
  if (Array.isArray($listOf)) return { kind: "listOf", choices: parseAll($listOf) };
  if (Array.isArray($join) && $join.every((text) => typeof text === "string")) {
    return { kind: "join", texts: $join.map((text) => parseTemplate(text, routes)) };
  }
  const text = $base64 ?? $base64url;
  if (text === undefined) return undefined;
  return { kind: "encoded", encoding: "$base64" in declared ? "base64" : "base64url", rule: parseRule(text, routes) };
}

export function parseMembers(declared: JsonObject, routes: readonly string[]): Members {
  return new Map(
    Object.entries(declared).map(([key, rule]) => [
      key.replace(/\?$/, ""),
      { rule: parseRule(rule, routes), optional: key.endsWith("?") },
    ]),
  );
}

/** As an item of an array, such a rule stands for its own items, and not for a list in the list. */
export function isRepetition(rule: Rule): rule is Extract<Rule, { kind: "forEach" | "listOf" }> {
  return rule.kind === "forEach" || rule.kind === "listOf";
}

/** A rule, and the rules that it stands in, outermost first. */
export interface PlacedRule {
  readonly rule: Rule;
  readonly outer: readonly Rule[];
}

/** A rule and every rule inside it. */
export function rulesWithin(rule: Rule, outer: readonly Rule[] = []): PlacedRule[] {
  const around = [...outer, rule];
  return [{ rule, outer }, ...innerRules(rule).flatMap((inner) => rulesWithin(inner, around))];
}

function innerRules(rule: Rule): readonly Rule[] {
  if ("items" in rule) return rule.items;
  if ("choices" in rule) return rule.choices;
  if ("members" in rule) return [...rule.members.values()].map((member) => member.rule);
  return "rule" in rule ? [rule.rule] : [];
}

/** The text of a rule that is one. Empty for any other. */
export function piecesOf(rule: Rule): Template {
  if (rule.kind === "constant") return [`${rule.value}`];
  if (rule.kind === "reference") return [rule.reference];
  if (rule.kind === "join") return rule.texts.flat();
  return rule.kind === "template" ? rule.pieces : [];
}

/** Whether a rule for a segment of a path holds `{+name}`, and so stands for several. */
export function spansSegments(rule: Rule): boolean {
  return piecesOf(rule).some((piece) => typeof piece !== "string" && piece.encoding === "path");
}
