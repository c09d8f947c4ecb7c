// The part of ONLYOFFICE's document API that the commands use.

interface Paragraph {
  AddText(text: string): void;
}

interface Content {
  GetText(): string;
  GetElementsCount(): number;
  GetElement(index: number): Paragraph;
  Push(paragraph: Paragraph): void;
}

interface Comment {
  GetId(): string;
  SetText(text: string): void;
  AddReply(text: string, author: string): void;
  GetRepliesCount(): number;
  GetReply(index: number): { SetText(text: string): void };
}

interface TextRange {
  GetText(options?: Record<string, string | boolean>): string;
  GetAllParagraphs(): Paragraph[];
  AddComment(text: string, author: string): Comment | null;
}

interface TextDocument {
  GetRangeBySelect(): TextRange | null;
  SelectCurrentWord(): void;
  GetCommentById(id: string): Comment;
  ShowComment(ids: string[]): void;
  AddFootnote(): void;
  GetFootnotesFirstParagraphs(): Paragraph[];
}

interface Cell {
  GetFormula(): string;
  GetComment(): Comment | null;
  AddComment(text: string, author: string): Comment | null;
}

export interface Shape {
  GetContent(): Content | null;
}

interface Table {
  GetRow(index: number): { GetCellsCount(): number; GetCell(index: number): Shape } | null;
}

interface Slide {
  GetAllShapes(): Shape[];
  GetAllTables(): Table[];
  GetNotesPage(): { GetBodyShape(): { GetContent(): Content } };
}

export interface OfficeApi {
  GetDocument(): TextDocument;
  GetActiveSheet(): { GetActiveCell(): Cell };
  GetPresentation(): { GetCurrentSlide(): Slide };
  CreateParagraph(): Paragraph;
  ReplaceTextSmart(paragraphs: string[], tab: string, lineBreak: string): boolean;
}
