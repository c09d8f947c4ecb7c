import { action, Empty, route } from "toolcell/guest/sdk";
import { HAS_SHEET, IS_SPREADSHEET } from "../editors/declarations";
import { findNamedSheet, SHEET_ID, SheetName, SPREADSHEET_URL } from "../editors/spreadsheet";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** @minLength 1 */
  sheet!: string;
}

const remove = route<Empty>(`POST ${SPREADSHEET_URL}:batchUpdate`, {
  json: { requests: [{ deleteSheet: { sheetId: SHEET_ID } }] },
});

action({
  sensitive: true,
  preview: [{ text: "Delete the tab {sheet} of {file_id}, with all its cells", many: "Delete {count} tabs" }],
  requires: [NO_SHORTCUT, IS_SPREADSHEET, CAN_EDIT, HAS_SHEET],

  examples: [{ prompt: "Drop the scratch tab", arguments: { file_id: "1AbC", sheet: "Scratch" } }],
});

/** Delete a tab of a Google Sheet. This cannot be undone. */
export function run(_input: Input): SheetName {
  const sheet = findNamedSheet();
  remove.with("sheetId", sheet.sheetId).send();
  return { sheet: sheet.title };
}
