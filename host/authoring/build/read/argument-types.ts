// Checks each argument that a route names against the action's input: that it is there, and fits where it stands.
import type { Reference } from "../../../core/model/template.ts";
import { piecesOf, type Rule, rulesWithin } from "../../../core/routes/rule-tree.ts";
import { type ParsedRoute, rulesIn } from "../../../core/routes/tree.ts";
import { type ClassType, type Member, membersWithin, type Type } from "../model.ts";

/** What is wrong, if anything, as a sentence without its full stop. */
export function problemWithArguments(input: ClassType, route: ParsedRoute): string | undefined {
  const contents = route.body.kind === "parts" ? route.body.parts.map((part) => part.content) : [route.body];
  const inJson = new Set(
    contents.flatMap((it) => (it.kind === "json" ? rulesWithin(it.rule) : [])).map((it) => it.rule),
  );
  const repeated: Rule[] = route.forEach ? [{ kind: "forEach", list: route.forEach, items: [] }] : [];
  const placed = [
    ...repeated.map((rule) => ({ rule, outer: [] })),
    ...rulesIn(route).map(({ rule, outer }) => ({ rule, outer: [...repeated, ...outer] })),
  ];
  for (const { rule, outer } of placed) {
    for (const reference of "list" in rule ? [rule.list] : "argument" in rule ? [rule.argument] : piecesOf(rule)) {
      if (typeof reference === "string" || reference.source !== "argument") continue;
      const type = typeOf(input, reference, outer);
      if (typeof type === "string") return type;
      if (rule.kind === "forEach" && type.kind !== "Array" && type.kind !== "Json")
        return `"${reference.text}" is not a list`;
      const isJson = piecesOf(rule).length > 0 && (inJson.has(rule) || reference.encoding === "json");
      const problem = isJson && misspelling(reference, type);
      if (problem) return problem;
    }
  }
  return undefined;
}

/** The type that a reference has inside the `outer` rules, or else why it has none. */
function typeOf(input: ClassType, { text, root, path }: Reference, outer: readonly Rule[]): Type | string {
  const lists = outer.flatMap((rule) => (rule.kind === "forEach" ? [rule.list.text] : []));
  // The handler writes such a list, so it can choose the element.
  const isChosen = outer.some((rule) => rule.kind === "listOf");
  let type: Type = input;
  let reached = "";
  for (const name of [root, ...path]) {
    while (isChosen && type.kind === "Array") type = type.element;
    if (type.kind === "Json") return type;
    if (type.kind === "Array")
      return `"{${text}}" passes through the list "${reached}". Use it inside forEach or $forEach`;
    const members: readonly Member[] = type.kind === "class" ? type.members : [];
    const inner: Type | undefined =
      type.kind === "Map" ? type.element : members.find((it) => it.publicName === name && !it.computed)?.type;
    if (!inner) return `"${reached}" has no member "${name}", as callers spell it`;
    reached = reached ? `${reached}.${name}` : name;
    type = inner;
    for (const list of lists) if (list === reached && type.kind === "Array") type = type.element;
  }
  return type;
}

/** A body holds an argument as it was approved, so the service must spell its members as callers do. */
function misspelling({ text }: Reference, type: Type): string | undefined {
  const member = membersWithin(type).find((it) => !it.computed && it.wireName !== it.publicName);
  return (
    member &&
    `"{${text}}" would send "${member.publicName}", as callers spell it, and not "${member.wireName}". ` +
      `Tag its class @verbatim, or place each member, as in ${member.wireName}: "{${text}.${member.publicName}}"`
  );
}
