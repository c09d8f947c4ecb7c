import { action, Empty, Json, route } from "toolcell/guest/sdk";
import { HAS_SHEET, IS_SPREADSHEET } from "../editors/declarations";
import {
  findNamedSheet,
  readNamedSheet,
  requireArea,
  SHEET_ID,
  SPREADSHEET_URL,
  Written,
} from "../editors/spreadsheet";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** A tab's name. @minLength 1 */
  sheet!: string;
  /** Rows of cells, from column A. @minItems 1 */
  values!: Json[][];
}

class Appended {
  updates!: Written;
}

// Given only the tab, Google guesses which table is meant, and a gap in a row makes it start in the wrong column.
const append = route<Appended>(`POST ${SPREADSHEET_URL}/values/{sheet|quoted}!A{#row}:append`, {
  query: { valueInputOption: "RAW", insertDataOption: "INSERT_ROWS" },
  json: { values: "{values}" },
});
const grow = route<Empty>(`POST ${SPREADSHEET_URL}:batchUpdate`, {
  json: { requests: [{ appendDimension: { sheetId: SHEET_ID, dimension: "ROWS", length: 1 } }] },
});

action({
  preview: [
    {
      text: "Add rows to the tab {sheet} of {file_id}",
      many: "Add rows {count} times",
      diff: { after: "values", as: "cells" },
    },
  ],
  requires: [NO_SHORTCUT, IS_SPREADSHEET, CAN_EDIT, HAS_SHEET],
  undo: [
    {
      action: "remove_rows",
      arguments: { file_id: "{file_id}", range: "{append.updates.updatedRange}" },
      unchanged: ["file_id.cells"],
    },
  ],

  exclusive: "file_id",
  examples: [{ prompt: "Log the taxi", arguments: { file_id: "1AbC", sheet: "Costs", values: [["Taxi", 42]] } }],
});

/** Add rows below the last one of a Google Sheet's tab. Text stays text, so give numbers as numbers. */
export function run(_input: Input): Written {
  // A formula that shows nothing still takes its row.
  const read = readNamedSheet("FORMULA");
  const row = read.rows.length + 1;
  if (row > requireArea(read.range).bottom) grow.with("sheetId", findNamedSheet().sheetId).send();
  return append.with("row", row).send().updates;
}
