// Conversion into and out of Docs, Sheets and Slides.
import { strFromU8, unzipSync } from "fflate";
import { decodeText } from "../core/common/text.ts";
import { DriveError } from "./errors.ts";
import { type Cell, type Content, DOCUMENT, PRESENTATION, SPREADSHEET, shownValue, type Tabs } from "./model.ts";
import { DOCX, escapeXml, PPTX, renderDocx, renderPdf, renderPptx, renderXlsx, XLSX } from "./render.ts";

type Exporter = (content: Content) => string | Uint8Array;

export const EMPTY_SHEET: Tabs = { Sheet1: [] };

export const EXPORTERS: Record<string, Record<string, Exporter>> = {
  [DOCUMENT]: {
    "text/markdown": ({ bytes }) => bytes,
    "text/plain": (content) => `\ufeff${textOf(content).replaceAll("\n", "\r\n")}`,
    "text/html": (content) => `<html><body><pre>${escapeXml(textOf(content))}</pre></body></html>`,
    "application/pdf": (content) => renderPdf([textOf(content)]),
    [DOCX]: (content) => renderDocx(textOf(content)),
  },
  [SPREADSHEET]: {
    "text/csv": ({ tabs }) => firstTab(tabs, ","),
    "text/tab-separated-values": ({ tabs }) => firstTab(tabs, "\t"),
    "application/pdf": (content) => renderPdf([textOf(content)]),
    [XLSX]: ({ tabs }) => renderXlsx(tabs ?? EMPTY_SHEET),
  },
  [PRESENTATION]: {
    "text/plain": textOf,
    "application/pdf": ({ slides }) => renderPdf(slides ?? [""]),
    [PPTX]: ({ slides }) => renderPptx(slides ?? []),
  },
};

/** By the type of an upload: what Drive can turn it into. */
export const IMPORTS: Record<string, string> = {
  "text/plain": DOCUMENT,
  "text/markdown": DOCUMENT,
  "text/html": DOCUMENT,
  [DOCX]: DOCUMENT,
  "text/csv": SPREADSHEET,
  "text/tab-separated-values": SPREADSHEET,
  [XLSX]: SPREADSHEET,
  [PPTX]: PRESENTATION,
};

/** What full-text search sees. */
export function textOf({ bytes, tabs, slides }: Content): string {
  if (tabs) return Object.values(tabs).flat(2).map(shownValue).join(" ");
  return slides?.join("\n\n") ?? bytes.toString().replace(/^\[image\d+\]: <data:.*$|!\[\]\[image\d+\]/gm, "");
}

/** Imports an upload. An Office file is exported as it came in, and its other exports hold only its words. */
export function convert(bytes: Buffer, from: string, to: string): Content {
  if (IMPORTS[from] !== to) throw new DriveError(400, "badRequest", `Cannot convert ${from} to ${to}.`);
  if (!from.startsWith("text/")) return { bytes: Buffer.from(officeWords(bytes)), exports: { [from]: bytes } };
  if (to === DOCUMENT) return { bytes };
  return { bytes, tabs: { Sheet1: parseRows(decodeText(bytes), from === "text/csv" ? "," : "\t") } };
}

function officeWords(bytes: Buffer): string {
  try {
    const parts = unzipSync(bytes, { filter: ({ name }) => /(document|sharedStrings|s\w+\d)\.xml$/.test(name) });
    return Object.values(parts)
      .map((part) => strFromU8(part).replace(/<\/\w:p>/g, "\n"))
      .join("\n")
      .replace(/<[^>]*>/g, "");
  } catch {
    throw new DriveError(400, "badRequest", "Conversion of the uploaded content failed.");
  }
}

function parseRows(text: string, separator: string): Cell[][] {
  const rows: Cell[][] = [[]];
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "g");
  for (const [, quoted, bare = "", end] of text.replace(/\r?\n$/, "").matchAll(cell)) {
    rows.at(-1)?.push(importedCell(quoted?.replaceAll('""', '"') ?? bare));
    if (end === "") break;
    if (end !== separator) rows.push([]);
  }
  return rows;
}

/** An import reads a cell as if it were typed, whether or not it is in quotes. */
function importedCell(text: string): Cell {
  if (/^(=.|[+-][a-z])/i.test(text)) return { formula: text.replace(/^=?/, "=") };
  return text.replace(/^'/, "");
}

function firstTab(tabs: Tabs | undefined, separator: string): string {
  const rows = Object.values(tabs ?? EMPTY_SHEET)[0] ?? [];
  return rows.map((row) => row.map(shownValue).map(String).map(quoteCell).join(separator)).join("\r\n");
}

function quoteCell(cell: string): string {
  return /[",\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
