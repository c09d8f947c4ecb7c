// Snapshots and changes in a spreadsheet.
import { addressOf } from "../cell-address.ts";
import { type Area, type Cell, type Grid, MAX_CELLS, type SheetChange, type SheetSnapshot } from "../document.ts";
import type { Scope, SheetBlock } from "../schemas.ts";
import type { Cells, Sheet, SheetApi } from "./api.ts";
import { CHART_STYLE, sizeOf, titled } from "./blocks.ts";
import { DocumentChanged, refuse } from "./refusal.ts";
import { addRule, areaIn, arrange, formatCells } from "./sheet-tools.ts";

declare const Api: SheetApi;

export function snapshot(scope: Scope): SheetSnapshot {
  const sheet = Api.GetActiveSheet();
  const activeCell = read(areaIn(sheet, sheet.GetActiveCell()));
  const selection = read(areaIn(sheet, sheet.GetSelection()));
  const isOneCell = addressOf(selection.area) === addressOf(activeCell.area);
  const table = scope !== "selection" && isOneCell && sheet.GetActiveCell().GetCurrentRegion();
  return { activeCell, selection, surroundings: table ? read(areaIn(sheet, table)) : selection };
}

/** Whole rows and columns end where the sheet's content does. */
export function read(wanted: Area): Grid {
  const sheet = sheetOf(wanted);
  const used = areaIn(sheet, sheet.GetUsedRange());
  const clip = (first: number, last: number, end: number): number =>
    last - first > 1000 ? Math.max(first, Math.min(last, end)) : last;
  const area = {
    ...wanted,
    bottom: clip(wanted.top, wanted.bottom, used.bottom),
    right: clip(wanted.left, wanted.right, used.right),
  };
  if ((area.bottom - area.top + 1) * (area.right - area.left + 1) > MAX_CELLS) return { area };
  return { area, rows: cellsIn(area) };
}

export function check(changes: readonly SheetChange[]): void {
  // A formula's result may change by itself, so only what was typed is compared.
  const typed = (rows: Grid["rows"]): string => JSON.stringify(rows?.flat().map((cell) => cell.formula ?? cell.value));
  for (const change of changes) {
    const cell = firstCellOf(change.area);
    if (change.kind === "expect" && typed(cellsIn(change.area)) !== typed(change.rows)) {
      throw new DocumentChanged("the cells were edited or moved");
    }
    if (change.kind === "write" && !change.mayReplace && cell.GetFormula() !== "") {
      refuse(`${addressOf(change.area)} is not empty, and the tool has not read it`);
    }
  }
}

export function apply(changes: readonly SheetChange[], author: string): void {
  for (const change of changes) {
    const { area } = change;
    const cells = (): Cells => sheetOf(area).GetRange(addressOf(area));
    if (change.kind === "write") write(area, change.typed);
    if (change.kind === "comment") addComment(firstCellOf(area), change.text, author);
    if (change.kind === "insert") for (const block of change.blocks) insert(area, block);
    if (change.kind === "format") formatCells(cells(), change.format);
    if (change.kind === "rule") addRule(cells().GetFormatConditions(), area, change.rule);
    if (change.kind === "arrange") arrange(sheetOf(area), area, change.arrangement);
  }
}

function sheetOf({ sheet: name }: Area): Sheet {
  return Api.GetSheets().find((sheet) => sheet.GetName() === name) ?? refuse(`there is no sheet named "${name}"`);
}

function firstCellOf(area: Area): Cells {
  return sheetOf(area).GetRangeByNumber(area.top, area.left);
}

function cellsIn(area: Area): Cell[][] {
  const sheet = sheetOf(area);
  const from = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, n) => first + n);
  const columns = from(area.left, area.right);
  return from(area.top, area.bottom).map((row) => columns.map((at) => cellOf(sheet.GetRangeByNumber(row, at))));
}

function cellOf(cell: Cells): Cell {
  const [value, formula] = [cell.GetValue2(), cell.GetFormula()];
  return { value, text: cell.GetText(), formula: formula === value ? undefined : `=${formula.slice(1).trim()}` };
}

function write(area: Area, typed: string): void {
  const cell = firstCellOf(area);
  if (!cell.SetValue("") || !cell.SetValue(typed)) refuse(`${addressOf(area)} is protected`);
  // Emptied first, since the editor ignores a formula that it cannot read. And it writes a merged cell's value into the first of its cells.
  const { formula, value } = cellOf(cell);
  if (typed.startsWith("=") ? !formula : typed !== "" && value === "") {
    refuse(`${addressOf(area)} is merged, or its formula cannot be read`);
  }
}

/** A cell has one comment, so the text becomes a reply to one that is there already. */
function addComment(cell: Cells, text: string, author: string): void {
  const comment = cell.GetComment();
  if (comment) comment.AddReply(text, author);
  else if (!cell.AddComment(text, author)) refuse("no comment can go there");
}

/** A chart shows the area's cells. It and a picture go to the right of them. */
function insert(area: Area, block: SheetBlock): void {
  const sheet = sheetOf(area);
  const place = [...sizeOf(block), area.right + 2, 0, area.top, 0];
  const data = `'${area.sheet.replaceAll("'", "''")}'!${addressOf(area)}`;
  if (block.kind === "image") sheet.AddImage(block.image, ...place);
  else titled(sheet.AddChart(data, false, block.type, CHART_STYLE, ...place), block.title);
}
