import type { Rules } from "../model/definition.ts";
import { referencesIn } from "../model/template.ts";
import type { Bindings } from "./bindings.ts";
import { faultIn } from "./body.ts";
import { parseFields, percentDecode } from "./fields.ts";
import { compileMembers, compileRule } from "./rule.ts";

type Test = (text: string, bindings: Bindings) => boolean;

/** Servers give these a meaning inside a segment (`files/x:copy`), so a value must escape them. */
const SEGMENT_DELIMITER = /[:;]/g;

export function compilePath(rule: string): Test {
  const firstOpen = rule.search(/[^/]*[{*]/);
  if (firstOpen < 0) return (path) => path === rule;
  const fixed = rule.slice(0, firstOpen);
  const segments = rule.slice(firstOpen).split("/").map(compileSegment);
  return (path, bindings) => {
    if (!path.startsWith(fixed)) return false;
    const rest = path.slice(fixed.length);
    const given = rest.includes("/") ? rest.split("/") : [rest];
    return given.length === segments.length && segments.every((accepts, at) => accepts(given[at] ?? "", bindings));
  };
}

function compileSegment(rule: string): Test {
  if (!/[{*]/.test(rule)) return (segment) => segment === rule;
  const { accepts } = compileRule(rule, "text");
  const delimiters = rule.match(SEGMENT_DELIMITER)?.length;
  return (segment, bindings) => {
    const value = percentDecode(segment);
    return !!value && segment.match(SEGMENT_DELIMITER)?.length === delimiters && accepts(value, bindings);
  };
}

/** Gives what is wrong with a URL's `search`, if anything. */
export function compileQuery(rules: Rules): (search: string, bindings: Bindings) => string | undefined {
  const { firstFault } = compileMembers(rules, "text");
  // Rules that refer to nothing judge a text alike in every call, and most calls send the same one.
  const isFixed = referencesIn(rules).length === 0;
  let passed: string | undefined;
  return (search, bindings) => {
    if (search === passed) return undefined;
    const fields = parseFields(search.slice(1));
    const fault = fields ? faultIn("query value", firstFault(fields, bindings)) : "its query is ambiguous";
    if (isFixed && !fault) passed = search;
    return fault;
  };
}
