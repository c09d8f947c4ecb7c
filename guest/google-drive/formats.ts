// The formats that Drive converts into and out of Docs, Sheets and Slides.
import { invalidParameters } from "toolcell/guest/sdk";
import { DOCUMENT, PRESENTATION, SPREADSHEET } from "./mime";
import { foldCase } from "./text";

export const DOCX: string = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
export const XLSX: string = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
export const PPTX: string = "application/vnd.openxmlformats-officedocument.presentationml.presentation";
export const PDF: string = "application/pdf";
export const CSV: string = "text/csv";
const TSV: string = "text/tab-separated-values";
const LONGEST_EXTENSION: i32 = 4;

// biome-ignore format: a table
/** An extension, its type, and what Drive converts it into. */
const FORMATS: StaticArray<string> = [
  "docx", DOCX, DOCUMENT,
  "doc", "application/msword", DOCUMENT,
  "odt", "application/vnd.oasis.opendocument.text", DOCUMENT,
  "rtf", "application/rtf", DOCUMENT,
  "txt", "text/plain", DOCUMENT,
  "md", "text/markdown", DOCUMENT,
  "html", "text/html", DOCUMENT,
  "pdf", PDF, DOCUMENT,
  "png", "image/png", DOCUMENT,
  "jpg", "image/jpeg", DOCUMENT,
  "jpeg", "image/jpeg", DOCUMENT,
  "xlsx", XLSX, SPREADSHEET,
  "xls", "application/vnd.ms-excel", SPREADSHEET,
  "ods", "application/vnd.oasis.opendocument.spreadsheet", SPREADSHEET,
  "csv", CSV, SPREADSHEET,
  "tsv", TSV, SPREADSHEET,
  "pptx", PPTX, PRESENTATION,
  "ppt", "application/vnd.ms-powerpoint", PRESENTATION,
  "odp", "application/vnd.oasis.opendocument.presentation", PRESENTATION,
];

/** Finds `value` in one column of FORMATS, and gives the next column of its row. */
function lookUp(column: i32, value: string): string | null {
  for (let at = column; at < FORMATS.length; at += 3) if (FORMATS[at] === value) return FORMATS[at + 1];
  return null;
}

export function typeByExtension(path: string): string | null {
  const extension = path.substring(path.lastIndexOf(".") + 1);
  return extension.length <= LONGEST_EXTENSION ? lookUp(0, foldCase(extension)) : null;
}

/** The Doc, Sheet or Slides type that Drive makes of `type`. */
export function conversionOf(type: string | null): string {
  const converted = type ? lookUp(1, type) : null;
  if (!converted) throw invalidParameters('Drive cannot convert this file. Check "mime_type".');
  return converted;
}

/** The name of an export type in an export link. */
export function linkFormatOf(type: string): string | null {
  if (type === "text/markdown") return "markdown";
  const at = FORMATS.indexOf(type);
  return at % 3 === 1 ? FORMATS[at - 1] : null;
}

/** Whether a file of this type, which Drive can convert, keeps images, formulas and a Sheet's tabs. */
export function isOffice(type: string): bool {
  return type.startsWith("application/") && type !== PDF;
}

export function holdsOneTab(type: string | null): bool {
  return type === CSV || type === TSV;
}
