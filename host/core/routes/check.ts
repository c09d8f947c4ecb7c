// Finds a route that could never be met, or would not mean what it says. The build and the loader both ask.
import type { Route } from "../model/definition.ts";
import type { Reference } from "../model/template.ts";
import { piecesOf, type Rule, spansSegments } from "./rule-tree.ts";
import { type ParsedRoute, rulesIn, SPREAD } from "./tree.ts";

const USAGE: ReadonlyMap<string, string> = new Map([
  ["$forEach", '{ $forEach: "{argument}", items: [rule] }'],
  ["$ifGiven", '{ $ifGiven: "{argument}", value: rule }'],
  ["$listOf", "{ $listOf: [rule] }"],
  ["$join", '{ $join: ["text {name}"] }'],
  ["$base64", "{ $base64: text }"],
  ["$base64url", "{ $base64url: text }"],
]);

/** What is wrong with a route, if anything, as a sentence without its full stop. */
export function problemWithRules(declared: Route, route: ParsedRoute): string | undefined {
  if (declared.reads && route.method !== "POST") return "`reads` is for a POST";
  const query = piecesOf(graphqlQuery(route) ?? { kind: "any" }).filter((piece) => typeof piece === "string");
  if (declared.reads && /(?:^|\})[\s,]*mutation\b/.test(query.join(""))) return "`reads` is not for a GraphQL mutation";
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

/** The rule for what a GraphQL server would take as the query: the body's member `query`, or else all of the body. */
export function graphqlQuery({ body, query }: ParsedRoute): Rule | undefined {
  const whole = "rule" in body ? body.rule : undefined;
  const members = whole?.kind === "object" ? whole.members : body.kind === "form" ? body.fields : undefined;
  return query.get("query")?.rule ?? (members ? (members.get("query") ?? members.get(SPREAD))?.rule : whole);
}

function problemWithRule(rule: Rule): string | undefined {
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
