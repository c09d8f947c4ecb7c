// The data that passes between the worker and the code that runs in the editor: snapshots out, changes in.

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
}

export interface Slide {
  /** It stays the same when the slide moves. */
  readonly id: string;
  readonly text: string;
}

export interface SlidesSnapshot {
  readonly current: Slide | undefined;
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
  | { readonly kind: "rewrite"; readonly paragraphs: readonly ParagraphRewrite[] }
);

export type SheetChange = { readonly area: Area } & (
  | { readonly kind: "expect"; readonly rows: Grid["rows"] }
  | { readonly kind: "comment"; readonly text: string }
);

export type SlideChange = { readonly slide: string } & { readonly kind: "notes"; readonly text: string };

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
  | { readonly type: "snapshot" }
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
