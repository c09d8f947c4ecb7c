import { CallError } from "../../core/common/failure.ts";
import { truncate } from "../../core/common/text.ts";
import type { Sheet } from "./extraction.ts";

// Excel's rules for a tab's name. An export from Google Sheets changes names to meet them.
const MAX_LENGTH = 31;
const FORBIDDEN = /[\\/?*:[\]]/g;

/** Finds a tab by its name in the file, or by the name that it had before it was exported. */
export function sheetNamed(sheets: readonly Sheet[] | undefined, wanted: string): Sheet {
  if (!sheets) throw new CallError("input", "unknown_sheet", "The file has no tabs as it is read. Leave out `sheet`.");
  const [sheet, ...others] = candidates(sheets, wanted);
  if (!sheet) throw new CallError("input", "unknown_sheet", `No tab has that name. The tabs are ${listed(sheets)}.`);
  if (others.length === 0) return sheet;
  const message = `That name fits several tabs: ${listed([sheet, ...others])}. Give one of these exactly.`;
  throw new CallError("input", "ambiguous_sheet", message);
}

function candidates(sheets: readonly Sheet[], wanted: string): Sheet[] {
  const exact = sheets.find(({ name }) => name === wanted);
  if (exact) return [exact];
  const alike = sheets.filter(({ name }) => loose(name) === loose(wanted));
  if (alike.length > 0) return alike;
  // An export may cut a name before or after it drops characters.
  const real = wanted.trim();
  const exported = [
    loose(real.replace(FORBIDDEN, "").slice(0, MAX_LENGTH)),
    loose(real.slice(0, MAX_LENGTH).replace(FORBIDDEN, "")),
  ];
  const found = sheets.filter(({ name }) => exported.includes(loose(name)));
  return sheets.filter((sheet) => found.some((each) => each === sheet || isNumberedTwin(sheet.name, each.name)));
}

/** Two names that an export made equal are told apart by a number, which may replace the end of a long name. */
function isNumberedTwin(name: string, original: string): boolean {
  if (name.length < MAX_LENGTH) return name.replace(/ ?\(\d+\)$/, "") === original;
  const stem = name.replace(/[ _(]{0,2}\d{1,2}\)?$/, "");
  return stem !== name && original.startsWith(stem);
}

function loose(name: string): string {
  return name.trim().normalize().toLowerCase();
}

function listed(sheets: readonly Sheet[]): string {
  return truncate(sheets.map(({ name }) => JSON.stringify(name)).join(", "), 400);
}
