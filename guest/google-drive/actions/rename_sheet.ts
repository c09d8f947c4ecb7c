import { action, Empty, route } from "toolcell/guest/sdk";
import { HAS_SHEET, IS_SPREADSHEET } from "../editors/declarations";
import { findNamedSheet, SHEET_ID, SheetName, SPREADSHEET_URL } from "../editors/spreadsheet";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** @minLength 1 */
  sheet!: string;
  /** @minLength 1 @maxLength 100 */
  name!: string;
}

const rename = route<Empty>(`POST ${SPREADSHEET_URL}:batchUpdate`, {
  json: {
    requests: [{ updateSheetProperties: { properties: { sheetId: SHEET_ID, title: "{name}" }, fields: "title" } }],
  },
  repeatable: true,
});

action({
  preview: [{ text: "Rename the tab {sheet} of {file_id} to {name}", many: "Rename {count} tabs" }],
  requires: [NO_SHORTCUT, IS_SPREADSHEET, CAN_EDIT, HAS_SHEET],
  undo: [
    {
      action: "rename_sheet",
      arguments: { file_id: "{file_id}", sheet: "{name}", name: "{file_id.sheetTitle}" },
      expect: { "file_id.sheetId": "{file_id.sheetId}" },
    },
  ],

  examples: [{ prompt: "Call the first tab Plan", arguments: { file_id: "1AbC", sheet: "Sheet1", name: "Plan" } }],
});

/** Rename a tab of a Google Sheet. */
export function run(input: Input): SheetName {
  rename.with("sheetId", findNamedSheet().sheetId).send();
  return { sheet: input.name };
}
