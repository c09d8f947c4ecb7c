// How much a call's folders hold. A preview says it, so a yes to exposing or deleting a folder covers no more.
import type { Resolver } from "../resources/resolver.ts";

/** The resources that a call changes. */
export function subjectsOf({ plan }: Resolver): string[] {
  return plan.writes.flatMap(({ subject, changes }) => (changes && subject) || []);
}

/** Undefined if the host cannot find out. */
export async function changesFolder(resolver: Resolver): Promise<boolean | undefined> {
  const finding = Promise.all(subjectsOf(resolver).map((id) => resolver.resource(id).is("folder")));
  return (await resolver.ifKnown(finding))?.some(Boolean);
}

/** How many things lie directly in the folders that a call changes. */
export async function countItems(resolver: Resolver): Promise<number> {
  const ids = [...new Set(subjectsOf(resolver))];
  return (await Promise.all(ids.map((id) => resolver.resource(id).facts("children")))).flat().length;
}
