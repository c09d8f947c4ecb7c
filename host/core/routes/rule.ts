// Turns the rules of domain/definition.ts into tests.
import { canonicalJson, isJsonObject, type Json, member } from "../common/json.ts";
import type { Rule, Rules } from "../model/definition.ts";
import { parseTemplate, type Template } from "../model/template.ts";
import type { Bindings } from "./bindings.ts";

/** In JSON a value keeps its type. In a path, query, header or form it is written as text. */
export type Place = "json" | "text";

interface Matcher {
  accepts(value: Json, bindings: Bindings): boolean;
  mayBeAbsent(bindings: Bindings): boolean;
}

export interface MembersMatcher extends Matcher {
  /** The first name that is unlisted, wrong or missing. */
  firstFault(members: Readonly<Record<string, Json>>, bindings: Bindings): string | undefined;
}

/** Texts are compared many characters at a time. */
const CHARACTERS_PER_STEP = 64;
const STEPS_PER_MEMBER = 8;

export function compileRule(rule: Rule, place: Place): Matcher {
  if (rule === "*")
    return { accepts: (value) => place === "json" || typeof value === "string", mayBeAbsent: () => true };
  if (typeof rule === "string") return compileTemplate(parseTemplate(rule), place);
  if (Array.isArray(rule)) return compileElements(rule.map((element) => compileRule(element, place)));
  if (!isJsonObject(rule)) return compileConstant(place === "text" ? String(rule) : rule);
  if (!Array.isArray(rule.$oneOf)) return compileMembers(rule, place);
  const choices = rule.$oneOf.map((choice) => compileRule(choice, place));
  return {
    accepts: (value, bindings) => choices.some((choice) => choice.accepts(value, bindings)),
    mayBeAbsent: (bindings) => choices.every((choice) => choice.mayBeAbsent(bindings)),
  };
}

function compileConstant(constant: Json): Matcher {
  const steps = 1 + String(constant).length / CHARACTERS_PER_STEP;
  return {
    accepts: (value, bindings) => {
      bindings.spend(steps);
      return value === constant;
    },
    mayBeAbsent: () => false,
  };
}

export function compileMembers(rules: Rules, place: Place): MembersMatcher {
  const matchers = new Map<string, Matcher>();
  for (const [name, rule] of Object.entries(rules)) {
    const matcher = compileRule(rule, place);
    if (name.endsWith("?")) matchers.set(name.slice(0, -1), { ...matcher, mayBeAbsent: () => true });
    else matchers.set(name, matcher);
  }
  const firstFault: MembersMatcher["firstFault"] = (members, bindings) => {
    const names = Object.keys(members);
    bindings.spend(STEPS_PER_MEMBER * names.length);
    for (const name of names) if (!matchers.has(name)) return name;
    for (const [name, matcher] of matchers) {
      const value = member(members, name);
      if (!(value === undefined ? matcher.mayBeAbsent(bindings) : matcher.accepts(value, bindings))) return name;
    }
    return undefined;
  };
  return {
    firstFault,
    accepts: (value, bindings) => isJsonObject(value) && firstFault(value, bindings) === undefined,
    mayBeAbsent: (bindings) => firstFault({}, bindings) === undefined,
  };
}

function compileElements(matchers: readonly Matcher[]): Matcher {
  return {
    accepts: (value, bindings) =>
      Array.isArray(value) &&
      matchInOrder(matchers, value, bindings, (matcher, item) => matcher.accepts(item, bindings)),
    mayBeAbsent: (bindings) => matchers.every((matcher) => matcher.mayBeAbsent(bindings)),
  };
}

/** Whether each item meets the next rule, passing over rules whose value may be absent. */
export function matchInOrder<M extends Pick<Matcher, "mayBeAbsent">, Item>(
  matchers: readonly M[],
  items: readonly Item[],
  bindings: Bindings,
  accepts: (matcher: M, item: Item) => boolean,
): boolean {
  let next = 0;
  for (const matcher of matchers) {
    if (next < items.length && accepts(matcher, items[next] as Item)) next++;
    else if (!matcher.mayBeAbsent(bindings)) return false;
  }
  return next === items.length;
}

function compileTemplate(template: Template, place: Place): Matcher {
  const references = template.filter((piece) => typeof piece !== "string");
  if (references.length === 0) return compileConstant(template.join(""));
  const whole = template.length === 1 ? references[0] : undefined;
  const isNothing = (value: Json): boolean => place === "text" && Array.isArray(value) && value.length === 0;
  return {
    accepts: (value, bindings) => {
      if (typeof value === "string" && !(whole && place === "json")) return spells(template, value, bindings);
      const isSent = (allowed: Json): boolean => {
        if (place === "json") return isSame(allowed, value, bindings);
        if (!Array.isArray(allowed)) return false;
        const texts = allowed.map((element) => asText(element, bindings));
        return isSame(texts, value, bindings);
      };
      return !!whole && bindings.valuesOf(whole).some(isSent);
    },
    mayBeAbsent: (bindings) => references.some((reference) => bindings.valuesOf(reference).every(isNothing)),
  };
}

function isSame(allowed: Json, sent: Json, bindings: Bindings): boolean {
  if (typeof allowed === "string") bindings.spend(allowed.length / CHARACTERS_PER_STEP);
  if (typeof allowed !== "object" || typeof sent !== "object") return allowed === sent;
  const [allowedText, sentText] = [canonicalJson(allowed), canonicalJson(sent)];
  bindings.spend(allowedText.length + sentText.length);
  return allowedText === sentText;
}

/** Tracks the set of reachable positions, so that no choice of values can make it backtrack. */
function spells(template: Template, text: string, bindings: Bindings): boolean {
  let positions = [0];
  for (const piece of template) {
    const reached: number[] = [];
    for (const value of typeof piece === "string" ? [piece] : bindings.valuesOf(piece)) {
      const word = asText(value, bindings);
      for (const at of positions) {
        bindings.spend(1 + reached.length + word.length / CHARACTERS_PER_STEP);
        const end = at + word.length;
        if (text.slice(at, end) === word && !reached.includes(end)) reached.push(end);
      }
    }
    positions = reached;
  }
  return positions.includes(text.length);
}

/** Within one value, a list is joined with commas. */
function asText(value: Json, bindings: Bindings): string {
  if (typeof value === "string") return value;
  const text = Array.isArray(value)
    ? value.map((element) => asText(element, bindings)).join(",")
    : JSON.stringify(value);
  bindings.spend(text.length);
  return text;
}
