import { CallError } from "../../core/common/failure.ts";
import type { JsonObject } from "../../core/common/json.ts";

/** Counts in UTF-16 code units, and moves either end rather than split a surrogate pair. */
export function slice(text: string, offset: number, limit: number): JsonObject {
  if (offset > text.length) {
    const message = `The offset ${offset} is past the end: the text has ${text.length} characters.`;
    throw new CallError("input", "offset_out_of_range", message);
  }
  const start = splitsPair(text, offset) ? offset - 1 : offset;
  let end = Math.min(start + limit, text.length);
  if (splitsPair(text, end)) end += end - start > 1 ? -1 : 1;
  return { content: text.slice(start, end), total_chars: text.length, ...(end < text.length && { next_offset: end }) };
}

function splitsPair(text: string, index: number): boolean {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff;
}
