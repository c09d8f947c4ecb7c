// Finds the text that a call is about, from the selection at its start.
import type { Slice, TextSnapshot } from "../../document.ts";
import { textOf } from "../../document.ts";
import { wordsOf } from "./words.ts";

/** The selection, or else the word at the cursor. After a space or punctuation, that is the word before it. */
export function selectionOrWord({ selection }: TextSnapshot): readonly Slice[] {
  const [cursor] = selection;
  if (!cursor || selection.length > 1 || cursor.start < cursor.end) return selection;
  const characters = Array.from(textOf(cursor.paragraph), (char, at) => ({ char, at }));
  const words = wordsOf(characters).filter((word) => word.some(({ char }) => /[\p{L}\p{N}]/u.test(char)));
  const word = words.findLast(([first]) => (first?.at ?? 0) <= cursor.start) ?? words[0];
  const start = word?.[0]?.at ?? cursor.start;
  return [{ ...cursor, start, end: start + (word?.length ?? 0) }];
}
