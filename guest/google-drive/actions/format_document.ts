import { action, Box, Empty, invalidParameters, route } from "toolcell/guest/sdk";
import { IS_DOCUMENT, RESTORE_DOCUMENT } from "../editors/declarations";
import { AT_REVISION_READ, DOCUMENT_URL, passagesOf, readDocument, writeDocument } from "../editors/document";
import { findText, Match } from "../editors/find";
import { Batch, colorOf, Members, members } from "../editors/members";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** Exact plain text in one paragraph. @minLength 1 */
  find!: string;
  all: bool = false;
  tab: string | null = null;
  bold: Box<bool> | null = null;
  italic: Box<bool> | null = null;
  underline: Box<bool> | null = null;
  strikethrough: Box<bool> | null = null;
  /** @pattern ^#[0-9a-fA-F]{6}$ */
  color: string | null = null;
  /** @pattern ^#[0-9a-fA-F]{6}$ */
  highlight: string | null = null;
  link: string | null = null;
  /** Of its whole paragraph. @enum NORMAL_TEXT TITLE HEADING_1 HEADING_2 HEADING_3 HEADING_4 */
  style: string | null = null;
}

class Output {
  /** How many matches were formatted. */
  formatted!: i32;
}

const TEXT_STYLE = {
  "bold?": "{bold}",
  "italic?": "{italic}",
  "underline?": "{underline}",
  "strikethrough?": "{strikethrough}",
  "link?": { url: "{link}" },
  foregroundColor: "*",
  backgroundColor: "*",
};

const update = route<Empty>(`POST ${DOCUMENT_URL}:batchUpdate`, {
  json: {
    requests: {
      $listOf: [
        {
          updateParagraphStyle: { range: "*", paragraphStyle: { namedStyleType: "{style}" }, fields: "namedStyleType" },
        },
        { updateTextStyle: { range: "*", textStyle: TEXT_STYLE, fields: "*" } },
      ],
    },
    writeControl: AT_REVISION_READ,
  },
});

action({
  preview: [{ text: "Format {find} in {file_id}", many: "Format text {count} times" }],
  requires: [NO_SHORTCUT, IS_DOCUMENT, CAN_EDIT],
  undo: [RESTORE_DOCUMENT],

  omitBlank: ["tab", "color", "highlight", "link", "style"],
  exclusive: "file_id",
  examples: [{ prompt: "Make the date bold", arguments: { file_id: "1AbC", find: "14 March", bold: true } }],
});

/** Style text in a Google Doc. It must match once, unless `all` is set. */
export function run(input: Input): Output {
  const read = readDocument();
  const matches = findText(passagesOf(read, input.tab), input.find, input.all, 'Give more of the text, or set "all".');
  const batch = new Batch();
  // A named style clears bold and italic, so those come first.
  for (let index = 0; input.style && index < matches.length; index++) {
    const style = members().text("namedStyleType", input.style);
    batch.add(
      "updateParagraphStyle",
      rangeOf(matches[index], input).object("paragraphStyle", style).text("fields", "namedStyleType"),
    );
  }
  const style = new TextStyle(input);
  for (let index = 0; style.fields.length > 0 && index < matches.length; index++) {
    batch.add(
      "updateTextStyle",
      rangeOf(matches[index], input).object("textStyle", style.values).text("fields", style.fields.join(",")),
    );
  }
  if (batch.isEmpty) throw invalidParameters("Give at least one style.");
  writeDocument(update.request(), read, batch);
  return { formatted: matches.length };
}

function rangeOf(match: Match, input: Input): Members {
  const start = match.passage.start + match.at;
  return match.passage.segment.range(start, start + input.find.length);
}

class TextStyle {
  readonly values: Members = members();
  readonly fields: string[] = [];

  constructor(input: Input) {
    this.flag("bold", input.bold);
    this.flag("italic", input.italic);
    this.flag("underline", input.underline);
    this.flag("strikethrough", input.strikethrough);
    this.color("foregroundColor", input.color);
    this.color("backgroundColor", input.highlight);
    if (input.link) this.set("link", members().text("url", input.link).toString());
  }

  private flag(field: string, given: Box<bool> | null): void {
    if (given) this.set(field, given.value ? "true" : "false");
  }

  private color(field: string, given: string | null): void {
    if (given) this.set(field, members().object("color", colorOf(given)).toString());
  }

  private set(field: string, json: string): void {
    this.values.raw(field, json);
    this.fields.push(field);
  }
}
