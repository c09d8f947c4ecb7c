// The text document that is open in ONLYOFFICE. A call reads it as it was at the call's start. The call's changes are
// made when it has succeeded, as one undo step.
import { Empty, Json, service } from "../index";
import { Block, Data, documentScope, Format, membersOf, Params, put, surroundingsScope, useScope } from "./office-data";

export { Block, Format, Series } from "./office-data";

class Passage {
  text!: string;
}

const reading = service<Map<string, Json>, Passage>("text.read");
const writing = service<Map<string, Json>, Passage>("text.write");
const annotating = service<Map<string, Json>, Empty>("text.annotate");
const inserting = service<Map<string, Json>, Empty>("text.insert");
const formatting = service<Map<string, Json>, Empty>("text.format");

/** Some text. Its methods narrow it. */
export class Target extends Data {
  with<T>(name: string, value: T): Target {
    return put<Target, T>(this, name, value);
  }

  /** Counts the paragraphs that have text from 1, as the tags of `readTagged` do. */
  paragraph(number: i32): Target {
    return this.with("paragraph", number);
  }

  /** The first place that has exactly these words. */
  words(words: string): Target {
    return this.with("words", words);
  }
}

/** The selection, or else the word at the cursor. */
export function selection(): Target {
  return new Target().with("at", "selection");
}

/** The selection, or else the paragraph at the cursor. */
export function selectionOrParagraph(): Target {
  useScope(surroundingsScope);
  return new Target().with("at", "surroundings");
}

/** The selection, or else the sentence at the cursor. */
export function selectionOrSentence(): Target {
  return selectionOrParagraph().with("sentence", true);
}

/** The body of the document. */
export function wholeDocument(): Target {
  useScope(documentScope);
  return new Target().with("at", "document");
}

function about(target: Target): Params {
  return new Params().with("target", target.members);
}

/** A line for each paragraph that has text. Pending changes read as accepted. */
export function read(target: Target): string {
  return reading.call(about(target).with("tags", false).members).text;
}

/** The text with tags for its paragraphs, links, formatting and objects: `<p1>See <a1>this</a1>.</p1>`. */
export function readTagged(target: Target): string {
  return reading.call(about(target).with("tags", true).members).text;
}

/** What to tell a model about the tags, for an answer that `write` takes. */
export const TAG_RULES =
  "Answer with the new text alone, in the same tags, and without Markdown. " +
  "Each <p> is a paragraph or a table's cell: repeat its tags to split it, or leave them out to merge it into the one before. " +
  "Keep every <a> (a link) and <f> (formatting) around the words that mean the same, and every <x> as it is, in its order.";

/**
 * Replaces the words that differ, and returns the new text without its tags. With `track` they become tracked changes.
 * Fails with `answer_does_not_fit` if a cell, a link or an object would be lost.
 */
export function write(target: Target, tagged: string, track: bool = false): string {
  return writing.call(about(target).with("text", tagged).with("tags", true).with("track", track).members).text;
}

/** More text for the same target goes on in the same comment. */
export function comment(target: Target, text: string): void {
  annotating.call(about(target).with("kind", "comment").with("text", text).members);
}

/** More text for the same target goes on in the same footnote. */
export function footnote(target: Target, text: string): void {
  annotating.call(about(target).with("kind", "footnote").with("text", text).members);
}

/** Inserts before the target's first paragraph, or before the table that holds it. */
export function insertBefore(target: Target, blocks: Block[]): void {
  inserting.call(about(target).with("where", "before").with("blocks", membersOf(blocks)).members);
}

/** Inserts after the target's last paragraph, or after the table that holds it. */
export function insertAfter(target: Target, blocks: Block[]): void {
  inserting.call(about(target).with("where", "after").with("blocks", membersOf(blocks)).members);
}

export function format(target: Target, look: Format): void {
  formatting.call(about(target).with("format", look.members).members);
}
