// Matches one value of a request against its rule.
import { canonicalJson, isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import type { Template } from "../model/template.ts";
import type { Bindings } from "./bindings.ts";
import type { Members, Rule } from "./tree.ts";

/** In JSON a value keeps its type. In a path, query, header or form it is written as text. */
type Place = "json" | "text";

/** Texts are compared many characters at a time. */
const CHARACTERS_PER_STEP = 64;
const STEPS_PER_MEMBER = 8;

/** Whether a rule allows a value. Undefined stands for a value that is absent. */
export function allows(rule: Rule, value: Json | undefined, place: Place, bindings: Bindings): boolean {
  bindings.spend(1);
  switch (rule.kind) {
    case "any":
      return place === "json" || !Array.isArray(value);
    case "constant":
      return value !== undefined && isSame(place === "text" ? String(rule.value) : rule.value, value, bindings);
    case "reference": {
      const allowed = bindings.valuesOf(rule.reference);
      if (value === undefined) return isAbsent(allowed, place);
      return allowed.some((each) => isSame(place === "json" ? each : asSent(each, value, bindings), value, bindings));
    }
    case "template":
      if (value !== undefined) return typeof value === "string" && matchesTemplate(rule.pieces, value, bindings);
      return rule.pieces.some((piece) => typeof piece !== "string" && isAbsent(bindings.valuesOf(piece), place));
    case "oneOf":
      return rule.choices[value === undefined ? "every" : "some"]((choice) => allows(choice, value, place, bindings));
    case "array":
      if (value !== undefined && !Array.isArray(value)) return false;
      return matchInOrder(rule.items, value ?? [], (inner, item) => allows(inner, item, place, bindings));
    case "object":
      if (value !== undefined && !isJsonObject(value)) return false;
      return firstFault(rule.members, value ?? {}, place, bindings) === undefined;
  }
}

/** The first name that is unlisted, wrong or missing. */
export function firstFault(rules: Members, sent: JsonObject, place: Place, bindings: Bindings): string | undefined {
  const names = Object.keys(sent);
  bindings.spend(STEPS_PER_MEMBER * names.length + rules.size);
  for (const name of names) if (!rules.has(name)) return name;
  for (const [name, { rule, optional }] of rules) {
    const value = member(sent, name);
    if (!(value === undefined && optional) && !allows(rule, value, place, bindings)) return name;
  }
  return undefined;
}

/** Whether each item meets the next rule, passing over rules whose item may be absent. */
export function matchInOrder<R, Item>(
  rules: readonly R[],
  items: readonly Item[],
  meets: (rule: R, item: Item | undefined) => boolean,
): boolean {
  let next = 0;
  for (const rule of rules) {
    if (next < items.length && meets(rule, items[next])) next++;
    else if (!meets(rule, undefined)) return false;
  }
  return next === items.length;
}

/** Whether a reference has nothing to send. As text, an empty list or object makes no field. */
function isAbsent(values: readonly Json[], place: Place): boolean {
  return values.every((value) => place === "text" && isEmpty(value));
}

function isEmpty(value: Json): boolean {
  if (!isJsonObject(value)) return Array.isArray(value) && value.length === 0;
  return Object.values(value).every((inner) => inner === null || isEmpty(inner));
}

function isSame(allowed: Json, sent: Json, bindings: Bindings): boolean {
  if (typeof allowed === "string") bindings.spend(allowed.length / CHARACTERS_PER_STEP);
  if (typeof allowed !== "object" || typeof sent !== "object") return allowed === sent;
  const [allowedText, sentText] = [canonicalJson(allowed), canonicalJson(sent)];
  bindings.spend(allowedText.length + sentText.length);
  return allowedText === sentText;
}

/** Whether a text is the template with some allowed values in it. It tracks positions, and so never backtracks. */
function matchesTemplate(template: Template, text: string, bindings: Bindings): boolean {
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

/** An allowed value in the form that it was sent in: a text, a repeated name's texts, or fields with [keys]. */
function asSent(allowed: Json, sent: Json, bindings: Bindings): Json {
  if (isJsonObject(sent)) return Object.fromEntries(keyedFields(allowed, "", bindings));
  if (Array.isArray(allowed) && Array.isArray(sent)) return allowed.map((item) => asText(item, bindings));
  return asText(allowed, bindings);
}

/** A value as `parseFields` gives it from `name[key]=value`. A list is numbered only if it holds an object. */
function keyedFields(value: Json, keys: string, bindings: Bindings): [keys: string, text: Json][] {
  bindings.spend(STEPS_PER_MEMBER + keys.length);
  if (isJsonObject(value) || (Array.isArray(value) && value.some(isJsonObject))) {
    return Object.entries(value).flatMap(([key, inner]) => {
      // Such a key would pass for other keys, so it gives a field that no request has.
      if (!/^[^[\]]+$/.test(key)) return [["", null]];
      return inner === null ? [] : keyedFields(inner, `${keys}[${key}]`, bindings);
    });
  }
  const [first, ...more] = [value].flat().map((item) => asText(item, bindings));
  return first === undefined ? [] : [[keys, more.length > 0 ? [first, ...more] : first]];
}

/** A value as text. A list is joined with commas. */
export function asText(value: Json, bindings: Bindings): string {
  if (typeof value === "string") return value;
  const text = Array.isArray(value)
    ? value.map((element) => asText(element, bindings)).join(",")
    : JSON.stringify(value);
  bindings.spend(text.length);
  return text;
}
