// A passage of a text document, and the two forms in which a tool reads it: plain, and marked with tags.
import { LINE_BREAK, OBJECT, type Position, type Slice } from "../../document.ts";

export interface Character extends Position {
  readonly char: string;
  readonly style: string;
  readonly link: Link | undefined;
  readonly label?: string;
}

/** One object for each link, at its first character. */
export interface Link extends Position {
  /** Which of its paragraph's links it is. */
  readonly number: number;
}

/** What a tag stands for: a link (`a`), formatting that differs from the rest of its line (`f`), or an object (`x`). */
export interface Mark {
  readonly kind: "a" | "f" | "x";
  readonly tag: string;
  readonly characters: readonly Character[];
  /** A character with the formatting that most of it has. */
  readonly like: Character | undefined;
}

/** A paragraph that has text, without the spaces at its ends. */
export interface Line {
  readonly slice: number;
  readonly characters: readonly Character[];
  /** A character with the formatting that most of it has, outside links. */
  readonly like: Character | undefined;
  /** Lines of one group may be joined and split. A cell or a picture's paragraph ends a group. */
  readonly group: number;
}

export const TAG = /<(\/?)([afx]\d+)(\/?)>/g;

export class Passage {
  readonly slices: readonly Slice[];
  /** By slice, all the characters of its paragraph. */
  readonly characters: readonly (readonly Character[])[];
  readonly lines: Line[] = [];
  readonly marks: Mark[] = [];

  constructor(slices: readonly Slice[]) {
    this.slices = slices;
    this.characters = slices.map(charactersOf);
    let group = 0;
    slices.forEach(({ paragraph, start, end }, slice) => {
      const characters = trimmed(this.characters[slice]?.slice(start, end) ?? []);
      const hasText = plainText(characters).trim() !== "";
      if (paragraph.container !== slices[slice - 1]?.paragraph.container) group++;
      if (!hasText && characters.length > 0) group++;
      if (!hasText) return;
      const like = commonest(characters.filter(({ link }) => !link));
      this.lines.push({ slice, characters, like, group });
      this.#addMarks(characters, like);
    });
  }

  /** A line for each paragraph that has text. */
  get plain(): string {
    return this.lines.map((line) => plainText(line.characters)).join("\n");
  }

  /** Each paragraph between numbered tags, and a table's rows on one line each. */
  get marked(): string {
    const opening = new Map<Character, string>();
    const closing = new Map<Character, string>();
    for (const { tag, characters } of this.marks) {
      const [first, last] = [characters[0], characters.at(-1)] as [Character, Character];
      opening.set(first, `${opening.get(first) ?? ""}<${tag}>`);
      closing.set(last, `</${tag}>${closing.get(last) ?? ""}`);
    }
    const rowOf = (line: Line | undefined): string | undefined => line && this.slices[line.slice]?.paragraph.row;
    const paragraphs = this.lines.map((line, index) => {
      // Text that could pass for a tag or an escape is escaped, and no other.
      const escapes = /<\/?[pafx]\d*\/?>|&(lt|gt|amp);/.test(plainText(line.characters));
      const text = line.characters.map((character) => {
        const shown = character.char === LINE_BREAK ? "\n" : (character.label ?? character.char);
        const safe = escapes ? shown.replaceAll("&", "&amp;").replaceAll("<", "&lt;") : shown;
        return `${opening.get(character) ?? ""}${safe}${closing.get(character) ?? ""}`;
      });
      const sameRow = rowOf(line) !== undefined && rowOf(line) === rowOf(this.lines[index - 1]);
      return `${index === 0 ? "" : sameRow ? " | " : "\n"}<p${index + 1}>${text.join("")}</p${index + 1}>`;
    });
    return paragraphs.join("");
  }

  #addMarks(line: readonly Character[], lineLike: Character | undefined): void {
    const add = (kind: Mark["kind"], characters: readonly Character[], like: Character | undefined): void =>
      void this.marks.push({ kind, tag: `${kind}${this.marks.length + 1}`, characters, like });
    for (const part of runsOf(line, ({ link }) => link)) {
      const like = part[0]?.link ? commonest(part) : lineLike;
      if (part[0]?.link) add("a", part, like);
      for (const run of runsOf(part, (character) => (character.char === OBJECT ? character : character.style))) {
        const words = trimmed(run);
        if (words[0]?.char === OBJECT) add("x", words, undefined);
        else if (words[0] && words[0].style !== like?.style) add("f", words, words[0]);
      }
    }
  }
}

function charactersOf({ paragraph }: Slice, slice: number): Character[] {
  const characters: Character[] = [];
  const links = new Map<number, Link>();
  for (const { text, style, link: number, label } of paragraph.spans) {
    if (number !== undefined && !links.has(number)) links.set(number, { slice, at: characters.length, number });
    const link = number === undefined ? undefined : links.get(number);
    for (const char of text) characters.push({ char, style, link, label, slice, at: characters.length });
  }
  return characters;
}

export function plainText(characters: readonly Pick<Character, "char" | "label">[]): string {
  return characters.map(({ char, label }) => label ?? (char === LINE_BREAK ? " " : char)).join("");
}

export function trimmed<T extends { readonly char: string }>(characters: readonly T[]): readonly T[] {
  const visible = ({ char }: T): boolean => char.trim() !== "";
  return characters.slice(Math.max(0, characters.findIndex(visible)), characters.findLastIndex(visible) + 1);
}

/** Cuts a list wherever the key changes. */
export function runsOf<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const runs: T[][] = [];
  items.forEach((item, index) => {
    if (index === 0 || keyOf(item) !== keyOf(items[index - 1] as T)) runs.push([]);
    runs.at(-1)?.push(item);
  });
  return runs;
}

function commonest(characters: readonly Character[]): Character | undefined {
  const text = characters.filter(({ char }) => char !== OBJECT);
  const counts = new Map<string, number>();
  for (const { style } of text) counts.set(style, (counts.get(style) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return text.find(({ style }) => counts.get(style) === most);
}
