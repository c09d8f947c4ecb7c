// Shorthands for the selection in ONLYOFFICE. text.ts, sheet.ts and slides.ts can do all of this and more.
// A call works on what was selected at its start. Its changes are made when it has succeeded, as one undo step.
import { Empty, service } from "../index";

class Passage {
  text!: string;
}

const selectionReader = service<Empty, Passage>("editor.read_selection");
const commentWriter = service<Passage, Empty>("editor.add_comment");
const footnoteWriter = service<Passage, Empty>("editor.add_footnote");
const selectionWriter = service<Passage, Empty>("editor.replace_selection");
const formulaReader = service<Empty, Passage>("editor.read_formula");
const cellCommentWriter = service<Passage, Empty>("editor.add_cell_comment");
const slideReader = service<Empty, Passage>("editor.read_slide");
const notesWriter = service<Passage, Empty>("editor.add_notes");

/** In a text document: the selection, or else the word at the cursor. */
export function readSelection(): string {
  return selectionReader.call({}).text;
}

/** In a text document: comments on the selection. More text goes on in the same comment. */
export function addComment(text: string): void {
  commentWriter.call({ text });
}

/** In a text document: adds a footnote after the selection. More text goes on in the same footnote. */
export function addFootnote(text: string): void {
  footnoteWriter.call({ text });
}

/** In a text document, once in a call: a line for each selected paragraph. Formatting stays. */
export function replaceSelection(text: string): void {
  selectionWriter.call({ text });
}

/** In a spreadsheet: the active cell's formula. */
export function readFormula(): string {
  return formulaReader.call({}).text;
}

/** In a spreadsheet: comments on the active cell, or replies to its comment. More text goes on in the same place. */
export function addCellComment(text: string): void {
  cellCommentWriter.call({ text });
}

/** In a presentation: the text of the current slide's shapes and tables. */
export function readSlide(): string {
  return slideReader.call({}).text;
}

/** In a presentation: writes after the current slide's speaker notes. */
export function addNotes(text: string): void {
  notesWriter.call({ text });
}
