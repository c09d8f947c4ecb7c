// Snapshots and changes in a presentation.
import type { SlideChange, Slide as SlideData, SlidesSnapshot } from "../document.ts";
import type { Shape, Slide, SlidesApi } from "./api.ts";
import { DocumentChanged, refuse } from "./refusal.ts";

declare const Api: SlidesApi;

export function snapshot(): SlidesSnapshot {
  const current = Api.GetPresentation().GetCurrentSlide();
  return { current: current ? describe(current) : undefined };
}

export function check(changes: readonly SlideChange[]): void {
  for (const change of changes) slideOf(change.slide);
}

export function apply(changes: readonly SlideChange[]): void {
  for (const change of changes) addNotes(slideOf(change.slide), change.text);
}

/** The API gives a slide no id, so it goes by that of its notes or its first shape. */
function idOf(slide: Slide): string {
  const part = slide.GetNotesPage()?.GetBodyShape() ?? slide.GetAllDrawings()[0];
  return part?.GetInternalId() ?? `empty slide ${slide.GetSlideIndex()}`;
}

function slideOf(id: string): Slide {
  const slides = Api.GetPresentation().GetAllSlides();
  const slide = slides.find((slide) => idOf(slide) === id);
  if (!slide) throw new DocumentChanged("the slide was deleted");
  return slide;
}

function textIn(shape: Shape): string {
  return (shape.GetContent()?.GetText() ?? "").trim().replace(/\r\n?/g, "\n");
}

function describe(slide: Slide): SlideData {
  const texts = slide.GetAllShapes().map(textIn);
  for (const table of slide.GetAllTables()) {
    for (let index = 0, row = table.GetRow(0); row; row = table.GetRow(++index)) {
      const cells = Array.from({ length: row.GetCellsCount() }, (_, column) => row?.GetCell(column) as Shape);
      texts.push(cells.map(textIn).join("\t"));
    }
  }
  return { id: idOf(slide), text: texts.filter(Boolean).join("\n") };
}

/** Writes after the notes that the slide has. */
function addNotes(slide: Slide, text: string): void {
  const notes = slide.GetNotesPage()?.GetBodyShape()?.GetContent() ?? refuse("the slide has no place for notes");
  const hasNotes = notes.GetText().trim() !== "";
  text.split(/\r?\n/).forEach((line, index) => {
    if (index > 0 || hasNotes) notes.Push(Api.CreateParagraph());
    notes.GetElement(notes.GetElementsCount() - 1)?.AddText(line);
  });
}
