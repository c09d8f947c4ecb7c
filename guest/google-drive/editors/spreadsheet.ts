// Finds a Sheet's tabs and ranges.
import { invalidParameters, Json, links, Response, route, stringify } from "toolcell/guest/sdk";
import { explain } from "../errors";
import { SPREADSHEET } from "../mime";
import { Members, members } from "./members";
import { checkKind } from "./replies";

export const SPREADSHEET_URL = "https://sheets.googleapis.com/v4/spreadsheets/{file_id}";
/** The tab that the argument `sheet` names, and the one that `range` lies in. */
export const SHEET_ID = "{namedSheet.sheets.properties.sheetId}";
export const RANGE_SHEET_ID = "{rangeSheet.sheets.properties.sheetId}";
export const GRID_RANGE = {
  sheetId: RANGE_SHEET_ID,
  startRowIndex: "*",
  endRowIndex: "*",
  startColumnIndex: "*",
  endColumnIndex: "*",
};
const SHEET_FIELDS = "sheets(properties(sheetId,title))";

export class SheetProperties {
  sheetId!: i32;
  title!: string;
}

class SheetEntry {
  properties!: SheetProperties;
}

class SheetList {
  /** @minItems 1 */
  sheets!: SheetEntry[];
}

export class ValueRange {
  range!: string;
  /** Each is a list of cells. They are decoded only when needed. */
  values: Json[] | null = null;

  get rows(): Json[] {
    const values = this.values;
    return values ? values : [];
  }
}

export class Ranges {
  /** @minItems 1 */
  valueRanges!: ValueRange[];
}

export class SheetName {
  sheet!: string;
}

export class Written {
  /** The cells that were written. @json updatedRange */
  range!: string;
}

const allSheets = route<SheetList>(`GET ${SPREADSHEET_URL}`, { query: { fields: SHEET_FIELDS, prettyPrint: false } });
const namedSheet = route<SheetList>(`GET ${SPREADSHEET_URL}`, {
  query: { ranges: "{sheet|quoted}", fields: SHEET_FIELDS },
});
const rangeSheet = route<SheetList>(`GET ${SPREADSHEET_URL}`, { query: { ranges: "{range}", fields: SHEET_FIELDS } });
const sheetValues = route<ValueRange>(`GET ${SPREADSHEET_URL}/values/{sheet|quoted}`, {
  query: { valueRenderOption: "*", dateTimeRenderOption: "FORMATTED_STRING", prettyPrint: false },
});

/** Fails outside 2xx. Most refusals are for a tab's name, so they say how each is written. */
export function checkCells(response: Response): Response {
  if (checkKind(response, SPREADSHEET).status !== 400) return response.check();
  const titles = allSheets.send().sheets.map<string>((sheet: SheetEntry): string => quoted(sheet.properties.title));
  throw invalidParameters(`${explain(response)} The tabs: ${titles.join(", ")}`);
}

export function findNamedSheet(): SheetProperties {
  return checkCells(namedSheet.fetch()).json<SheetList>().sheets[0].properties;
}

export function findRangeSheet(): SheetProperties {
  return checkCells(rangeSheet.fetch()).json<SheetList>().sheets[0].properties;
}

/** The rows of the tab `sheet`, from the first, to the last that holds anything. */
export function readNamedSheet(rendering: string): ValueRange {
  return checkCells(sheetValues.with("valueRenderOption", rendering).fetch()).json<ValueRange>();
}

export function quoted(title: string): string {
  return `'${title.split("'").join("''")}'`;
}

/** What the link that was given for `file_id` holds under this name. */
function linked(name: string): string | null {
  const kept = links();
  return kept.has("file_id") && kept.get("file_id").has(name) ? kept.get("file_id").get(name) : null;
}

/** The title of the tab that the link's `gid` names. With `unlessFirst`, null for the first tab. */
export function linkedSheet(unlessFirst: bool): string | null {
  const gid = linked("gid");
  if (!gid) return null;
  const sheets = checkKind(allSheets.fetch(), SPREADSHEET).check().json<SheetList>().sheets;
  for (let index = 0; index < sheets.length; index++) {
    const properties = sheets[index].properties;
    if (stringify(properties.sheetId) === gid) return index > 0 || !unlessFirst ? properties.title : null;
  }
  throw invalidParameters("The tab that the link names is gone.");
}

/** A write goes to the approved range, and one without a tab means the first. That must not pass for the link's tab. */
export function checkRangeToWrite(range: string): Area {
  const area = requireArea(range);
  const title = !range.includes("!") ? linkedSheet(true) : null;
  if (title)
    throw invalidParameters(`The link is to another tab than the first. Give the range as ${quoted(title)}!${range}`);
  return area;
}

/** The cells of an A1 range, from 0 and without its ends. An open end is -1. */
export class Area {
  top: i32 = 0;
  left: i32 = 0;
  bottom: i32 = -1;
  right: i32 = -1;

  gridRange(sheetId: i32): Members {
    const range = members()
      .number("sheetId", sheetId)
      .number("startRowIndex", this.top)
      .number("startColumnIndex", this.left);
    if (this.bottom >= 0) range.number("endRowIndex", this.bottom);
    return this.right >= 0 ? range.number("endColumnIndex", this.right) : range;
  }
}

/** Null if what follows the tab's name is not cells. */
export function areaOf(range: string): Area | null {
  const corners = range.substring(range.lastIndexOf("!") + 1).split(":");
  const area = new Area();
  for (let corner = 0; corner < corners.length; corner++) {
    const text = corners[corner];
    let at = 0;
    let column = 0;
    let row = 0;
    for (; at < 3 && <u32>((text.charCodeAt(at) | 0x20) - 0x61) < 26; at++)
      column = column * 26 + (text.charCodeAt(at) & 0x1f);
    for (; at < 10 && <u32>(text.charCodeAt(at) - 0x30) < 10; at++) row = row * 10 + text.charCodeAt(at) - 0x30;
    if (at < text.length || at === 0 || corner > 1 || (corners.length === 1 && (row === 0 || column === 0)))
      return null;
    if (corner === 0) {
      area.top = max(0, row - 1);
      area.left = max(0, column - 1);
    }
    area.bottom = row > 0 ? row : -1;
    area.right = column > 0 ? column : -1;
  }
  const isForward = (area.bottom < 0 || area.bottom > area.top) && (area.right < 0 || area.right > area.left);
  return isForward ? area : null;
}

export function requireArea(range: string): Area {
  const area = areaOf(range);
  if (area) return area;
  throw invalidParameters('"range" must name cells from the top left, as in Costs!B2 or Costs!A2:C9.');
}
