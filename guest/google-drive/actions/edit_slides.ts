import { action, Empty, route, stringify } from "toolcell/guest/sdk";
import { IS_PRESENTATION, RESTORE_SLIDES } from "../editors/declarations";
import { Edit, Edited, Editing } from "../editors/edits";
import {
  AT_REVISION_READ,
  PRESENTATION_URL,
  readPresentation,
  slidePassages,
  writePresentation,
} from "../editors/presentation";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** Made in order: all or none. @minItems 1 @maxItems 100 */
  edits!: Edit[];
}

/** The styles that an edit may put back. A link is not among them: it could carry text to any address. */
const KEPT_STYLES = {
  bold: "*",
  italic: "*",
  underline: "*",
  strikethrough: "*",
  smallCaps: "*",
  baselineOffset: "*",
  fontFamily: "*",
  fontSize: "*",
  weightedFontFamily: "*",
  foregroundColor: "*",
  backgroundColor: "*",
};
const REPLACE = {
  containsText: { text: "{edits.find}", matchCase: true },
  replaceText: "{edits.replace}",
  pageObjectIds: "*",
};
const RESTYLE = { objectId: "*", cellLocation: "*", textRange: "*", style: KEPT_STYLES, fields: "*" };

const update = route<Empty>(`POST ${PRESENTATION_URL}:batchUpdate`, {
  json: {
    requests: [
      { $forEach: "{edits}", items: [{ replaceAllText: REPLACE }] },
      { $listOf: [{ updateTextStyle: RESTYLE }] },
    ],
    writeControl: AT_REVISION_READ,
  },
});

action({
  preview: [
    {
      text: "Edit {file_id}",
      many: "Edit {count} presentations",
      diff: { before: "file_id.slidesText", after: "edits", as: "edits" },
    },
  ],
  requires: [NO_SHORTCUT, IS_PRESENTATION, CAN_EDIT],
  undo: [RESTORE_SLIDES],

  exclusive: "file_id",
  examples: [
    {
      prompt: "Move the date",
      arguments: { file_id: "1AbC", edits: [{ find: "March", replace: "April", all: true }] },
    },
  ],
});

/** Find and replace text in Google Slides and their notes. Formatting and all else stay. */
export function run(input: Input): Edited {
  const read = readPresentation();
  const editing = new Editing(slidePassages(read));
  for (let index = 0; index < input.edits.length; index++) {
    const pages: string[] = [];
    const request = editing.add(input.edits[index], pages);
    editing.batch.add("replaceAllText", request.raw("pageObjectIds", stringify(pages)));
  }
  return editing.resultOf(writePresentation(update.request(), read, editing.finish()));
}
