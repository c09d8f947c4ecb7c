// Which of an API's operations become actions.
import { SetupError } from "../../core/common/failure.ts";
import { printable } from "../../core/common/text.ts";
import type { Listed, Named } from "./api.ts";
import { claim, snakeCase } from "./write/text.ts";

/** A model chooses badly among many more tools than this. */
export const MAX_UNCHOSEN: number = 40;
const MAX_GROUPS = 80;
const MAX_NAME_LENGTH = 120;

/** Names all operations first, so that a name does not depend on which others are chosen. */
export function choose<T extends Listed>(operations: readonly T[], patterns: readonly string[]): (T & Named)[] {
  const taken = new Set<string>();
  const all = operations.map((operation) => {
    const name = snakeCase(operation.id) || snakeCase(`${operation.method} ${operation.path}`);
    return { ...operation, name: claim(taken, name.slice(0, MAX_NAME_LENGTH).replace(/^(?![a-z])/, "call_")) };
  });
  if (all.length === 0) throw new SetupError("The description has no operations.");
  const wanted = patterns.flatMap((it) => it.split(",")).map((it) => it.trim());
  if (wanted.length === 0 && all.length <= MAX_UNCHOSEN) return all;
  if (wanted.length === 0) {
    throw new SetupError(
      `This API has ${all.length} operations, and a model chooses well among about ${MAX_UNCHOSEN}. ${howToChoose(all)}`,
    );
  }
  const chosen = new Set<Named>();
  for (const pattern of wanted) {
    const matches = all.filter(matcherOf(pattern));
    if (matches.length === 0) throw new SetupError(`No operation matches "${pattern}". ${howToChoose(all)}`);
    for (const match of matches) chosen.add(match);
  }
  return all.filter((operation) => chosen.has(operation));
}

function matcherOf(pattern: string): (operation: Named) => boolean {
  const pieces = pattern.split("*").map((piece) => piece.replace(/[^\w\s]/g, "\\$&"));
  const expression = new RegExp(`^${pieces.join(".*")}$`, "is");
  return ({ name, id, method, path, tags }) =>
    [name, id, path, `${method} ${path}`, ...tags].some((it) => expression.test(it));
}

function howToChoose(all: readonly Named[]): string {
  const counts = new Map<string, number>();
  for (const { tags, path } of all) {
    const group = tags[0] ?? `${/^(?:\/(?:api|v\d\w*)(?=\/))*\/[^/]*/.exec(path)?.[0] ?? path}*`;
    counts.set(group, (counts.get(group) ?? 0) + 1);
  }
  const groups = [...counts].slice(0, MAX_GROUPS).map(([group, count]) => printable(`${group} (${count})`));
  return [
    "Choose with --include, as often as you like.",
    `It takes a tag, a path or an action's name, such as ${all[0]?.name}. A * stands for anything, so '*' takes them all.`,
    "",
    `${groups.join(", ")}${counts.size > MAX_GROUPS ? `, and ${counts.size - MAX_GROUPS} more` : ""}`,
  ].join("\n");
}
