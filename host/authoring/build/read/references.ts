// Checks that what an action's routes and settings name is there, and can go where they put it.
import type * as Ast from "assemblyscript";
import { referencesIn } from "../../../core/model/template.ts";
import { wholeTexts } from "../../../core/routes/tree.ts";
import { type Action, type ClassType, isPayload, membersWithin } from "../model.ts";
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
  const { route } = declaration;
  checkReferences(action, declaration, [route, route.when?.replace(/\w+/g, "{$&}")]);
  for (const { text } of referencesIn((route.parts ?? [route]).map((body) => body.json)))
    checkSpelling(action.input, declaration, text);
}

export function checkReferences({ name, input, routes }: Action, place: Place, declared: unknown): void {
  for (const { root, path } of referencesIn(declared)) {
    if (path.length === 0 && !input.members.some((it) => it.publicName === root && !it.computed)) {
      throw mistake(place.file, place.node, `${name} uses this, but its input has no member "${root}".`);
    }
    if (path.length > 0 && !Object.hasOwn(routes, root)) {
      throw mistake(place.file, place.node, `${name} uses this, but no route named "${root}".`);
    }
  }
}

/** Refuses an argument whose members the service spells differently: a body holds it as it was approved. */
function checkSpelling(input: ClassType, { file, node }: Place, name: string): void {
  const argument = input.members.find((member) => member.publicName === name);
  const member = argument && membersWithin(argument.type).find((it) => !it.computed && it.wireName !== it.publicName);
  if (!member) return;
  const message =
    `"{${name}}" would send "${member.publicName}", as callers spell it, and not "${member.wireName}". ` +
    `Name the member "${member.publicName}" if the service takes that, or write "*" and give the value with .with().`;
  throw mistake(file, node, message);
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
