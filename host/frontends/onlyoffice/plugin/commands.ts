// The only code that Toolcell runs in the editor. Each function is sent there as text, so it can use nothing but `Api`
// and `Asc.scope`, which arrives as JSON. Each returns a string; a writer returns what its next turn gets as `target`.
import type { OfficeApi, Shape } from "./office-api.ts";

export interface Scope {
  /** All that the call has written to this place, */
  readonly text: string;
  /** and the end of it that is new. */
  readonly added: string;
  /** Absent on a writer's first turn. */
  readonly target: string | undefined;
  readonly author: string;
}

declare const Api: OfficeApi;
declare const Asc: { readonly scope: Scope };

function readSelection(): string {
  const document = Api.GetDocument();
  // A line for each paragraph, as `replaceSelection` takes them back.
  const separators = { ParaSeparator: "\n", TableCellSeparator: "\n", TableRowSeparator: "\n" };
  const options = { Numbering: false, NewLineSeparator: " ", ...separators };
  if (!document.GetRangeBySelect()?.GetText(options)) document.SelectCurrentWord();
  return document.GetRangeBySelect()?.GetText(options) ?? "";
}

function writeComment(): string | undefined {
  const { text, target, author } = Asc.scope;
  const document = Api.GetDocument();
  if (target) {
    document.GetCommentById(target).SetText(text);
    return target;
  }
  const id = document.GetRangeBySelect()?.AddComment(text, author)?.GetId();
  if (id) document.ShowComment([id]);
  return id;
}

/** Leaves the cursor in the new footnote. In a header or another footnote the editor adds none, and does not say so. */
function addFootnote(): string | undefined {
  const document = Api.GetDocument();
  const before = document.GetFootnotesFirstParagraphs().length;
  document.AddFootnote();
  return document.GetFootnotesFirstParagraphs().length > before ? "footnote" : undefined;
}

/** Changes only the characters that differ, so formatting, pictures and footnotes stay. */
function replaceSelection(): string | undefined {
  const range = Api.GetDocument().GetRangeBySelect();
  if (!range) return undefined;
  const separators = { ParaSeparator: "\0", TableCellSeparator: "\0", TableRowSeparator: "\0" };
  const selected = range.GetText({ Numbering: false, Math: false, NewLineSeparator: " ", ...separators });
  const old = selected.replace(/\0$/, "").split("\0");
  if (old.length !== range.GetAllParagraphs().length) return undefined;
  // The editor pairs lines with paragraphs by position, and drops a line that meets an empty paragraph.
  const lines = Asc.scope.text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  // Further lines become paragraphs after the last one, which is wrong if the selection ends inside it.
  if (!selected.endsWith("\0")) lines.push(lines.splice(old.filter((text) => text.trim()).length - 1).join(" "));
  // The spaces at the selection's ends part it from its neighbours.
  const paragraphs = old.map((text) => text.replace(/\S(.*\S)?/s, () => lines.shift() ?? ""));
  return Api.ReplaceTextSmart([...paragraphs, ...lines.filter(Boolean)], "\t", " ") ? "selection" : undefined;
}

function readFormula(): string {
  const formula = Api.GetActiveSheet().GetActiveCell().GetFormula();
  return formula.startsWith("=") ? `=${formula.slice(1).trim()}` : "";
}

/** A cell has one comment, so the text becomes a reply to one that is there already. */
function writeCellComment(): string | undefined {
  const { text, target, author } = Asc.scope;
  const cell = Api.GetActiveSheet().GetActiveCell();
  const comment = cell.GetComment();
  if (!comment) return cell.AddComment(text, author) ? "comment" : undefined;
  if (!target) comment.AddReply(text, author);
  else if (target === "reply") comment.GetReply(comment.GetRepliesCount() - 1).SetText(text);
  else comment.SetText(text);
  return target ?? "reply";
}

function readSlide(): string {
  const slide = Api.GetPresentation().GetCurrentSlide();
  const textOf = (shape: Shape): string | undefined => shape.GetContent()?.GetText().trim().replace(/\r\n?/g, "\n");
  const texts = slide.GetAllShapes().map(textOf);
  for (const table of slide.GetAllTables()) {
    for (let index = 0, row = table.GetRow(0); row; row = table.GetRow(++index)) {
      const cells = Array.from({ length: row.GetCellsCount() }, (_, column) => row?.GetCell(column) as Shape);
      texts.push(cells.map(textOf).join("\t"));
    }
  }
  return texts.filter(Boolean).join("\n");
}

/** Writes after the notes that the slide has. */
function writeNotes(): string {
  const { added, target } = Asc.scope;
  const notes = Api.GetPresentation().GetCurrentSlide().GetNotesPage().GetBodyShape().GetContent();
  const startsParagraph = !target && notes.GetText().trim() !== "";
  added.split(/\r?\n/).forEach((line, index) => {
    if (index > 0 || startsParagraph) notes.Push(Api.CreateParagraph());
    notes.GetElement(notes.GetElementsCount() - 1).AddText(line);
  });
  return "notes";
}

export const COMMANDS = {
  readSelection,
  writeComment,
  addFootnote,
  replaceSelection,
  readFormula,
  writeCellComment,
  readSlide,
  writeNotes,
};

export type CommandName = keyof typeof COMMANDS;
