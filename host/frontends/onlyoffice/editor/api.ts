// The part of ONLYOFFICE's document API that Toolcell uses. The editor gives a command one of the three as `Api`.

export interface Range {
  GetText(options?: Record<string, string | boolean>): string;
  GetStartPos(): number;
  GetEndPos(): number;
  GetAllParagraphs(): Paragraph[] | null;
  ExpandTo(other: Range): Range;
  Select(): void;
  /** `position` counts from the start of what the range was taken from, and not from its own. */
  MoveCursorToPos(position: number): boolean;
  Delete(): void;
  AddComment(text: string, author: string): { GetId(): string } | null;
}

/** A run, a link or anything else in a paragraph. Only runs and links have more than `GetClassType`. */
export interface Inline {
  GetClassType(): string;
  GetRange(start?: number, end?: number): Range;
}

export interface Run extends Inline {
  /** False if the run is no longer in the document. */
  MoveCursorToPos(position: number): boolean;
  Copy(): Run;
  GetTextPr(): object;
  SetTextPr(properties: object): void;
  ToJSON(): string;
  ClearContent(): void;
  AddText(text: string): void;
}

export interface Parent<Child> {
  GetElementsCount(): number;
  GetElement(index: number): Child | null | undefined;
}

export interface Link extends Inline, Parent<Run> {
  ToJSON(): string;
}

interface Identified {
  GetInternalId(): string;
}

export interface Paragraph extends Parent<Inline>, Identified {
  ToJSON(): string;
  GetRange(): Range;
  GetPrevious(): Paragraph | null;
  GetParentTableCell(): (Identified & { GetParentRow(): Identified }) | null;
  GetParentContentControl(): Identified | null;
  GetNumbering(): object | null;
  AddElement(element: Inline): void;
  AddText(text: string): Run;
}

export interface Content extends Parent<Paragraph> {
  GetText(): string;
  Push(paragraph: Paragraph): void;
}

export interface TextDocument {
  GetRangeBySelect(): Range | null;
  GetCurrentParagraph(): Paragraph | null;
  GetSelectedDrawings(): object[];
  MoveCursorLeft(count: number, select: boolean): void;
  MoveCursorRight(count: number, select: boolean): void;
  InsertContent(paragraphs: Paragraph[], inline: boolean): boolean;
  InsertParagraphBreak(): void;
  AddFootnote(): Content | null;
  ShowComment(ids: string[]): void;
}

export interface TextApi {
  GetDocument(): TextDocument;
  GetByInternalId(id: string): Paragraph | null;
  CreateParagraph(): Paragraph;
  CreateRun(): Run;
  FromJSON(json: string): Link;
}

export interface Cells {
  GetAddress(fixRow: false, fixColumn: false, style: "xlA1"): string;
  GetValue2(): string;
  GetText(): string;
  /** "= " and the formula, or else the value. */
  GetFormula(): string;
  GetComment(): { AddReply(text: string, author: string): void } | null;
  AddComment(text: string, author: string): object | null;
}

export interface Sheet {
  GetName(): string;
  GetActiveCell(): Cells;
  GetRangeByNumber(row: number, column: number): Cells;
}

export interface SheetApi {
  GetActiveSheet(): Sheet;
  GetSheets(): Sheet[];
}

export interface Shape extends Identified {
  GetContent(): Content | null;
}

export interface SlideTable {
  GetRow(index: number): { GetCellsCount(): number; GetCell(index: number): Shape } | null;
}

export interface Slide {
  GetSlideIndex(): number;
  GetAllDrawings(): Identified[];
  GetAllShapes(): Shape[];
  GetAllTables(): SlideTable[];
  GetNotesPage(): { GetBodyShape(): Shape | null } | null;
}

export interface SlidesApi {
  GetPresentation(): { GetCurrentSlide(): Slide | null; GetAllSlides(): Slide[] };
  CreateParagraph(): Paragraph;
}

export function childrenOf<Child>(parent: Parent<Child>): Child[] {
  return Array.from(
    { length: parent.GetElementsCount() },
    (_, index) => parent.GetElement(index) ?? [],
  ).flat() as Child[];
}
