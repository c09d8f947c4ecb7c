import { action, Empty, route } from "toolcell/guest/sdk";
import { IS_SPREADSHEET } from "../editors/declarations";
import { checkCells, SheetName, SPREADSHEET_URL } from "../editors/spreadsheet";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** @minLength 1 @maxLength 100 */
  name!: string;
}

const add = route<Empty>(`POST ${SPREADSHEET_URL}:batchUpdate`, {
  json: { requests: [{ addSheet: { properties: { title: "{name}" } } }] },
});

action({
  preview: [{ text: "Add the tab {name} to {file_id}", many: "Add {count} tabs" }],
  requires: [NO_SHORTCUT, IS_SPREADSHEET, CAN_EDIT],
  undo: [
    {
      action: "delete_sheet",
      arguments: { file_id: "{file_id}", sheet: "{reply.replies.addSheet.properties.title}" },
      expect: {
        "file_id.sheetId": "{reply.replies.addSheet.properties.sheetId}",
        "file_id.sheet.data.rowData.values.userEnteredValue": null,
        "file_id.sheet.charts": null,
      },
    },
  ],

  examples: [{ prompt: "Add a tab for 2027", arguments: { file_id: "1AbC", name: "2027" } }],
});

/** Add a tab to a Google Sheet. */
export function run(input: Input): SheetName {
  checkCells(add.fetch());
  return { sheet: input.name };
}
