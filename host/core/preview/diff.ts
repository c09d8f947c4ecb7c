// A change of text, as a few lines that show where it differs.
import { printable, truncate } from "../common/text.ts";
import { counted } from "./words.ts";

const MAX_LINES = 30;
const MAX_LINE_LENGTH = 160;
const CONTEXT_LENGTH = 30;
/** Past this many changed lines it is a rewrite, and finding the shortest diff would take long. */
const MAX_EDITS = 500;

export interface Diff {
  readonly lines: readonly string[];
  /** Set if most of the old text goes. */
  readonly warning: string | undefined;
}

export async function diffOf(before: string, after: string): Promise<Diff> {
  if (before === after) return { lines: ["The text stays as it is."], warning: undefined };
  const { diffArrays } = await import("diff");
  const [old, now] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const lines = changes.flatMap(({ value, removed, added }, at) => {
    if (!removed && !added) return [];
    // Each line is cut to where it differs from its counterpart, since a paragraph is one long line.
    const other = changes[removed ? at + 1 : at - 1];
    const counterparts = other?.added || other?.removed ? other.value : [];
    const shown = value
      .slice(0, MAX_LINES / 2)
      .map((line, n) => `${removed ? "-" : "+"} ${excerpt(line, counterparts[n] ?? "")}`);
    return value.length > shown.length
      ? [...shown, `  … and ${counted(value.length - shown.length, "more line")}`]
      : shown;
  });
  if (lines.length === 0) lines.push("Only the line endings change.");
  if (lines.length > MAX_LINES + 2) lines.splice(MAX_LINES, Infinity, "  … and more changes");
  return { lines, warning: lossWarning(before, after) };
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

function excerpt(line: string, other: string): string {
  const shortest = Math.min(line.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && line[head] === other[head]) head++;
  while (tail < shortest - head && line.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const [start, end] = [Math.max(0, head - CONTEXT_LENGTH), Math.min(line.length, line.length - tail + CONTEXT_LENGTH)];
  const middle = line.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  return printable(
    truncate(`${start > 0 ? "…" : ""}${middle}${end < line.length ? "…" : ""}`, MAX_LINE_LENGTH).replaceAll("\t", " "),
  );
}

/** Counts words and not lines, so that a typo mended in every line is no loss. */
function lossWarning(before: string, after: string): string | undefined {
  const wordsOf = (text: string): string[] => text.match(/\p{Ideographic}|[\p{L}\p{N}]+/gu) ?? [];
  const left = new Map<string, number>();
  for (const word of wordsOf(after)) left.set(word, (left.get(word) ?? 0) + 1);
  const old = wordsOf(before);
  const lost = old.filter((word) => {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    return count <= 0;
  }).length;
  return lost > 3 && lost * 2 > old.length
    ? `Most of the text goes: ${lost.toLocaleString("en-US")} of its ${counted(old.length, "word")}.`
    : undefined;
}
