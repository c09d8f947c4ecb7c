// A `Payload` is an argument that the guest may never see, so nothing but a body can be made of it.
import { referencesIn } from "../../packages/template.ts";
import { type Action, isPayload, membersWithin } from "../model.ts";
import { bodiesOf } from "../rules.ts";

/** Says what is wrong with an action's use of payloads, if anything is. */
export function misusedPayload({ input, fullOutput, routes, services }: Action): string | undefined {
  const misplaced = [
    ...input.members.flatMap((member) => membersWithin(member.type)),
    ...membersWithin(fullOutput),
  ].find(isPayload);
  if (misplaced) return `"${misplaced.name}" is a Payload, which only a member of the input itself can be. Use Text.`;
  const uses = (name: string, declared: unknown): number =>
    referencesIn(declared).filter(({ text }) => text === name).length;
  for (const { publicName: name } of input.members.filter(isPayload)) {
    const bodies = Object.values(routes)
      .flatMap(bodiesOf)
      .filter((body) => body.text === `{${name}}`);
    if (bodies.length === 0 || bodies.length < uses(name, [routes, services])) {
      return `"${name}" is a Payload: write text: "{${name}}" in a route or a part, and use it nowhere else.`;
    }
  }
  return undefined;
}
