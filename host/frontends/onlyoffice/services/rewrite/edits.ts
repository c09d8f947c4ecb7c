// Turns the new text for a passage into the fewest edits, by whole words, that leave its objects where they are.
import { diffArrays } from "diff";
import { type Edit, LINE_BREAK, OBJECT, type ParagraphRewrite, type Position } from "../../document.ts";
import { doesNotFit, type NewCharacter, type NewLine, readAnswer } from "./answer.ts";
import { describe, placeMissingMarks } from "./marks.ts";
import { type Character, type Line, type Link, type Passage, plainText, runsOf } from "./passage.ts";
import { differences } from "./words.ts";

export interface Rewrite {
  readonly paragraphs: ParagraphRewrite[];
  /** The new text, as a person reads it. */
  readonly text: string;
}

/** Old and new text that take each other's place. A "\n" in either is the end of a paragraph. */
interface Pair {
  readonly before: readonly Character[];
  readonly after: readonly NewCharacter[];
  /** Where the old text ends. */
  readonly end: Position;
}

export function planRewrite(passage: Passage, text: string, marked: boolean): Rewrite {
  const answer = readAnswer(passage, text, marked);
  placeMissingMarks(passage, answer, marked && !answer.tagged);
  const written = answer.lines.flatMap(({ characters }) => characters);
  const kept = new Set(written.flatMap(({ link, object }) => [link, object]));
  const lost = passage.marks.find(
    ({ kind, characters: [it] }) => kind !== "f" && !kept.has(kind === "a" ? it?.link : it),
  );
  if (lost) doesNotFit(`it has no place for ${describe(lost)}`);

  const edits = new Edits(passage);
  const newGroups = runsOf(answer.lines, ({ line }) => line.group);
  runsOf(passage.lines, ({ group }) => group).forEach((old, index) => {
    const fresh = newGroups[index] as NewLine[];
    const byParagraph = answer.tagged || fresh.length === old.length ? pairByParagraph(passage, old, fresh) : undefined;
    const pairs = byParagraph?.every(keepsObjects) ? byParagraph : [pairOf(passage, old, fresh)];
    if (!pairs.every(keepsObjects)) doesNotFit("it moves or repeats an equation, picture, field or footnote");
    for (const pair of pairs) edits.addPair(pair);
  });
  const shown = answer.lines.map(({ characters }) => plainText(characters.map((it) => it.object ?? it)));
  return { paragraphs: edits.paragraphs(), text: shown.join("\n") };
}

/** An old paragraph that the answer has no line for goes with the one before it. */
function pairByParagraph(passage: Passage, old: readonly Line[], fresh: readonly NewLine[]): Pair[] {
  const parts = runsOf(fresh, ({ line }) => line);
  const starts = parts.map(([first], index) => (index === 0 ? 0 : old.indexOf(first?.line as Line)));
  return parts.map((part, index) => pairOf(passage, old.slice(starts[index], starts[index + 1]), part));
}

function pairOf(passage: Passage, old: readonly Line[], fresh: readonly NewLine[]): Pair {
  const [first, last] = [old[0]?.characters[0], old.at(-1)?.characters.at(-1)] as [Character, Character];
  const before = passage.characters.slice(first.slice, last.slice + 1).flatMap((characters, index) => {
    const slice = first.slice + index;
    const own = characters.slice(slice === first.slice ? first.at : 0, slice === last.slice ? last.at + 1 : undefined);
    return slice === last.slice
      ? own
      : [...own, { char: "\n", style: "", link: undefined, slice, at: characters.length }];
  });
  const after = fresh.flatMap(({ line, characters }, index) =>
    index === 0 ? characters : [{ char: "\n", line, like: line.like, link: undefined }, ...characters],
  );
  return { before, after, end: { slice: last.slice, at: last.at + 1 } };
}

/** The editor's API cannot move an object, so each must keep its order. */
function keepsObjects({ before, after }: Pair): boolean {
  const [old, fresh] = [before.filter(({ char }) => char === OBJECT), after.flatMap(({ object }) => object ?? [])];
  return old.length === fresh.length && old.every((object, index) => object === fresh[index]);
}

class Edits {
  readonly #passage: Passage;
  readonly #bySlice: Edit[][];
  readonly #joined = new Set<number>();

  constructor(passage: Passage) {
    this.#passage = passage;
    this.#bySlice = passage.slices.map(() => []);
  }

  /** Compares the text between one object and the next. */
  addPair({ before, after, end }: Pair): void {
    const objects = before.filter(({ char }) => char === OBJECT);
    const fresh = splitAtObjects(after);
    splitAtObjects(before).forEach((old, index) => {
      this.#compareLinks({ before: old, after: fresh[index] ?? [], end: objects[index] ?? end });
    });
  }

  paragraphs(): ParagraphRewrite[] {
    return this.#bySlice.map((edits, slice) => {
      const text = (this.#passage.characters[slice] ?? []).map(({ char }) => char);
      for (const edit of [...edits].reverse()) {
        if ("remove" in edit) text.splice(edit.at, edit.remove);
        else text.splice(edit.at, 0, edit.insert.map((piece) => piece.text).join(""));
      }
      return { edits, text: text.join(""), joinsPrevious: this.#joined.has(slice) };
    });
  }

  /** Compares the text inside and between the links that keep their order. The others are made anew. */
  #compareLinks({ before, after, end }: Pair): void {
    const [oldParts, newParts] = [runsOf(before, ({ link }) => link), runsOf(after, ({ link }) => link)];
    const linksOf = (parts: { readonly link: Link | undefined }[][]): Link[] => parts.flatMap(([it]) => it?.link ?? []);
    const staying = diffArrays(linksOf(oldParts), linksOf(newParts)).filter((part) => !part.added && !part.removed);
    for (const link of staying.flatMap(({ value }) => value)) {
      const oldBefore = oldParts
        .splice(
          0,
          oldParts.findIndex(([first]) => first?.link === link),
        )
        .flat();
      const newBefore = newParts
        .splice(
          0,
          newParts.findIndex(([first]) => first?.link === link),
        )
        .flat();
      const [old, fresh] = [oldParts.shift() ?? [], newParts.shift() ?? []];
      const [first, last] = [old[0], old.at(-1)] as [Character, Character];
      this.#compareWords({ before: oldBefore, after: newBefore, end: first }, undefined);
      this.#compareWords({ before: old, after: fresh, end: { slice: last.slice, at: last.at + 1 } }, link);
    }
    this.#compareWords({ before: oldParts.flat(), after: newParts.flat(), end }, undefined);
  }

  #compareWords({ before, after, end }: Pair, link: Link | undefined): void {
    const keyOf = (character: Character | NewCharacter): string => {
      const isNew = "line" in character;
      // The text of a link that moves is all removed, and all written again.
      if (character.link !== link) return isNew ? "new link" : "old link";
      if (character.char === LINE_BREAK || character.char === " ") return " ";
      return character.char === "\n" ? "\n" : character.char + ((isNew ? character.like : character)?.style ?? "");
    };
    for (const { from, to, newFrom, newTo } of differences<Character | NewCharacter>(before, after, keyOf)) {
      const [removed, inserted] = [before.slice(from, to), after.slice(newFrom, newTo)];
      // New text follows the text that it replaces, in the paragraph that it was written for if that is among them.
      const places = [...removed, before[to] ?? end];
      const own = places.findLastIndex(({ slice }) => slice === inserted[0]?.line.slice);
      const place = own >= 0 ? own : places.findLastIndex(({ slice }) => slice === places[0]?.slice);
      this.#remove(removed.slice(0, place));
      this.#insert(inserted, places[place] as Position, link);
      this.#remove(removed.slice(place));
    }
  }

  #remove(characters: readonly Character[]): void {
    for (const part of runsOf(characters, ({ slice }) => slice)) {
      const { slice, at } = part[0] as Character;
      const remove = part.filter(({ char }) => char !== "\n").length;
      if (remove > 0) this.#bySlice[slice]?.push({ at, remove });
      if (remove < part.length) this.#joined.add(slice + 1);
    }
  }

  #insert(characters: readonly NewCharacter[], { slice, at }: Position, link: Link | undefined): void {
    const position = (of: Position | undefined): Position | undefined => of && { slice: of.slice, at: of.at };
    const pieces = runsOf(characters, (it) => (it.link === link ? it.like : it.link)).map((piece) => ({
      text: piece.map(({ char }) => char).join(""),
      like: position(piece[0]?.like),
      movedLink: piece[0]?.link === link ? undefined : position(piece[0]?.link),
    }));
    if (pieces.length > 0) this.#bySlice[slice]?.push({ at, insert: pieces, link: link?.number });
  }
}

function splitAtObjects<T extends { readonly char: string }>(characters: readonly T[]): T[][] {
  const parts: T[][] = [[]];
  for (const character of characters) {
    if (character.char === OBJECT) parts.push([]);
    else parts.at(-1)?.push(character);
  }
  return parts;
}
