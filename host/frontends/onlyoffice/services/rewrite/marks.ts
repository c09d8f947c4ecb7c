// Puts links, formatting and objects on their words in a new text that has no tags for them.
import { type Answer, doesNotFit, type NewCharacter, objectFor, quoted } from "./answer.ts";
import { type Character, type Mark, type Passage, plainText } from "./passage.ts";
import { type Difference, differences, wordsOf } from "./words.ts";

type Stretch = readonly [from: number, to: number];

const BREAK = { char: "\n" };

/** With `strict`, formatting that cannot be placed fails the rewrite, as a link or an object always does. */
export function placeMissingMarks(passage: Passage, answer: Answer, strict: boolean): void {
  const missing = passage.marks.filter((mark) => !answer.placed.has(mark));
  if (missing.length === 0) return;
  const before = passage.lines.flatMap(({ characters }) => [...characters, BREAK]);
  const after = answer.lines.flatMap(({ characters }) => [...characters, BREAK]);
  const [oldText, newText] = [new Searchable(before), new Searchable(after)];
  const changed = differences(before, after, ({ char }) => char);
  const indexes = new Map(before.map((character, index) => [character, index]));
  /** What takes the place of a character of the answer. */
  const replacements = new Map<object, NewCharacter[]>();

  for (const mark of missing) {
    const from = indexes.get(mark.characters[0] as Character) as number;
    const words = plainText(mark.characters);
    const old: Stretch = [from, from + mark.characters.length];
    const inPlace = follow(old, changed);
    const found = sameWords(old, oldText.find(words), newText.find(words), inPlace);
    const stretch = found ?? (mark.kind === "x" ? undefined : inPlace);
    const characters = stretch ? after.slice(...stretch).filter((character) => "line" in character) : [];
    if (mark.kind === "x" && words === "") {
      // A picture or a footnote's mark has no words, and stays behind the word that it follows.
      const at = Math.min(endOf(from + 1, changed), after.length - 1);
      const [previous, next] = [after[at - 1], after[at]];
      const host = (previous && "line" in previous ? previous : next) as NewCharacter;
      const [own, object] = [replacements.get(host) ?? [host], objectFor(mark, host.line)];
      replacements.set(
        host,
        host === previous ? [...own, object] : own.flatMap((it) => (it === host ? [object, it] : it)),
      );
    } else if (characters.length === 0) {
      const deleted = stretch !== undefined;
      if (mark.kind !== "f" || (strict && !deleted)) doesNotFit(`it has no place for ${describe(mark)}`);
    } else if (mark.kind === "x") {
      characters.forEach((it, index) => void replacements.set(it, index === 0 ? [objectFor(mark, it.line)] : []));
    } else {
      for (const character of characters) character.like = mark.like;
      if (mark.kind === "a") for (const character of characters) character.link = mark.characters[0]?.link;
    }
  }
  for (const line of answer.lines) line.characters = line.characters.flatMap((it) => replacements.get(it) ?? it);
}

export function describe({ kind, tag, characters }: Mark): string {
  const what = { a: "the link on", f: "the formatting of", x: "the equation, picture, field or footnote" }[kind];
  return `${what} ${quoted(characters)} (<${tag}>)`;
}

/** Finds whole words, in any case. */
class Searchable {
  readonly #text: string;
  readonly #edges = new Set([0]);

  constructor(characters: readonly Pick<Character, "char">[]) {
    this.#text = characters.map(({ char }) => fold(char)).join("");
    let at = 0;
    for (const word of wordsOf(characters)) {
      at += word.length;
      this.#edges.add(at);
    }
  }

  find(words: string): Stretch[] {
    const sought = Array.from(words, fold).join("");
    const found: Stretch[] = [];
    for (let at = sought ? this.#text.indexOf(sought) : -1; at >= 0; at = this.#text.indexOf(sought, at + 1)) {
      if (this.#edges.has(at) && this.#edges.has(at + sought.length)) found.push([at, at + sought.length]);
    }
    return found;
  }
}

/** One UTF-16 unit for a character, so that an index in a searched string is an index among the characters. */
function fold(char: string): string {
  return char.toLowerCase().slice(-1);
}

/** Which of the new text's copies of some words stands for the old text's copy at `old`. */
function sameWords(
  old: Stretch,
  before: Stretch[],
  after: Stretch[],
  inPlace: Stretch | undefined,
): Stretch | undefined {
  const rank = before.findIndex(([from]) => from === old[0]);
  if (rank >= 0 && before.length === after.length) return after[rank];
  const atSamePlace = inPlace && after.find(([from, to]) => from >= inPlace[0] && to <= inPlace[1]);
  return atSamePlace ?? (before.length <= 1 ? after[0] : undefined);
}

/** Where a stretch of the old text is in the new one. Undefined if a change crosses one of its ends. */
function follow([from, to]: Stretch, changed: readonly Difference[]): Stretch | undefined {
  const deletion = changed.find((it) => it.from <= from && it.to >= to && it.newFrom === it.newTo);
  if (deletion) return [deletion.newFrom, deletion.newTo];
  if (changed.some((it) => [from, to].some((end) => it.from < end && end < it.to))) return undefined;
  const before = changed.findLast((it) => it.to <= from);
  const inside = changed.findLast((it) => it.from < to);
  return [from + (before ? before.newTo - before.to : 0), to + (inside ? inside.newTo - inside.to : 0)];
}

/** Where the old text up to `at` ends in the new one. */
function endOf(at: number, changed: readonly Difference[]): number {
  const last = changed.findLast((it) => it.from < at);
  return last ? last.newTo + Math.max(0, at - last.to) : at;
}
