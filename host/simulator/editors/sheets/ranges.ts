// A1 ranges.
import { columnName, columnNumber } from "../../../core/common/cells.ts";
import { invalid } from "../../errors.ts";
import type { GridCell, Sheet } from "./model.ts";

/** From 0, without its bottom and right. It may reach past the grid. */
export interface Area {
  readonly sheet: Sheet;
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

const CELLS = /^([a-z]{0,3})([1-9]\d*)?(?::([a-z]{0,3})([1-9]\d*)?)?$/i;

export function sheetNamed(workbook: readonly Sheet[], name: string): Sheet | undefined {
  return workbook.find(({ title }) => title.toLowerCase() === name.toLowerCase());
}

/** A bare `A1` is a cell, even if a tab has that name. */
export function parseRange(workbook: readonly Sheet[], text: string): Area {
  const cellsIn = (part: string): string[] | undefined => {
    const [, first = "", top = "", last, bottom = ""] = CELLS.exec(part) ?? [];
    if (last === undefined) return first && top ? [first, top, first, top] : undefined;
    return (first || top) && (last || bottom) ? [first, top, last, bottom] : undefined;
  };
  const [, quoted, bare, part] = /^(?:'((?:[^']|'')+)'|([^'!]+))(?:!(.+))?$/s.exec(text) ?? [];
  const alone = cellsIn(text);
  const sheet = alone ? workbook[0] : sheetNamed(workbook, quoted?.replaceAll("''", "'") ?? bare ?? "");
  const cells = alone ?? (part === undefined ? [] : cellsIn(part));
  if (!sheet || !cells) throw invalid(`Unable to parse range: ${text}`);
  const [first, top, last, bottom] = cells;
  const sorted = (from: number, to: number | undefined, end: number): [number, number] =>
    to === undefined ? [from - 1, Math.max(from, end)] : [Math.min(from, to) - 1, Math.max(from, to)];
  const rows = sorted(Number(top || 1), bottom ? Number(bottom) : undefined, sheet.rowCount);
  const columns = sorted(first ? columnNumber(first) : 1, last ? columnNumber(last) : undefined, sheet.columnCount);
  return { sheet, top: rows[0], bottom: rows[1], left: columns[0], right: columns[1] };
}

/** A range's end is clamped to the grid, and a start outside it is refused. */
export function inGrid(area: Area): Area {
  const { rowCount, columnCount } = area.sheet;
  if (area.top >= rowCount || area.left >= columnCount) {
    throw invalid(`Range (${a1(area)}) exceeds grid limits. Max rows: ${rowCount}, max columns: ${columnCount}`);
  }
  return { ...area, bottom: Math.min(area.bottom, rowCount), right: Math.min(area.right, columnCount) };
}

export function a1({ sheet: { title }, top, left, bottom, right }: Area): string {
  const isPlain = /^[a-z_]\w*$/i.test(title) && !/^[a-z]{1,3}\d+$/i.test(title);
  const [first, last] = [columnName(left + 1) + (top + 1), columnName(right) + bottom];
  return `${isPlain ? title : `'${title.replaceAll("'", "''")}'`}!${first === last ? first : `${first}:${last}`}`;
}

export function cellsIn({ sheet, top, left, bottom, right }: Area): (GridCell | undefined)[][] {
  return Array.from(sheet.rows.slice(top, bottom), (row = []) => Array.from(row.slice(left, right)));
}
