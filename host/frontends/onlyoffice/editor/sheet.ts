// Snapshots and changes in a spreadsheet.
import { areaOf } from "../cell-address.ts";
import type { Area, Cell, Grid, SheetChange, SheetSnapshot } from "../document.ts";
import type { Cells, Sheet, SheetApi } from "./api.ts";
import { DocumentChanged, refuse } from "./refusal.ts";

declare const Api: SheetApi;

export function snapshot(): SheetSnapshot {
  const sheet = Api.GetActiveSheet();
  const areaIn = (cells: Cells): Area => areaOf(sheet.GetName(), cells.GetAddress(false, false, "xlA1")) as Area;
  return { activeCell: read(areaIn(sheet.GetActiveCell())) };
}

export function check(changes: readonly SheetChange[]): void {
  // A formula's result may change by itself, so only what was typed is compared.
  const typed = (rows: Grid["rows"]): string => JSON.stringify(rows?.flat().map((cell) => cell.formula ?? cell.value));
  for (const change of changes) {
    sheetOf(change.area);
    if (change.kind === "expect" && typed(read(change.area).rows) !== typed(change.rows)) {
      throw new DocumentChanged("the cells were edited or moved");
    }
  }
}

export function apply(changes: readonly SheetChange[], author: string): void {
  for (const change of changes) {
    if (change.kind === "comment") addComment(change.area, change.text, author);
  }
}

function sheetOf({ sheet: name }: Area): Sheet {
  const sheet = Api.GetSheets().find((sheet) => sheet.GetName() === name);
  if (!sheet) throw new DocumentChanged(`there is no sheet named "${name}"`);
  return sheet;
}

function read(area: Area): Grid {
  const sheet = sheetOf(area);
  const from = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, n) => first + n);
  const columns = from(area.left, area.right);
  const rows = from(area.top, area.bottom).map((row) => columns.map((at) => cellOf(sheet.GetRangeByNumber(row, at))));
  return { area, rows };
}

function cellOf(cell: Cells): Cell {
  const [value, formula] = [cell.GetValue2(), cell.GetFormula()];
  return { value, text: cell.GetText(), formula: formula === value ? undefined : `=${formula.slice(1).trim()}` };
}

/** A cell has one comment, so the text becomes a reply to one that is there already. */
function addComment(area: Area, text: string, author: string): void {
  const cell = sheetOf(area).GetRangeByNumber(area.top, area.left);
  const comment = cell.GetComment();
  if (comment) comment.AddReply(text, author);
  else if (!cell.AddComment(text, author)) refuse("no comment can go there");
}
