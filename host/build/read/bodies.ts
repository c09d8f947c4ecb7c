import type { Route } from "../../packages/definition.ts";
import { referencesIn } from "../../packages/template.ts";
import { type ClassType, membersWithin } from "../model.ts";
import { bodiesOf } from "../rules.ts";

/**
 * An argument goes into a JSON body as the caller spelled it, since that is what was approved. Says what is wrong if
 * that is not how its class spells it for the service.
 */
export function misspeltInBody(route: Route, input: ClassType): string | undefined {
  for (const { text } of referencesIn(bodiesOf(route).map((body) => body.json))) {
    const argument = input.members.find((member) => member.publicName === text);
    const member = argument && membersWithin(argument.type).find((it) => !it.computed && it.wireName !== it.publicName);
    if (!member) continue;
    return (
      `"{${text}}" would send "${member.publicName}", as callers spell it, and not "${member.wireName}". ` +
      `Name the member "${member.publicName}" if the service takes that, or write "*" and give the value with .with().`
    );
  }
  return undefined;
}
