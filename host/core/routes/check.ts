// Finds a route that could never be met, or would not mean what it says. The build and the loader both ask.
import type { Route } from "../model/definition.ts";
import type { Reference } from "../model/template.ts";
import { piecesOf, type Rule, spansSegments } from "./rule-tree.ts";
import { type ParsedRoute, rulesIn, SPREAD } from "./tree.ts";

const USAGE: ReadonlyMap<string, string> = new Map([
  ["$forEach", '{ $forEach: "{list}", items: [rule] }'],
  ["$listOf", "{ $listOf: [rule] }"],
  ["$concat", '{ $concat: ["text {name}"] }'],
  ["$base64", "{ $base64: text }"],
  ["$base64url", "{ $base64url: text }"],
]);

/** What is wrong with a route, if anything, as a sentence without its full stop. */
export function problemWithRules(declared: Route, route: ParsedRoute): string | undefined {
  if (declared.reads && route.method !== "POST") return "`reads` is for a POST";
  if (route.idempotencyKey && !route.writes) return "`idempotencyKey` is for a write";
  if (route.forEach && !isArgument(route.forEach)) return '`forEach` takes an argument, as in "{ids}"';
  const spanning = route.path
    .filter(spansSegments)
    .flatMap(piecesOf)
    .filter((piece) => typeof piece !== "string");
  if (spanning.length > 1 || spanning[0]?.source === "reply") {
    return "A path may have one {+name}, which is an argument and shares its segment with no other";
  }
  const contents = route.body.kind === "parts" ? route.body.parts.map((part) => part.content) : [route.body];
  const fields = [route.query, ...contents.flatMap((content) => (content.kind === "form" ? [content.fields] : []))];
  const spreads = fields.flatMap((each) => each.get(SPREAD)?.rule ?? []);
  if (spreads.some((rule) => rule.kind !== "reference" || !isArgument(rule.reference))) {
    return `"${SPREAD}" takes an argument, as in "{body}"`;
  }
  const fieldNames = fields.flatMap((each) => [...each.keys()].flatMap((name) => name.split(/[[\]]/)));
  return (
    misspelt(fieldNames) ??
    rulesIn(route)
      .map(({ rule }) => problemWithRule(rule))
      .find(Boolean)
  );
}

function problemWithRule(rule: Rule): string | undefined {
  if (rule.kind === "forEach" && !isArgument(rule.list)) return '$forEach takes an argument, as in "{edits}"';
  if (rule.kind === "encoded" && ("members" in rule.rule || "items" in rule.rule))
    return `$${rule.encoding} takes text`;
  return rule.kind === "object" ? misspelt([...rule.members.keys()]) : undefined;
}

/** An operator that is written wrongly has been read as a plain member. */
function misspelt(names: readonly string[]): string | undefined {
  const name = names.find((each) => USAGE.has(each));
  return name && `${name} is written ${USAGE.get(name)}`;
}

function isArgument({ source, encoding }: Reference): boolean {
  return source === "argument" && !encoding;
}
