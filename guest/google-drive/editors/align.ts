// Finds what two texts have in common, so that a change touches only the rest.
import { OBJECT } from "./passage";

/** `from` to `to` in the first text gives way to `start` to `end` in the second. */
export class Gap {
  constructor(
    readonly from: i32,
    readonly to: i32,
    readonly start: i32,
    readonly end: i32,
  ) {}
}

/** Past this many comparisons, texts count as having no middle in common. */
const MAX_WORK: i64 = 20_000_000;

/** In order. The result is always right, and usually the smallest. */
export function gapsBetween(first: string, second: string): Gap[] {
  const gaps: Gap[] = [];
  addGaps(gaps, first, second, new Gap(0, first.length, 0, second.length));
  return gaps;
}

function addGaps(gaps: Gap[], first: string, second: string, whole: Gap): void {
  const gap = trimmed(first, second, whole);
  if (gap.from === gap.to && gap.start === gap.end) return;
  const shared = sharedPart(first.substring(gap.from, gap.to), second.substring(gap.start, gap.end));
  if (!shared) {
    gaps.push(gap);
    return;
  }
  addGaps(gaps, first, second, new Gap(gap.from, gap.from + shared.from, gap.start, gap.start + shared.start));
  addGaps(gaps, first, second, new Gap(gap.from + shared.to, gap.to, gap.start + shared.end, gap.end));
}

function trimmed(first: string, second: string, gap: Gap): Gap {
  const most = min(gap.to - gap.from, gap.end - gap.start);
  let head = 0;
  while (head < most && first.charCodeAt(gap.from + head) === second.charCodeAt(gap.start + head)) head++;
  while (head > 0 && (splits(first, gap.from + head) || splits(second, gap.start + head))) head--;
  let tail = 0;
  while (tail < most - head && first.charCodeAt(gap.to - tail - 1) === second.charCodeAt(gap.end - tail - 1)) tail++;
  while (tail > 0 && (splits(first, gap.to - tail) || splits(second, gap.end - tail))) tail--;
  return new Gap(gap.from + head, gap.to - tail, gap.start + head, gap.end - tail);
}

/** An image, or else some stretch of at least four characters, that both have. */
export function sharedPart(first: string, second: string): Gap | null {
  const image = first.indexOf(OBJECT);
  const counterpart = second.indexOf(OBJECT);
  if (image >= 0 && counterpart >= 0) return new Gap(image, image + 1, counterpart, counterpart + 1);
  for (let size = 64; size >= 4 && <i64>(first.length / size) * second.length < MAX_WORK; size >>= 1) {
    for (let from = 0; from + size <= first.length; from += size >> 2) {
      const start = second.indexOf(first.substring(from, from + size));
      if (start < 0 || splits(first, from) || splits(first, from + size)) continue;
      if (!splits(second, start) && !splits(second, start + size))
        return new Gap(from, from + size, start, start + size);
    }
  }
  return null;
}

/** Whether this index is inside what reads as one character, such as an emoji or a letter with its accent. */
export function splits(text: string, index: i32): bool {
  if (index <= 0 || index >= text.length) return false;
  const code = text.charCodeAt(index);
  const isSkinTone = code === 0xd83c && text.charCodeAt(index + 1) >= 0xdffb;
  const isJoined = code === 0x200d || text.charCodeAt(index - 1) === 0x200d || code === 0xfe0f;
  return (code >= 0xdc00 && code <= 0xdfff) || (code >= 0x300 && code <= 0x36f) || isSkinTone || isJoined;
}
