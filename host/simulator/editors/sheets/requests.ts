// The requests of a Sheet's batch.
import { z } from "zod";
import type { JsonObject } from "../../../core/common/json.ts";
import { invalid } from "../../errors.ts";
import { digest } from "../../store.ts";
import { count, type Kind, kind, object, updated } from "../request.ts";
import { cellOf, cellResource, changeCell, newSheet, propertiesOf, type Sheet } from "./model.ts";
import { type Area, inGrid, sheetNamed } from "./ranges.ts";
import { insertRows } from "./values.ts";

const sheetId = count.default(0);
const fields = z.string().min(1);
const gridRange = z.strictObject({
  sheetId,
  startRowIndex: count.optional(),
  endRowIndex: count.optional(),
  startColumnIndex: count.optional(),
  endColumnIndex: count.optional(),
});
const rowRange = z.strictObject({ sheetId, dimension: z.literal("ROWS"), startIndex: count, endIndex: count });
export const sheetProperties = z
  .strictObject({
    sheetId: count,
    title: z.string().min(1).max(100),
    index: count,
    sheetType: z.literal("GRID"),
    gridProperties: z.strictObject({ rowCount: count.min(1), columnCount: count.min(1) }).partial(),
  })
  .partial();

type Properties = z.infer<typeof sheetProperties>;

function sheetOf(workbook: readonly Sheet[], id: number): Sheet {
  const sheet = workbook.find((each) => each.sheetId === id);
  if (!sheet) throw invalid(`No grid with id: ${id}`);
  return sheet;
}

function areaOf(workbook: readonly Sheet[], range: z.infer<typeof gridRange>): Area {
  const sheet = sheetOf(workbook, range.sheetId);
  const { startRowIndex: top = 0, endRowIndex: bottom = sheet.rowCount } = range;
  const { startColumnIndex: left = 0, endColumnIndex: right = sheet.columnCount } = range;
  return inGrid({ sheet, top, left, bottom, right });
}

function setProperties(
  workbook: Sheet[],
  sheet: Sheet,
  { title = sheet.title, index, gridProperties }: Properties,
): void {
  if ((sheetNamed(workbook, title) ?? sheet) !== sheet) {
    throw invalid(`A sheet with the name "${title}" already exists. Please enter another name.`);
  }
  Object.assign(sheet, { title, ...gridProperties });
  sheet.rows.splice(sheet.rowCount);
  for (const row of sheet.rows) row?.splice(sheet.columnCount);
  const from = workbook.indexOf(sheet);
  // An index counts the tabs as they were before the move.
  if (index !== undefined) workbook.splice(index > from ? index - 1 : index, 0, ...workbook.splice(from, 1));
}

export function addSheet(workbook: Sheet[], properties: Properties = {}): Sheet {
  const madeUp =
    Buffer.from(digest(JSON.stringify([workbook.map((each) => each.sheetId), properties]))).readUInt32BE() >>> 1;
  const sheet = newSheet(properties.sheetId ?? (workbook.length > 0 ? madeUp : 0), `Sheet${workbook.length + 1}`);
  workbook.push(sheet);
  setProperties(workbook, sheet, properties);
  return sheet;
}

function setCells(area: Area, mask: string, cellAt: (down: number, across: number) => JsonObject | undefined): void {
  for (let row = area.top; row < area.bottom; row++) {
    for (let column = area.left; column < area.right; column++) {
      const given = cellAt(row - area.top, column - area.left);
      changeCell(area.sheet, row, column, (cell) => {
        const next = cellOf(updated(cellResource(cell), given, mask));
        // A formula that stays keeps the value that it was seeded with.
        const stays =
          typeof next.value === "object" && typeof cell.value === "object" && next.value.formula === cell.value.formula;
        return stays ? { ...next, value: cell.value } : next;
      });
    }
  }
}

export const SPREADSHEET_REQUESTS: Record<string, Kind<Sheet[]>> = {
  addSheet: kind({ properties: sheetProperties.optional() }, (workbook, { properties }) => ({
    properties: propertiesOf(addSheet(workbook, properties), workbook),
  })),
  deleteSheet: kind({ sheetId }, (workbook, request) => {
    workbook.splice(workbook.indexOf(sheetOf(workbook, request.sheetId)), 1);
    if (workbook.length === 0) throw invalid("You can't remove all the sheets in a document.");
  }),
  updateSheetProperties: kind({ properties: sheetProperties, fields }, (workbook, request) =>
    setProperties(
      workbook,
      sheetOf(workbook, request.properties.sheetId ?? 0),
      updated({}, request.properties, request.fields),
    ),
  ),
  repeatCell: kind({ range: gridRange, cell: object, fields }, (workbook, request) =>
    setCells(areaOf(workbook, request.range), request.fields, () => request.cell),
  ),
  updateCells: kind(
    { range: gridRange, rows: z.array(z.strictObject({ values: z.array(object).optional() })).optional(), fields },
    (workbook, { range, rows = [], fields: mask }) => {
      const area = areaOf(workbook, range);
      if (
        rows.length > area.bottom - area.top ||
        rows.some(({ values = [] }) => values.length > area.right - area.left)
      ) {
        throw invalid("Attempting to write beyond the requested range.");
      }
      setCells(area, mask, (down, across) => rows[down]?.values?.[across]);
    },
  ),
  appendDimension: kind(
    { sheetId, dimension: z.enum(["ROWS", "COLUMNS"]), length: count.min(1) },
    (workbook, request) => {
      sheetOf(workbook, request.sheetId)[request.dimension === "ROWS" ? "rowCount" : "columnCount"] += request.length;
    },
  ),
  insertDimension: kind({ range: rowRange, inheritFromBefore: z.boolean().optional() }, (workbook, { range }) =>
    insertRows(sheetOf(workbook, range.sheetId), range.startIndex, range.endIndex - range.startIndex),
  ),
  deleteDimension: kind({ range: rowRange }, (workbook, { range }) => {
    const { sheet, top, bottom } = areaOf(workbook, {
      sheetId: range.sheetId,
      startRowIndex: range.startIndex,
      endRowIndex: range.endIndex,
    });
    if (bottom - top >= sheet.rowCount) throw invalid("You can't delete all the rows on the sheet.");
    sheet.rows.splice(top, bottom - top);
    sheet.rowCount -= bottom - top;
  }),
};
