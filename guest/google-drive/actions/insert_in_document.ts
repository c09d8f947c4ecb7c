import { action, Empty, invalidParameters, route } from "toolcell/guest/sdk";
import { insertBlocks } from "../editors/blocks";
import { IS_DOCUMENT, RESTORE_DOCUMENT } from "../editors/declarations";
import {
  AT_REVISION_READ,
  allTabs,
  DOCUMENT_URL,
  DocSegment,
  passagesOf,
  readDocument,
  writeDocument,
} from "../editors/document";
import { findText, Match, several } from "../editors/find";
import { parseMarkdown } from "../editors/markdown";
import { Passage } from "../editors/passage";
import { failed } from "../editors/replies";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** Headings, lists, emphasis, code and links. No tables or images. @minLength 1 @maxLength 100000 */
  markdown!: string;
  /** The text that ends the paragraph before. Default: the end. */
  after: string | null = null;
  /** Title or id. */
  tab: string | null = null;
}

class Output {
  /** How many paragraphs were added. */
  inserted!: i32;
}

// The requests are computed from the Markdown, so they are held to kinds that remove no text and fetch nothing.
const update = route<Empty>(`POST ${DOCUMENT_URL}:batchUpdate`, {
  json: {
    requests: {
      $listOf: [
        { insertText: { location: "*", text: "*" } },
        { updateTextStyle: { range: "*", textStyle: "*", fields: "*" } },
        { updateParagraphStyle: { range: "*", paragraphStyle: "*", fields: "*" } },
        { createParagraphBullets: { range: "*", bulletPreset: "*" } },
        { deleteParagraphBullets: { range: "*" } },
      ],
    },
    writeControl: AT_REVISION_READ,
  },
});

action({
  preview: [
    {
      when: "after",
      text: "Add to {file_id}, after {after}",
      many: "Add to {count} Docs",
      diff: { after: "markdown" },
    },
    { when: "!after", text: "Add to the end of {file_id}", many: "Add to {count} Docs", diff: { after: "markdown" } },
  ],
  requires: [NO_SHORTCUT, IS_DOCUMENT, CAN_EDIT],
  undo: [RESTORE_DOCUMENT],

  omitBlank: ["after", "tab"],
  exclusive: "file_id",
  examples: [
    { prompt: "Add a risk", arguments: { file_id: "1AbC", markdown: "- The **review** may slip", after: "Risks" } },
  ],
});

/** Add paragraphs to a Google Doc. */
export function run(input: Input): Output {
  const blocks = parseMarkdown(input.markdown);
  if (blocks.length === 0) throw invalidParameters('"markdown" holds no text.');
  const read = readDocument();
  const after = input.after;
  const passages = passagesOf(read, input.tab || after ? input.tab : allTabs(read.tabs)[0].tabProperties.tabId);
  const paragraph = after ? paragraphEndingIn(passages, after.trim()) : lastOfBody(passages);
  writeDocument(update.request(), read, insertBlocks(paragraph, blocks, paragraph.text === ""));
  return { inserted: blocks.length };
}

/** Text inside a paragraph will do, if no paragraph ends with it. */
function paragraphEndingIn(passages: Passage[], text: string): Passage {
  const matches = findText(passages, text, true, "");
  const endings: Match[] = [];
  for (let index = 0; index < matches.length; index++) {
    if (matches[index].passage.text.trimEnd().length === matches[index].at + text.length) endings.push(matches[index]);
  }
  const found = endings.length > 0 ? endings : matches;
  if (found.length > 1) throw failed("text_not_unique", several(found, text, "Give more of the text."));
  return found[0].passage;
}

function lastOfBody(passages: Passage[]): Passage {
  const body = passages.filter((passage: Passage): bool => (passage.segment as DocSegment).id === null);
  if (body.length === 0) throw invalidParameters("That tab has no text to add to.");
  return body[body.length - 1];
}
