// What passes between the host and the process that parses a document.
import type { Failure } from "../../core/common/failure.ts";

export type Format = "pdf" | "docx" | "xlsx" | "pptx";

export interface Sheet {
  readonly name: string;
  readonly csv: string;
}

export type Extracted = { readonly text: string } | { readonly sheets: readonly Sheet[] };

export type ExtractorAnswer = Extracted | { readonly failure: Failure };

const FORMATS: readonly (readonly [RegExp, Format])[] = [
  [/^application\/(x-)?pdf$/, "pdf"],
  [/\.wordprocessingml\.|\.ms-word\..*\.12$/, "docx"],
  [/\.spreadsheetml\.|\.ms-excel\.(sheet|template)\.macroenabled\.12$/, "xlsx"],
  [/\.presentationml\.|\.ms-powerpoint\..*\.12$/, "pptx"],
];

/** Undefined for a type that needs no parser, or that none here reads. */
export function formatOf(mimeType: string): Format | undefined {
  const essence = mimeType.replace(/;.*/s, "").trim().toLowerCase();
  return FORMATS.find(([pattern]) => pattern.test(essence))?.[1];
}
