// Checks that what an action's routes and settings name is there, and can go where they put it.
import type * as Ast from "assemblyscript";
import { referencesIn } from "../../../core/model/template.ts";
import { problemWithRules } from "../../../core/routes/check.ts";
import { parseRoute, wholeTexts } from "../../../core/routes/tree.ts";
import { type Action, type DeclaredRoute, isPayload, membersWithin } from "../model.ts";
import { problemWithArguments } from "./argument-types.ts";
import type { Declaration } from "./declarations.ts";
import type { Declared } from "./names.ts";
import { mistake } from "./sources.ts";

/** Where a mistake is reported. */
type Place = Declared<Ast.Node>;

export function checkDeclaration(action: Action, declaration: Declaration): void {
  if (declaration.kind === "service") {
    checkReferences(action, declaration, declaration.settings);
    return;
  }
  const { name, route, file, node } = declaration;
  checkReferences(action, declaration, [route, route.when?.replace(/\w+/g, "{$&}")]);
  const parsed = parseRoute(name, route, Object.keys(action.routes));
  const problem = problemWithRules(route, parsed) ?? problemWithArguments(action.input, parsed);
  if (problem) throw mistake(file, node, `${problem}.`);
}

export function checkReferences({ name, input, routes }: Action, place: Place, declared: unknown): void {
  for (const { root, path, source } of referencesIn(declared, Object.keys(routes))) {
    if (source !== "argument" || input.members.some((it) => it.publicName === root && !it.computed)) continue;
    const lacks = `${path.length > 0 ? `no route named "${root}", and ` : ""}its input has no member "${root}"`;
    throw mistake(place.file, place.node, `${name} uses this, but ${lacks}.`);
  }
}

/** A route, parsed as its actions read it. One piece of code writes its requests, so they must all read it alike. */
export function asUsedBy(actions: readonly Action[], declared: DeclaredRoute & Place): DeclaredRoute {
  const { name, route, file, node } = declared;
  const [first, ...others] = actions.filter(({ routes }) => routes[name] === route);
  const dotted = referencesIn(route)
    .filter(({ path }) => path.length > 0)
    .map(({ root }) => root);
  const replies = first ? dotted.filter((root) => Object.hasOwn(first.routes, root)) : dotted;
  const mixed = dotted.find((root) =>
    others.some(({ routes }) => Object.hasOwn(routes, root) !== replies.includes(root)),
  );
  if (mixed) throw mistake(file, node, `"${mixed}" is a route in one action and an argument in another. Rename one.`);
  return { ...declared, parsed: parseRoute(name, route, replies) };
}

/** Checks that each `Payload` is used only as a whole body, since the guest never sees it. */
export function checkPayloads(
  { input, fullOutput, routes, services }: Action,
  { file, node }: Place,
  used: readonly Declaration[],
): void {
  const texts = used.flatMap((it) => (it.kind === "route" ? wholeTexts(it.parsed) : []));
  const inner = [...input.members.map((member) => member.type), fullOutput].flatMap((type) => membersWithin(type));
  const misplaced = inner.find(isPayload);
  if (misplaced) {
    throw mistake(
      file,
      node,
      `"${misplaced.name}" is a Payload, which only a member of the input itself can be. Use Text.`,
    );
  }
  for (const { publicName: name } of input.members.filter(isPayload)) {
    const sent = texts.filter((text) => text === name).length;
    const uses = referencesIn([routes, services]).filter(({ text }) => text === name).length;
    if (sent === 0 || uses > sent) {
      throw mistake(
        file,
        node,
        `"${name}" is a Payload: write text: "{${name}}" in a route or a part, and use it nowhere else.`,
      );
    }
  }
}
