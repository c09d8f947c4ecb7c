// Makes the edits of a rewrite as a person would, at the cursor, so that the editor tracks them and continues lists.
import { type Edit, LINE_BREAK, type NewText, OBJECT, type ParagraphRewrite, type Position } from "../document.ts";
import { childrenOf, type Inline, type Link, type Paragraph, type TextApi } from "./api.ts";
import { hasText, type Leaf, leafAt, leavesOf, linksIn, moveCursor, pointAt } from "./paragraph.ts";
import { refuse } from "./refusal.ts";

declare const Api: TextApi;

export function rewrite(paragraphs: readonly Paragraph[], rewrites: readonly ParagraphRewrite[]): void {
  const leaves = paragraphs.map(leavesOf);
  const leafOf = ({ slice, at }: Position): Leaf => leafAt(leaves[slice] as Leaf[], at);

  function create({ text, like, movedLink }: NewText): Inline {
    const run = like ? leafOf(like).from.run.Copy() : Api.CreateRun();
    run.ClearContent();
    run.AddText(text.replaceAll("\n", "").replaceAll(LINE_BREAK, "\n"));
    if (!movedLink) return run;
    const links = linksIn(childrenOf(paragraphs[movedLink.slice] as Paragraph));
    const old = JSON.parse((links[leafOf(movedLink).link as number] as Link).ToJSON());
    const link = Api.FromJSON(JSON.stringify({ ...old, content: [JSON.parse(run.ToJSON())] }));
    // A named style does not come through JSON.
    link.GetElement(0)?.SetTextPr(run.GetTextPr());
    return link;
  }

  // New text copies its formatting from old text, so all of it is made before any is removed.
  const steps = rewrites.map(({ edits }) =>
    edits.map((edit) => ({ edit, elements: "insert" in edit ? edit.insert.map(create) : [] })),
  );
  paragraphs.forEach((paragraph, index) => {
    const { text } = rewrites[index] as ParagraphRewrite;
    const own = steps[index] ?? [];
    if (own.length === 0) return;
    for (const { edit, elements } of own.reverse()) applyEdit(paragraph, edit, elements);
    // The call may have added a footnote.
    if (!hasText(paragraph, text.replaceAll("\n", ""), OBJECT)) refuse("the text did not come out as it should");
    split(paragraph, text);
  });
  paragraphs.forEach((paragraph, index) => {
    if (rewrites[index]?.joinsPrevious) joinPrevious(paragraph);
  });
}

function applyEdit(paragraph: Paragraph, edit: Edit, elements: readonly Inline[]): void {
  const leaves = leavesOf(paragraph);
  if ("insert" in edit) {
    const holder = Api.CreateParagraph();
    for (const element of elements) holder.AddElement(element);
    const inPlace = leaves.filter((leaf) => leaf.link === edit.link);
    moveCursor(pointAt(inPlace, edit.at));
    Api.GetDocument().InsertContent([holder], true);
    return;
  }
  // Run by run, so that the ends of comments and bookmarks stay.
  for (const { at, text, from } of leaves.reverse()) {
    const [start, end] = [Math.max(edit.at - at, 0), Math.min(edit.at + edit.remove - at, text.length)];
    if (start < end && text !== OBJECT) from.run.GetRange(from.index + start, from.index + end).Delete();
  }
}

function split(paragraph: Paragraph, text: string): void {
  const lengths = text.split("\n").map((line) => Array.from(line).length);
  let at = lengths.reduce((sum, length) => sum + length);
  for (const length of lengths.slice(1).reverse()) {
    at -= length;
    const leaves = leavesOf(paragraph);
    const outsideLinks = leaves.filter((leaf) => leaf.link === undefined);
    moveCursor(pointAt(outsideLinks, at));
    Api.GetDocument().InsertParagraphBreak();
  }
}

function joinPrevious(paragraph: Paragraph): void {
  const document = Api.GetDocument();
  paragraph.GetRange().MoveCursorToPos(0);
  document.MoveCursorLeft(1, true);
  document.GetRangeBySelect()?.Delete();
}
