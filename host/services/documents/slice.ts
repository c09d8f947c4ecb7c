import { CallError } from "../../core/common/failure.ts";
import type { Scan } from "./document.ts";
import { MAX_PICTURES_PER_SLICE } from "./limits.ts";

type Slice = { readonly content: string; readonly total_chars: number; readonly next_offset?: number };

/** Counts in UTF-16 code units, and moves either end rather than split a surrogate pair. */
export function slice(text: string, offset: number, limit: number): Slice {
  if (offset > text.length) {
    const message = `The offset ${offset} is past the end: the text has ${text.length} characters.`;
    throw new CallError("input", "offset_out_of_range", message);
  }
  const start = splitsPair(text, offset) ? offset - 1 : offset;
  let end = Math.min(start + limit, text.length);
  if (splitsPair(text, end)) end += end - start > 1 ? -1 : 1;
  return { content: text.slice(start, end), total_chars: text.length, ...(end < text.length && { next_offset: end }) };
}

/** The pages that a slice gives as pictures. With too many, its limit is lowered to end before the next. */
export function scansIn(scans: readonly Scan[], offset: number, limit: number): { pages: number[]; limit: number } {
  const inside = scans.filter(({ at }) => at >= offset && at < offset + limit);
  const next = inside[MAX_PICTURES_PER_SLICE];
  return {
    pages: inside.slice(0, MAX_PICTURES_PER_SLICE).map(({ page }) => page),
    limit: next ? Math.max(next.at - offset, 1) : limit,
  };
}

function splitsPair(text: string, index: number): boolean {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff;
}
