// Snapshots and changes in a text document.
import { type Slice, type TextChange, type TextSnapshot, textOf } from "../document.ts";
import type { Paragraph, Range, Run, TextApi } from "./api.ts";
import { hasText, leavesOf, moveCursor, type Point, pointAt, rangeBetween } from "./paragraph.ts";
import { DocumentChanged, refuse } from "./refusal.ts";
import { rewrite } from "./rewrite.ts";
import { currentRange, selectedSlices } from "./selection.ts";

declare const Api: TextApi;

export function snapshot(): TextSnapshot {
  return { selection: selectedSlices() };
}

export function check(changes: readonly TextChange[]): void {
  keepingSelection(() => {
    for (const change of changes) {
      change.slices.forEach((slice, index) => {
        const paragraph = paragraphOf(slice);
        const joined = change.kind === "rewrite" && change.paragraphs[index]?.joinsPrevious;
        const unchanged =
          (paragraph.GetElement(0) as Run | null)?.MoveCursorToPos(0) !== false &&
          hasText(paragraph, textOf(slice.paragraph)) &&
          (!joined || paragraph.GetPrevious()?.GetInternalId() === change.slices[index - 1]?.paragraph.id);
        if (!unchanged) throw new DocumentChanged("the text was edited");
      });
    }
  });
}

export function apply(changes: readonly TextChange[], author: string): void {
  keepingSelection(() => {
    for (const change of changes) {
      if (change.kind === "comment") addComment(change.slices, change.text, author);
      if (change.kind === "footnote") addFootnote(change.slices, change.text);
      if (change.kind === "rewrite") rewrite(change.slices.map(paragraphOf), change.paragraphs);
    }
  });
}

/** Leaves the cursor where the person has it, who may be typing somewhere else by now. */
function keepingSelection(work: () => void): void {
  const current = currentRange();
  try {
    work();
  } finally {
    // Selecting alone does not bring the cursor back from a footnote.
    current?.range.MoveCursorToPos(current.range.GetStartPos());
    if (current && !current.isCursor) current.range.Select();
  }
}

function paragraphOf(slice: Slice): Paragraph {
  return Api.GetByInternalId(slice.paragraph.id) as Paragraph;
}

function endOf(slices: readonly Slice[]): Point {
  const last = slices.at(-1) as Slice;
  return pointAt(leavesOf(paragraphOf(last)), last.end);
}

function rangeOf(slices: readonly Slice[]): Range {
  const first = slices[0] as Slice;
  return rangeBetween(pointAt(leavesOf(paragraphOf(first)), first.start, "after"), endOf(slices));
}

function addComment(slices: readonly Slice[], text: string, author: string): void {
  const comment = rangeOf(slices).AddComment(text, author) ?? refuse("no comment can go there");
  Api.GetDocument().ShowComment([comment.GetId()]);
}

function addFootnote(slices: readonly Slice[], text: string): void {
  moveCursor(endOf(slices));
  const footnote = Api.GetDocument().AddFootnote() ?? refuse("no footnote can go there");
  const run = Api.CreateRun();
  run.AddText(text);
  footnote.GetElement(0)?.AddElement(run);
}
