// The data that passes between the worker and the code that runs in the editor: snapshots out, changes in.
import type {
  Arrangement,
  CellFormat,
  Placeholder,
  Rule,
  Scope,
  SheetBlock,
  SlideArrangement,
  SlideBlock,
  SlideFormat,
  TextBlock,
  TextFormat,
} from "./schemas.ts";

/** How many cells can be read, written or put in a table at once. */
export const MAX_CELLS = 20_000;

/** Stands for an equation, picture, field, content control or footnote mark in a paragraph's text. */
export const OBJECT = "\ufffc";
export const LINE_BREAK = "\v";

/** Text with one formatting, or one object. Pending deletions are left out. */
export interface Span {
  readonly text: string;
  /** Equal for spans that look the same. */
  readonly style: string;
  /** Which of the paragraph's links it is in. */
  readonly link?: number;
  /** How an object reads, if it has any text. */
  readonly label?: string;
}

export interface Paragraph {
  readonly id: string;
  /** Equal for neighbours that may be joined: those in one cell, content control and section. */
  readonly container: string;
  /** The id of its table row. */
  readonly row?: string;
  readonly listItem: boolean;
  readonly spans: readonly Span[];
}

/** Part of a paragraph. Offsets count code points. */
export interface Slice {
  readonly paragraph: Paragraph;
  readonly start: number;
  readonly end: number;
}

export interface TextSnapshot {
  /** One empty slice if there is only a cursor, and none if a picture is selected. */
  readonly selection: readonly Slice[];
  /** The whole body, for a tool that may touch it. */
  readonly paragraphs?: readonly Paragraph[];
}

/** Rows and columns count from 0, and `bottom` and `right` are inside. */
export interface Area {
  readonly sheet: string;
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

export interface Cell {
  /** Without its number format. */
  readonly value: string;
  /** As the sheet shows it. */
  readonly text: string;
  readonly formula?: string;
}

export interface Grid {
  readonly area: Area;
  /** Absent if the area has too many cells. */
  readonly rows?: readonly (readonly Cell[])[];
}

export interface SheetSnapshot {
  readonly activeCell: Grid;
  readonly selection: Grid;
  /** The selection or, if that is one cell, the table of filled cells around it. */
  readonly surroundings: Grid;
}

export interface Slide {
  /** It stays the same when the slide moves. */
  readonly id: string;
  readonly number: number;
  readonly title: string;
  readonly body: string;
  /** Of all its shapes and tables. */
  readonly text: string;
  readonly notes: string;
}

export interface SlidesSnapshot {
  readonly current: Slide | undefined;
  /** All of them, for a tool that may touch them. */
  readonly slides?: readonly Slide[];
}

/** A character of a rewritten passage: the index of its slice, and its offset in that paragraph. */
export interface Position {
  readonly slice: number;
  readonly at: number;
}

export interface NewText {
  readonly text: string;
  /** The character whose formatting it takes. */
  readonly like: Position | undefined;
  /** A character of the link that it carries to a new place. */
  readonly movedLink: Position | undefined;
}

export type Edit =
  | { readonly at: number; readonly remove: number }
  | { readonly at: number; readonly insert: readonly NewText[]; readonly link: number | undefined };

export interface ParagraphRewrite {
  /** In the order of the text, with the offsets that it has before any of them. */
  readonly edits: readonly Edit[];
  /** The paragraph's text after the edits, with "\n" wherever it is then split. */
  readonly text: string;
  readonly joinsPrevious: boolean;
}

export type TextChange = { readonly slices: readonly Slice[] } & (
  | { readonly kind: "comment" | "footnote"; readonly text: string }
  | { readonly kind: "rewrite"; readonly paragraphs: readonly ParagraphRewrite[]; readonly track: boolean }
  | { readonly kind: "insert"; readonly where: "before" | "after"; readonly blocks: readonly TextBlock[] }
  | { readonly kind: "format"; readonly format: TextFormat }
);

/** `expect` changes nothing: it has the other changes depend on cells that the call has seen. */
export type SheetChange = { readonly area: Area } & (
  | { readonly kind: "expect"; readonly rows: Grid["rows"] }
  | { readonly kind: "write"; readonly typed: string; readonly mayReplace: boolean }
  | { readonly kind: "comment"; readonly text: string }
  | { readonly kind: "insert"; readonly blocks: readonly SheetBlock[] }
  | { readonly kind: "format"; readonly format: CellFormat }
  | { readonly kind: "rule"; readonly rule: Rule }
  | { readonly kind: "arrange"; readonly arrangement: Arrangement }
);

export type NewSlide = Extract<SlideArrangement, { kind: "add" }>["slides"][number];

export type SlideChange = { readonly slide: Slide } & (
  | { readonly kind: "notes"; readonly text: string }
  | { readonly kind: "write"; readonly placeholder: Placeholder; readonly text: string }
  | { readonly kind: "insert"; readonly blocks: readonly SlideBlock[] }
  | { readonly kind: "format"; readonly format: SlideFormat }
  | { readonly kind: "add"; readonly slides: readonly NewSlide[] }
  | { readonly kind: "duplicate" | "delete" }
);

export interface Snapshots {
  readonly word: TextSnapshot;
  readonly cell: SheetSnapshot;
  readonly slide: SlidesSnapshot;
}

export interface Changes {
  readonly word: TextChange;
  readonly cell: SheetChange;
  readonly slide: SlideChange;
}

export const EDITORS = ["word", "cell", "slide"] as const;
export type Editor = (typeof EDITORS)[number];

export type Command =
  | { readonly type: "snapshot"; readonly scope: Scope }
  | { readonly type: "cells"; readonly area: Area }
  | { readonly type: "commit"; readonly changes: readonly Changes[Editor][]; readonly author: string };

export type CommandResult =
  | { readonly value: unknown }
  | {
      readonly code: "document_changed" | "editor_refused";
      readonly reason: string;
      /** Whether the document may hold some of the changes. */
      readonly partial: boolean;
    };

export function textOf({ spans }: Paragraph): string {
  return spans.map((span) => span.text).join("");
}

export function wholeSlice(paragraph: Paragraph): Slice {
  return { paragraph, start: 0, end: Array.from(textOf(paragraph)).length };
}
