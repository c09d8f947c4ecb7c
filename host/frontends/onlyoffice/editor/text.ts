// Snapshots and changes in a text document.
import { type Slice, type TextChange, type TextSnapshot, textOf } from "../document.ts";
import type { Scope } from "../schemas.ts";
import {
  type Block,
  type Content,
  type ContentControl,
  cellsOf,
  childrenOf,
  type Paragraph,
  type Range,
  type Run,
  type Table,
  type TextApi,
} from "./api.ts";
import { hasText, leavesOf, moveCursor, type Point, pointAt, rangeBetween } from "./paragraph.ts";
import { DocumentChanged, refuse } from "./refusal.ts";
import { rewrite } from "./rewrite.ts";
import { currentRange, describeAll, selectedSlices } from "./selection.ts";
import { formatText, insertBlocks } from "./text-blocks.ts";

declare const Api: TextApi;

/** The order in which changes are made. Those that move text come last, as offsets are those of the snapshot. */
const ORDER: readonly TextChange["kind"][] = ["format", "comment", "insert", "footnote", "rewrite"];

export function snapshot(scope: Scope): TextSnapshot {
  const selection = selectedSlices();
  if (scope !== "document") return { selection };
  const document = Api.GetDocument();
  const body = childrenOf(document).flatMap(paragraphsIn);
  return { selection, paragraphs: describeAll(body, document.GetRange()) };
}

/** The editor's own list also has the paragraphs of headers, footnotes and text boxes. */
function paragraphsIn(block: Block): Paragraph[] {
  const type = block.GetClassType();
  if (type === "paragraph") return [block as Paragraph];
  if (type === "blockLvlSdt") return childrenOf<Block>((block as ContentControl).GetContent()).flatMap(paragraphsIn);
  return type === "table"
    ? cellsOf(block as Table)
        .flat()
        .flatMap((cell) => childrenOf<Block>(cell.GetContent() as Content).flatMap(paragraphsIn))
    : [];
}

export function check(changes: readonly TextChange[]): void {
  keepingSelection(() => {
    for (const change of changes) {
      change.slices.forEach((slice, index) => {
        const paragraph = paragraphOf(slice);
        const joined = change.kind === "rewrite" && change.paragraphs[index]?.joinsPrevious;
        const unchanged =
          (paragraph.GetElement(0) as Run | null)?.MoveCursorToPos(0) !== false &&
          (change.kind === "insert" || hasText(paragraph, textOf(slice.paragraph))) &&
          (!joined || paragraph.GetPrevious()?.GetInternalId() === change.slices[index - 1]?.paragraph.id);
        if (!unchanged) throw new DocumentChanged("the text was edited");
      });
    }
  });
}

export function apply(changes: readonly TextChange[], author: string): void {
  const end = ({ kind, slices }: TextChange): number => (kind === "footnote" ? (slices.at(-1)?.end ?? 0) : 0);
  // Blocks go right after their paragraph, so the last to go there must be the first that was asked for.
  const late = (change: TextChange): number =>
    change.kind === "insert" && change.where === "after" ? -changes.indexOf(change) : 0;
  const ordered = [...changes].sort(
    (a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || end(b) - end(a) || late(a) - late(b),
  );
  keepingSelection(() => {
    for (const change of ordered) applyOne(change, author);
  });
}

function applyOne(change: TextChange, author: string): void {
  const { slices } = change;
  const paragraphs = slices.map(paragraphOf);
  if (change.kind === "comment") addComment(slices, change.text, author);
  if (change.kind === "footnote") addFootnote(slices, change.text);
  if (change.kind === "insert") insertBlocks(paragraphs[0] as Paragraph, change.where, change.blocks);
  if (change.kind === "format") formatText(() => rangeOf(slices), paragraphs, change.format);
  if (change.kind === "rewrite") {
    if (change.track) Api.GetDocument().SetAssistantTrackRevisions(true, author);
    try {
      rewrite(paragraphs, change.paragraphs);
    } finally {
      if (change.track) Api.GetDocument().SetAssistantTrackRevisions(false, author);
    }
  }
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
