// The Docs and Sheets APIs, as far as a file's tabs and a Sheet's cells.
import { findFile } from "../access.ts";
import { DriveError, EditorError } from "../errors.ts";
import { EMPTY_SHEET } from "../formats.ts";
import { type Method, READ, type Request } from "../method.ts";
import { type Cell, DOCUMENT, type DocTab, isNative, type Revision, SPREADSHEET, type StoredFile } from "../model.ts";
import { DOCUMENT_SHAPE, SPREADSHEET_SHAPE } from "../shapes.ts";

const TYPES = { docs: DOCUMENT, sheets: SPREADSHEET } as const;

function findEditorFile(request: Request, api: keyof typeof TYPES): [StoredFile, Revision | undefined] {
  if (request.settings.disabledApis.includes(api)) {
    const message = `${api}.googleapis.com has not been used in this project before or it is disabled.`;
    throw new EditorError(403, "PERMISSION_DENIED", message, "SERVICE_DISABLED");
  }
  const notFound = new EditorError(404, "NOT_FOUND", "Requested entity was not found.");
  try {
    const file = findFile(request);
    if (file.mimeType === TYPES[api]) return [file, file.revisions.at(-1)];
    if (isNative(file.mimeType)) throw notFound;
    throw new EditorError(400, "FAILED_PRECONDITION", "This operation is not supported for this document");
  } catch (error) {
    throw error instanceof DriveError && error.status === 404 ? notFound : error;
  }
}

function tabResources(tabs: DocTab[], parentTabId?: string): object[] {
  return tabs.map(({ title, children = [] }, index) => {
    const tabId = `${parentTabId ?? "t"}.${index}`;
    const childTabs = children.length > 0 ? tabResources(children, tabId) : undefined;
    return { tabProperties: { tabId, title, index, parentTabId }, childTabs };
  });
}

function getDocument(request: Request): object {
  const [file, head] = findEditorFile(request, "docs");
  const tabs = head?.docTabs ?? [{ title: "Tab 1", markdown: "" }];
  const listsTabs = request.query.includeTabsContent === "true";
  return { documentId: file.id, title: file.name, tabs: listsTabs ? tabResources(tabs) : undefined };
}

function cellResource(cell: Cell): object {
  if (typeof cell === "object") return { userEnteredValue: { formulaValue: cell.formula } };
  if (cell === "") return {};
  return { userEnteredValue: typeof cell === "number" ? { numberValue: cell } : { stringValue: cell } };
}

function getSpreadsheet(request: Request): object {
  const [file, head] = findEditorFile(request, "sheets");
  if (head?.exports && !head.tabs) {
    throw new EditorError(400, "FAILED_PRECONDITION", "The simulator cannot read the cells of a converted workbook.");
  }
  // With a field mask, Sheets ignores includeGridData and gives what the mask names.
  const withCells = request.query.fields !== undefined || request.query.includeGridData === "true";
  const charts = head?.charts ? Array.from({ length: head.charts }, (_, at) => ({ chartId: at + 1 })) : undefined;
  const sheets = Object.entries(head?.tabs ?? EMPTY_SHEET).map(([title, rows], index) => {
    const rowData = rows.length > 0 ? rows.map((row) => ({ values: row.map(cellResource) })) : undefined;
    return {
      properties: { sheetId: index, title, index },
      data: withCells ? [{ rowData }] : undefined,
      charts: index === 0 ? charts : undefined,
    };
  });
  return { spreadsheetId: file.id, properties: { title: file.name }, sheets };
}

export const EDITOR_METHODS: Method[] = [
  {
    name: "documents.get",
    route: "GET /v1/documents/{fileId}",
    scopes: READ,
    query: ["includeTabsContent"],
    shape: DOCUMENT_SHAPE,
    handle: getDocument,
  },
  {
    name: "spreadsheets.get",
    route: "GET /v4/spreadsheets/{fileId}",
    scopes: READ,
    query: ["includeGridData"],
    shape: SPREADSHEET_SHAPE,
    handle: getSpreadsheet,
  },
];
