import { action, Empty, invalidParameters, route, stringify } from "toolcell/guest/sdk";
import { IS_DOCUMENT, RESTORE_DOCUMENT } from "../editors/declarations";
import { AT_REVISION_READ, DOCUMENT_URL, passagesOf, readDocument, writeDocument } from "../editors/document";
import { Edit, Edited, Editing } from "../editors/edits";
import { members } from "../editors/members";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** Made in order: all or none. @minItems 1 @maxItems 100 */
  edits!: Edit[];
  /** Title or id. Default: all tabs. */
  tab: string | null = null;
}

/** The styles that an edit may put back. A link is not among them: it could carry text to any address. */
const KEPT_STYLES = {
  bold: "*",
  italic: "*",
  underline: "*",
  strikethrough: "*",
  smallCaps: "*",
  baselineOffset: "*",
  fontSize: "*",
  weightedFontFamily: "*",
  foregroundColor: "*",
  backgroundColor: "*",
};
const REPLACE = {
  containsText: { text: "{edits.find}", matchCase: true },
  replaceText: "{edits.replace}",
  tabsCriteria: { tabIds: "*" },
};

const update = route<Empty>(`POST ${DOCUMENT_URL}:batchUpdate`, {
  json: {
    requests: [
      { $forEach: "{edits}", items: [{ replaceAllText: REPLACE }] },
      { $listOf: [{ updateTextStyle: { range: "*", textStyle: KEPT_STYLES, fields: "*" } }] },
    ],
    writeControl: AT_REVISION_READ,
  },
});

action({
  preview: [
    {
      when: "!tab",
      text: "Edit {file_id}",
      many: "Edit {count} Docs",
      diff: { before: "file_id.documentText", after: "edits", as: "edits" },
    },
    {
      when: "tab",
      text: "Edit the tab {tab} of {file_id}",
      many: "Edit {count} Docs",
      diff: { before: "file_id.tabText", after: "edits", as: "edits" },
    },
  ],
  requires: [NO_SHORTCUT, IS_DOCUMENT, CAN_EDIT],
  undo: [RESTORE_DOCUMENT],

  omitBlank: ["tab"],
  exclusive: "file_id",
  examples: [
    { prompt: "Fix the typo", arguments: { file_id: "1AbC", edits: [{ find: "teh plan", replace: "the plan" }] } },
  ],
});

/** Find and replace text in a Google Doc. Formatting and all else stay. */
export function run(input: Input): Edited {
  const read = readDocument();
  const editing = new Editing(passagesOf(read, input.tab));
  for (let index = 0; index < input.edits.length; index++) {
    const tabs: string[] = [];
    const request = editing.add(input.edits[index], tabs);
    editing.batch.add("replaceAllText", request.object("tabsCriteria", members().raw("tabIds", stringify(tabs))));
  }
  // An undo could not tell which of the new paragraphs came from which of the old.
  if (editing.replaced > 1 && input.edits.some((edit: Edit): bool => edit.replace.includes("\n"))) {
    throw invalidParameters("An edit that adds a line break must be alone in its call. Or use insert_in_document.");
  }
  return editing.resultOf(writeDocument(update.request(), read, editing.finish()));
}
