// The Sheets API.
import { z } from "zod";
import { type Method, READ, type Request, WRITE } from "../../method.ts";
import { SPREADSHEET, type StoredFile } from "../../model.ts";
import type { Shape } from "../../shapes.ts";
import { createEditorFile, findEditorFile, object, readBody, runBatch } from "../request.ts";
import { cellResource, contentOf, propertiesOf, type Sheet, sheetsOf, trimmed } from "./model.ts";
import { type Area, cellsIn, inGrid, parseRange } from "./ranges.ts";
import { addSheet, SPREADSHEET_REQUESTS, sheetProperties } from "./requests.ts";
import { appendValues, clearValues, readValues, valueRange, writeValues } from "./values.ts";

const SHAPE: Shape = {
  known: `spreadsheetId,spreadsheetUrl,properties(title),namedRanges(*),sheets(properties(*),charts(chartId),
    data(startRow,startColumn,rowData/values(*)))`,
  standard: "*",
};
const RENDERING = ["valueRenderOption", "majorDimension", "dateTimeRenderOption"];
const WRITING = ["valueInputOption", "includeValuesInResponse"];

function gridData(area: Area): object {
  const rows = cellsIn(area).map((row) => trimmed(row.map(cellResource), (cell) => Object.keys(cell).length === 0));
  const rowData = trimmed(rows, (row) => row.length === 0).map((values) => (values.length > 0 ? { values } : {}));
  return {
    startRow: area.top || undefined,
    startColumn: area.left || undefined,
    rowData: rowData.length > 0 ? rowData : undefined,
  };
}

function spreadsheetResource({ url, query }: Request, file: StoredFile, workbook: Sheet[]): object {
  const asked = url.searchParams.getAll("ranges").map((range) => inGrid(parseRange(workbook, range)));
  // With a field mask, Sheets ignores includeGridData and gives what the mask names.
  const withCells = query.fields ? /data|\*|^sheets$/.test(query.fields) : query.includeGridData === "true";
  const sheets = workbook.flatMap((sheet) => {
    const whole = { sheet, top: 0, left: 0, bottom: sheet.rowCount, right: sheet.columnCount };
    const areas = asked.length > 0 ? asked.filter((area) => area.sheet === sheet) : [whole];
    const charts = sheet.charts ? Array.from({ length: sheet.charts }, (_, at) => ({ chartId: at + 1 })) : undefined;
    if (areas.length === 0) return [];
    return { properties: propertiesOf(sheet, workbook), data: withCells ? areas.map(gridData) : undefined, charts };
  });
  const spreadsheetUrl = `https://docs.google.com/spreadsheets/d/${file.id}/edit`;
  return { spreadsheetId: file.id, properties: { title: file.name }, sheets, spreadsheetUrl };
}

function createSpreadsheet(request: Request): object {
  const { properties, sheets = [{}] } = readBody(request, {
    properties: z.strictObject({ title: z.string() }).optional(),
    sheets: z.array(z.strictObject({ properties: sheetProperties.optional() })).optional(),
  });
  const workbook: Sheet[] = [];
  for (const sheet of sheets) addSheet(workbook, sheet.properties);
  const file = createEditorFile(request, properties?.title ?? "Untitled spreadsheet", SPREADSHEET, contentOf(workbook));
  return spreadsheetResource(request, file, workbook);
}

type Handler = (request: Request, workbook: Sheet[], file: StoredFile) => object;

function reading(name: string, path: string, query: string[], read: Handler): Method {
  return {
    name: `spreadsheets.${name}`,
    route: `GET /v4/spreadsheets/{fileId}${path}`,
    scopes: [...READ, "spreadsheets", "spreadsheets.readonly"],
    query,
    handle(request) {
      const [file, content] = findEditorFile(request, SPREADSHEET);
      return read(request, sheetsOf(content), file);
    },
  };
}

/** It works on a copy, so a write that fails has changed nothing. */
function writing(name: string, route: string, query: string[], write: Handler): Method {
  return {
    name: `spreadsheets.${name}`,
    route: route.replace(" ", " /v4/spreadsheets/{fileId}"),
    scopes: [...WRITE, "spreadsheets"],
    query,
    handle(request) {
      const [file, content] = findEditorFile(request, SPREADSHEET, "writer");
      const workbook = structuredClone(sheetsOf(content));
      const reply = write(request, workbook, file);
      request.store.revise(file, contentOf(workbook), request.user);
      return { spreadsheetId: file.id, ...reply };
    },
  };
}

function areaIn(request: Request, workbook: Sheet[]): Area {
  return parseRange(workbook, request.id("range"));
}

export const SHEETS_METHODS: Method[] = [
  {
    ...reading("get", "", ["includeGridData", "ranges"], (request, workbook, file) =>
      spreadsheetResource(request, file, workbook),
    ),
    shape: SHAPE,
  },
  {
    name: "spreadsheets.create",
    route: "POST /v4/spreadsheets",
    scopes: [...WRITE, "spreadsheets"],
    shape: SHAPE,
    handle: createSpreadsheet,
  },
  writing("batchUpdate", "POST :batchUpdate", [], (request, workbook) => ({
    replies: runBatch(SPREADSHEET_REQUESTS, workbook, readBody(request, { requests: z.array(object) }).requests),
  })),
  reading("values.get", "/values/{range}", RENDERING, (request, workbook) =>
    readValues(areaIn(request, workbook), request.query),
  ),
  reading("values.batchGet", "/values:batchGet", [...RENDERING, "ranges"], ({ url, query }, workbook, file) => ({
    spreadsheetId: file.id,
    valueRanges: url.searchParams.getAll("ranges").map((range) => readValues(parseRange(workbook, range), query)),
  })),
  writing("values.update", "PUT /values/{range}", WRITING, (request, workbook) =>
    writeValues(areaIn(request, workbook), readBody(request, valueRange), request.query),
  ),
  writing(
    "values.append",
    "POST /values/{range}:append",
    [...WRITING, "insertDataOption"],
    (request, workbook, file) => {
      const { tableRange, updates } = appendValues(
        areaIn(request, workbook),
        readBody(request, valueRange),
        request.query,
      );
      return { tableRange, updates: { spreadsheetId: file.id, ...updates } };
    },
  ),
  writing("values.clear", "POST /values/{range}:clear", [], (request, workbook) => ({
    clearedRange: clearValues(areaIn(request, workbook)),
  })),
];
