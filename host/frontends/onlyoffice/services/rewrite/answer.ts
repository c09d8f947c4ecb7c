// Reads the new text for a passage: which paragraph each line is for, and which words its links and formatting go on.
import { CallError } from "../../../../core/common/failure.ts";
import { truncate } from "../../../../core/common/text.ts";
import { LINE_BREAK, OBJECT } from "../../document.ts";
import { withoutMarkdown } from "../markdown.ts";
import { type Character, type Line, type Link, type Mark, type Passage, TAG, trimmed } from "./passage.ts";

export interface NewCharacter {
  readonly char: string;
  /** The line that it is written for. */
  readonly line: Line;
  like: Character | undefined;
  link: Link | undefined;
  /** The object that it stands for. */
  object?: Character;
}

export interface NewLine {
  readonly line: Line;
  characters: readonly NewCharacter[];
}

export interface Answer {
  readonly lines: NewLine[];
  /** Whether it has paragraph tags. Without them its lines go by their order. */
  readonly tagged: boolean;
  /** The marks whose tags it has. */
  readonly placed: Set<Mark>;
}

const PARAGRAPH = /<p(\d*)>((?:(?!<\/?p\d*>)[\s\S])*)<\/p\d*>/g;
const LIST_MARKER = /^\s*([-*•]|\d+[.)])\s+/;
const ESCAPES: Readonly<Record<string, string>> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

export function doesNotFit(reason: string): never {
  throw new CallError(
    "operation_failed",
    "answer_does_not_fit",
    `The new text does not fit: ${reason}. Nothing was changed.`,
  );
}

/** Without `marked`, nothing in the text is a tag. */
export function readAnswer(passage: Passage, given: string, marked: boolean): Answer {
  const literal = withoutMarkdown(passage.plain) !== passage.plain;
  // Control characters and the placeholder for objects have no place in a paragraph.
  const safe = given.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]|\p{Cs}|\ufffc/gu, "");
  const text = marked && !literal ? withoutMarkdown(safe) : safe;
  const tagged = marked && /<p\d*>/.test(text);
  const placed = new Set<Mark>();
  const marks = new Map(marked ? passage.marks.map((mark) => [mark.tag, mark]) : []);
  const lines = (tagged ? taggedLines(passage, text) : plainLines(passage, text)).flatMap(([line, text]) => {
    const numbered = passage.slices[line.slice]?.paragraph.listItem;
    const words =
      numbered && !LIST_MARKER.test(line.characters.map(({ char }) => char).join(""))
        ? text.replace(LIST_MARKER, "")
        : text;
    const characters = trimmed(marked ? readTags(words, line, marks, placed) : charactersFor(words, line, []));
    return characters.length > 0 ? [{ line, characters }] : [];
  });
  const emptied = passage.lines.find(({ group }) => !lines.some(({ line }) => line.group === group));
  if (emptied) doesNotFit(`it has nothing in place of ${quoted(emptied.characters)}`);
  return { lines, tagged, placed };
}

export function quoted(characters: readonly Character[]): string {
  return `"${truncate(characters.map(({ char, label }) => label ?? char).join(""), 60)}"`;
}

function isOneGroup({ lines }: Passage): boolean {
  return lines[0]?.group === lines.at(-1)?.group;
}

function plainLines(passage: Passage, text: string): [Line, string][] {
  const old = passage.lines;
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const introduces = (line: string | undefined): boolean => /[:：]\s*$/.test(line ?? "");
  if (lines.length > 1 && introduces(lines[0]) && !introduces(passage.plain.split("\n")[0])) {
    if (lines.length === old.length + 1 || !isOneGroup(passage)) doesNotFit("it starts with a remark of its own");
  }
  if (lines.length !== old.length && !isOneGroup(passage)) {
    doesNotFit(`it has ${lines.length} lines for ${old.length} cells and paragraphs`);
  }
  // More paragraphs would be wrong for a passage that ends inside one.
  const last = old.at(-1) as Line;
  const rest = passage.characters[last.slice]?.slice(passage.slices[last.slice]?.end) ?? [];
  if (trimmed(rest).length > 0 && lines.length > old.length) lines.push(lines.splice(old.length - 1).join(" "));
  return lines.map((line, index) => [old[index] ?? last, line]);
}

function taggedLines(passage: Passage, text: string): [Line, string][] {
  const old = passage.lines;
  const found = [...text.matchAll(PARAGRAPH)];
  const outside = text.replace(PARAGRAPH, "\0").split("\0");
  if (outside.some((part) => /<\/?p\d*>/.test(part))) doesNotFit("a paragraph's tag is not closed");
  let numbers = found.map(([, number]) => Number(number));
  // Paragraphs that were numbered afresh, or not at all, go by their order.
  if (numbers.some((number) => !old[number - 1]) && (isOneGroup(passage) || found.length === old.length)) {
    numbers = numbers.map((_, index) => Math.min(index + 1, old.length));
  }
  if (isOneGroup(passage)) numbers.sort((a, b) => a - b);
  if (numbers.some((number, index) => !old[number - 1] || number < (numbers[index - 1] ?? 0))) {
    doesNotFit("its paragraphs are not those of the table, in their order");
  }
  // A remark before or after all the paragraphs is dropped. Other words outside them may be part of the text.
  const remarks = [numbers[0] === 1 ? 0 : -1, numbers.at(-1) === old.length ? found.length : -1];
  if (outside.some((part, index) => !remarks.includes(index) && /[\p{L}\p{N}]/u.test(part.replace(/```\w*/g, "")))) {
    doesNotFit("some of it is outside the paragraphs' tags");
  }
  return found.flatMap(([, , content = ""], index): [Line, string][] => {
    const line = old[(numbers[index] as number) - 1] as Line;
    const hasBreaks = line.characters.some(({ char }) => char === LINE_BREAK);
    return hasBreaks ? [[line, content.replaceAll("\n", LINE_BREAK)]] : content.split("\n").map((part) => [line, part]);
  });
}

function readTags(text: string, line: Line, marks: ReadonlyMap<string, Mark>, placed: Set<Mark>): NewCharacter[] {
  const characters: NewCharacter[][] = [];
  const open: Mark[] = [];
  const addText = (part: string): void => {
    // What stands between an object's tags only tells the model what it is.
    if (open.at(-1)?.kind === "x") return;
    characters.push(
      charactersFor(
        part.replace(/&(lt|gt|amp);/g, (escaped) => ESCAPES[escaped] as string),
        line,
        open,
      ),
    );
  };
  let end = 0;
  for (const { 0: whole, 1: closes, 2: tag = "", 3: empty, index } of text.matchAll(TAG)) {
    addText(text.slice(end, index));
    end = index + whole.length;
    const mark = marks.get(tag) ?? doesNotFit(`the old text has no <${tag}>`);
    if (closes && open.pop() !== mark) doesNotFit(`</${tag}> closes nothing`);
    if (closes) continue;
    if (mark.kind === "x") characters.push([objectFor(mark, line)]);
    if (!empty) open.push(mark);
    placed.add(mark);
  }
  addText(text.slice(end));
  if (open[0]) doesNotFit(`<${open[0].tag}> is not closed`);
  return characters.flat();
}

function charactersFor(text: string, line: Line, open: readonly Mark[]): NewCharacter[] {
  const link = open.findLast(({ kind }) => kind === "a")?.characters[0]?.link;
  return Array.from(text, (char) => ({ char, line, like: open.at(-1)?.like ?? line.like, link }));
}

export function objectFor({ characters: [object] }: Mark, line: Line): NewCharacter {
  return { char: OBJECT, line, like: undefined, link: object?.link, object };
}
