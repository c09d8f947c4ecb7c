import { action, Empty, Json, route } from "toolcell/guest/sdk";
import { findRangeSheet, GRID_RANGE, requireArea, SPREADSHEET_URL } from "../editors/spreadsheet";
import { FileId } from "../file";

class Input {
  /** @id file */
  file_id!: string;
  /** @minLength 1 */
  range!: string;
  rows!: Json[];
}

// Cells that the rows do not reach are emptied.
const restore = route<Empty>(`POST ${SPREADSHEET_URL}:batchUpdate`, {
  json: {
    requests: [
      {
        updateCells: { range: GRID_RANGE, rows: "{rows}", fields: "userEnteredValue,userEnteredFormat,textFormatRuns" },
      },
    ],
  },
  repeatable: true,
});

action({
  visibility: "host_internal",
  preview: [{ text: "Put back the cells {range} of {file_id}", many: "Put back {count} ranges of cells" }],
  examples: [{ prompt: "Take back the write", arguments: { file_id: "1AbC", range: "Costs!B2", rows: [] } }],
});

/** Put cells back as they were. It undoes write_cells, write_formulas and format_cells. */
export function run(input: Input): FileId {
  const area = requireArea(input.range);
  const request = restore
    .with("sheetId", findRangeSheet().sheetId)
    .with("startRowIndex", area.top)
    .with("startColumnIndex", area.left);
  if (area.bottom >= 0) request.with("endRowIndex", area.bottom);
  if (area.right >= 0) request.with("endColumnIndex", area.right);
  request.send();
  return { file_id: input.file_id };
}
