// Builds queries in Drive's search syntax. Whatever a caller typed goes in only as a quoted string.
import { invalidParameters } from "toolcell/guest/sdk";
import { DOCUMENT, PRESENTATION, SPREADSHEET } from "./mime";
import { foldCase } from "./text";

const QUOTE: i32 = 0x27;
const DOUBLE_QUOTE: i32 = 0x22;
const OPEN: i32 = 0x28;
const CLOSE: i32 = 0x29;
const BACKSLASH: i32 = 0x5c;

export const ALL_DRIVES = { supportsAllDrives: true, includeItemsFromAllDrives: true };

export function quoted(text: string): string {
  const codes: i32[] = [];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE || code === BACKSLASH) codes.push(BACKSLASH);
    codes.push(code);
  }
  return `'${String.fromCharCodes(codes)}'`;
}

/** A query in lower case, without its strings. Fails if it could break out of parentheses put around it. */
export function termsOf(query: string): string {
  const codes: i32[] = [];
  let quote = 0;
  let depth = 0;
  for (let index = 0; index < query.length && depth >= 0; index++) {
    const code = query.charCodeAt(index);
    if (quote !== 0) {
      if (code === BACKSLASH) index++;
      else if (code === quote) quote = 0;
    } else if (code === QUOTE || code === DOUBLE_QUOTE) quote = code;
    else if (code === OPEN) depth++;
    else if (code === CLOSE) depth--;
    else codes.push(code);
  }
  if (quote === 0 && depth === 0) return foldCase(String.fromCharCodes(codes));
  throw invalidParameters('"query" has an unmatched quote or parenthesis. Plain words go in "text".');
}

export function timeOf(text: string): string {
  if (text.length < 10 || text.charAt(4) !== "-" || text.charAt(7) !== "-") {
    throw invalidParameters('"modified_after" must be a date such as 2026-03-14, or an RFC 3339 time.');
  }
  if (text.length === 10) return `${text}T00:00:00Z`;
  const seconds = text.charAt(16) === ":" ? "" : ":00";
  return `${text.substring(0, 10)}T${text.substring(11, 16)}${seconds}${text.substring(16)}`;
}

export function typeClause(type: string): string {
  if (type === "document") return nativeOrOffice(DOCUMENT, "wordprocessingml.document");
  if (type === "spreadsheet") return nativeOrOffice(SPREADSHEET, "spreadsheetml.sheet");
  if (type === "presentation") return nativeOrOffice(PRESENTATION, "presentationml.presentation");
  if (type === "image" || type === "video" || type === "audio") return `mimeType contains '${type}/'`;
  return `mimeType = 'application/${type === "pdf" ? "" : "vnd.google-apps."}${type}'`;
}

function nativeOrOffice(native: string, office: string): string {
  return `(mimeType = '${native}' or mimeType = 'application/vnd.openxmlformats-officedocument.${office}')`;
}
