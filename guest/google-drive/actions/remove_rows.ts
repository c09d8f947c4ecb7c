import { action, Empty, Json, route, stringify } from "toolcell/guest/sdk";
import { changedSince } from "../editors/replies";
import { findRangeSheet, quoted, RANGE_SHEET_ID, Ranges, requireArea, SPREADSHEET_URL } from "../editors/spreadsheet";
import { FileId } from "../file";

class Input {
  /** @id file */
  file_id!: string;
  /** @minLength 1 */
  range!: string;
}

const wholeRows = route<Ranges>(`GET ${SPREADSHEET_URL}/values:batchGet`, {
  query: { ranges: "*", valueRenderOption: "FORMULA" },
});
const remove = route<Empty>(`POST ${SPREADSHEET_URL}:batchUpdate`, {
  json: {
    requests: [
      { deleteDimension: { range: { sheetId: RANGE_SHEET_ID, dimension: "ROWS", startIndex: "*", endIndex: "*" } } },
    ],
  },
});

action({
  visibility: "host_internal",
  preview: [{ text: "Remove the rows {range} from {file_id}", many: "Remove rows {count} times" }],
  exclusive: "file_id",
  examples: [{ prompt: "Take back the row", arguments: { file_id: "1AbC", range: "Costs!A4:B4" } }],
});

/** Remove the rows of a range, unless they hold anything beside it. It undoes append_rows. */
export function run(input: Input): FileId {
  const area = requireArea(input.range);
  const sheet = findRangeSheet();
  const range = `${quoted(sheet.title)}!${stringify(area.top + 1)}:${stringify(area.bottom)}`;
  const rows = wholeRows.with("ranges", range).send().valueRanges[0].rows;
  for (let row = 0; row < rows.length; row++) if (rows[row].as<Json[]>().length > area.right) throw changedSince();
  remove.with("sheetId", sheet.sheetId).with("startIndex", area.top).with("endIndex", area.bottom).send();
  return { file_id: input.file_id };
}
