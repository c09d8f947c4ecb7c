// Finds the text that a target stands for, in the snapshot from the start of the call.
import { truncate } from "../../../core/common/text.ts";
import { type Slice, type TextSnapshot, textOf, wholeSlice } from "../document.ts";
import type { TextTarget } from "../schemas.ts";
import { Passage } from "./rewrite/passage.ts";
import { wordsOf } from "./rewrite/words.ts";
import { notFound } from "./service.ts";

export function slicesOf(snapshot: TextSnapshot, { at, sentence, paragraph, words }: TextTarget): readonly Slice[] {
  let slices = at === "document" ? (snapshot.paragraphs ?? []).map(wholeSlice) : snapshot.selection;
  const cursor = at !== "document" && slices.length === 1 && slices[0]?.start === slices[0]?.end && slices[0];
  if (cursor && at === "selection") slices = [wordAt(cursor)];
  else if (cursor) slices = [sentence ? sentenceAt(cursor) : wholeSlice(cursor.paragraph)];
  if (paragraph !== undefined) {
    const { lines } = new Passage(slices);
    const line = lines[paragraph - 1] ?? notFound(`There is no paragraph ${paragraph}: ${lines.length} have text.`);
    slices = slices.slice(line.slice, line.slice + 1);
  }
  return words === undefined ? slices : [firstWith(words, slices)];
}

/** After a space or punctuation, this is the word before it. */
function wordAt(cursor: Slice): Slice {
  const characters = Array.from(textOf(cursor.paragraph), (char, at) => ({ char, at }));
  const words = wordsOf(characters).filter((word) => word.some(({ char }) => /[\p{L}\p{N}]/u.test(char)));
  const word = words.findLast(([first]) => (first?.at ?? 0) <= cursor.start) ?? words[0];
  const start = word?.[0]?.at ?? cursor.start;
  return { ...cursor, start, end: start + (word?.length ?? 0) };
}

function sentenceAt(cursor: Slice): Slice {
  let [start, end] = [0, 0];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(
    textOf(cursor.paragraph),
  )) {
    [start, end] = [end, end + Array.from(segment).length];
    if (cursor.start < end) break;
  }
  return { ...cursor, start, end };
}

function firstWith(words: string, slices: readonly Slice[]): Slice {
  for (const { paragraph, start, end } of slices) {
    const text = Array.from(textOf(paragraph)).slice(start, end).join("");
    const index = text.indexOf(words);
    const from = start + Array.from(text.slice(0, index)).length;
    if (index >= 0) return { paragraph, start: from, end: from + Array.from(words).length };
  }
  notFound(`The text does not have the words "${truncate(words, 100)}".`);
}
