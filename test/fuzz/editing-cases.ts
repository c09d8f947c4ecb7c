// Calls of the editing actions with replies that fit them. No guess makes a Doc that holds the text to find.
import { STATUSES } from "../../host/authoring/fuzz/server.ts";

const paragraph = (content) => ({ elements: [{ startIndex: 1, endIndex: content.length + 1, textRun: { content } }] });
const shape = (content) => ({ objectId: "box", shape: { text: { textElements: [{ textRun: { content } }] } } });
const notesPage = { objectId: "notes", notesProperties: { speakerNotesObjectId: "text" } };
const tab = {
  tabProperties: { tabId: "t.0" },
  documentTab: { body: { content: [{ paragraph: paragraph("a b\n") }] } },
};
const sheets = { sheets: [{ properties: { sheetId: 0, title: "T" } }] };
const values = { range: "T!A1:A2", values: [["Cost"], [1]] };

const replies = {
  document: { revisionId: "r", tabs: [tab] },
  presentation: {
    revisionId: "r",
    slides: [{ objectId: "s", pageElements: [shape("a b\n")], slideProperties: { notesPage } }],
  },
  update: { replies: [{ replaceAllText: { occurrencesChanged: 1 } }] },
  metadata: { id: "f", name: "f", mimeType: "application/vnd.google-apps.spreadsheet" },
  allSheets: sheets,
  namedSheet: sheets,
  rangeSheet: sheets,
  sheetValues: values,
  cells: { valueRanges: [values] },
  append: { updates: { updatedRange: "T!A3" } },
};

const edits = [{ find: "a", replace: "c" }];
const change = (part) => ({
  changes: [{ at: 0, total: 1, unique: true, before: [part("c b\n")], after: [part("a b\n")] }],
});
const PARAMS = {
  edit_document: { edits },
  insert_in_document: { markdown: "# c\n- **d** [e](f)" },
  format_document: { find: "a", bold: true },
  restore_document: change(paragraph),
  edit_slides: { edits },
  delete_slide: { slide_id: "s" },
  restore_slides: change(shape),
  read_cells: { range: "A1" },
  summarize_cells: { sheet: "T", columns: ["Cost"] },
  write_cells: { range: "A1", values: [[1]] },
  write_formulas: { range: "A1", values: [[1]] },
  append_rows: { sheet: "T", values: [[1]] },
  format_cells: { range: "A1", bold: true },
  restore_cells: { range: "A1", rows: [] },
  remove_rows: { range: "A1" },
  add_sheet: { name: "U" },
  rename_sheet: { sheet: "T", name: "U" },
  delete_sheet: { sheet: "T" },
};

/** Each as it is, and with its first or second request refused. */
export const EDITING_CASES = Object.entries(PARAMS).flatMap(([action, params]) =>
  [undefined, 0, 1].map((at) => ({
    tool: `google-drive.${action}`,
    params: { file_id: "f", ...params },
    replies,
    fault: at === undefined ? at : { kind: "status", at, lasting: false, pick: STATUSES.indexOf(400) },
  })),
);
