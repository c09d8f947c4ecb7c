// Compares two texts word by word.
import { diffArrays } from "diff";

/** Past this many differing words, two texts count as wholly different. It bounds the time of a comparison. */
const MAX_DIFFERENCES = 2000;
const SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });

interface Letter {
  readonly char: string;
}

/** Characters `from` to `to` of the old text become `newFrom` to `newTo` of the new one. */
export interface Difference {
  readonly from: number;
  readonly to: number;
  readonly newFrom: number;
  readonly newTo: number;
}

/** Cuts text into words, spaces and punctuation. The end of a paragraph and the empty ones after it count as one. */
export function wordsOf<T extends Letter>(characters: readonly T[]): T[][] {
  const words: T[][] = [];
  let at = 0;
  for (const { segment } of SEGMENTER.segment(characters.map(({ char }) => char).join(""))) {
    const word = characters.slice(at, at + Array.from(segment).length);
    if (segment === "\n" && characters[at - 1]?.char === "\n") words.at(-1)?.push(...word);
    else words.push(word);
    at += word.length;
  }
  return words;
}

/** The differences, in order. Two words are the same if `keyOf` gives the same for each of their characters. */
export function differences<T extends Letter>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (character: T) => string,
): Difference[] {
  const [oldWords, newWords] = [wordsOf(before), wordsOf(after)];
  const keys = (words: T[][]): string[] =>
    words.map((word) => (word[0]?.char === "\n" ? "\n" : word.map(keyOf).join("")));
  const parts = diffArrays(keys(oldWords), keys(newWords), { maxEditLength: MAX_DIFFERENCES });
  if (!parts) return [{ from: 0, to: before.length, newFrom: 0, newTo: after.length }];
  const found: Difference[] = [];
  let [oldWord, newWord, to, newTo] = [0, 0, 0, 0];
  for (const { added, removed, count } of parts) {
    const [from, newFrom] = [to, newTo];
    for (let n = 0; n < count; n++) {
      if (!added) to += oldWords[oldWord++]?.length ?? 0;
      if (!removed) newTo += newWords[newWord++]?.length ?? 0;
    }
    if (!added && !removed) continue;
    // Changed words with only a space between them read better as one change.
    const last = found.at(-1);
    const joins = last && before.slice(last.to, from).every(({ char }) => char === " ");
    found.push({ ...((joins && found.pop()) || { from, newFrom }), to, newTo });
  }
  return found;
}
