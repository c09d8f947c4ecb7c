// Snapshots and changes in a presentation.
import type { NewSlide, SlideChange, Slide as SlideData, SlidesSnapshot } from "../document.ts";
import type { Scope, SlideBlock, SlideFormat } from "../schemas.ts";
import {
  type Content,
  cellsOf,
  childrenOf,
  type Drawing,
  type Run,
  type Shape,
  type Slide,
  type SlidesApi,
  type TextHolder,
} from "./api.ts";
import { createChart, createTable, EMUS_PER_MILLIMETRE, rgbOf, sizeOf } from "./blocks.ts";
import { DocumentChanged, refuse } from "./refusal.ts";

declare const Api: SlidesApi;

/** The editor's types for a placeholder. One for any content has none. */
const PLACEHOLDERS = { title: ["title", "ctrTitle"], body: ["body", "object", "subTitle", "unknown"] };
/** Angles count in 60,000ths of a degree, and a gradient's stops in 100,000ths. */
const TOP_TO_BOTTOM = 90 * 60_000;
const LAST_STOP = 100_000;

export function snapshot(scope: Scope): SlidesSnapshot {
  const presentation = Api.GetPresentation();
  const current = presentation.GetCurrentSlide();
  const slides = scope === "document" ? presentation.GetAllSlides().map(describe) : undefined;
  return { current: current ? describe(current) : undefined, slides };
}

export function check(changes: readonly SlideChange[]): void {
  for (const change of changes) {
    const now = describe(slideOf(change.slide));
    const replaced =
      change.kind === "write" ? [change.placeholder] : change.kind === "delete" ? (["text", "notes"] as const) : [];
    if (replaced.some((part) => now[part] !== change.slide[part])) throw new DocumentChanged("the slide was edited");
  }
}

export function apply(changes: readonly SlideChange[]): void {
  const located = changes.map((change) => ({ change, slide: slideOf(change.slide) }));
  const lastAdded = new Map<string, Slide>();
  for (const { change, slide } of located) {
    if (change.kind === "notes") addNotes(slide, change.text);
    if (change.kind === "write") write(slide, change.placeholder, change.text);
    if (change.kind === "insert") for (const block of change.blocks) insert(slide, block);
    if (change.kind === "format") setBackground(slide, change.format);
    if (change.kind === "duplicate") slide.Duplicate(slide.GetSlideIndex() + 1);
    if (change.kind === "add") {
      lastAdded.set(change.slide.id, change.slides.reduce(addAfter, lastAdded.get(change.slide.id) ?? slide));
    }
  }
  // Last, so that every other change still has its slide.
  for (const { change, slide } of located) if (change.kind === "delete") slide.Delete();
}

/** The API gives a slide no id, so it goes by that of its notes or its first shape. */
function idOf(slide: Slide): string {
  const part = slide.GetNotesPage()?.GetBodyShape() ?? slide.GetAllDrawings()[0];
  return part?.GetInternalId() ?? `empty slide ${slide.GetSlideIndex()}`;
}

function slideOf({ id }: SlideData): Slide {
  const slides = Api.GetPresentation().GetAllSlides();
  const slide = slides.find((slide) => idOf(slide) === id);
  if (!slide) throw new DocumentChanged("the slide was deleted");
  return slide;
}

function placeholderOf(slide: Slide, name: keyof typeof PLACEHOLDERS): Shape | undefined {
  return slide.GetAllShapes().find((shape) => PLACEHOLDERS[name].includes(shape.GetPlaceholder()?.GetType() ?? ""));
}

function textIn(shape: TextHolder | null | undefined): string {
  return (shape?.GetContent()?.GetText() ?? "").trim().replace(/\r\n?/g, "\n");
}

function describe(slide: Slide): SlideData {
  const rows = slide.GetAllTables().flatMap(cellsOf);
  const texts = [...slide.GetAllShapes().map(textIn), ...rows.map((cells) => cells.map(textIn).join("\t"))];
  return {
    id: idOf(slide),
    number: slide.GetSlideIndex() + 1,
    title: textIn(placeholderOf(slide, "title")),
    body: textIn(placeholderOf(slide, "body")),
    text: texts.filter(Boolean).join("\n"),
    notes: textIn(slide.GetNotesPage()?.GetBodyShape()),
  };
}

/** Writes a paragraph for each line, after the text that is there. */
function addLines(content: Content, text: string): void {
  const hasText = content.GetText().trim() !== "";
  text.split(/\r?\n/).forEach((line, index) => {
    if (index > 0 || hasText) content.Push(Api.CreateParagraph());
    content.GetElement(content.GetElementsCount() - 1)?.AddText(line);
  });
}

function addNotes(slide: Slide, text: string): void {
  addLines(slide.GetNotesPage()?.GetBodyShape()?.GetContent() ?? refuse("the slide has no place for notes"), text);
}

/** The new text takes the formatting that the old text starts with. */
function write(slide: Slide, placeholder: keyof typeof PLACEHOLDERS, text: string): void {
  const content =
    placeholderOf(slide, placeholder)?.GetContent() ?? refuse(`the slide has no place for a ${placeholder}`);
  const [first] = childrenOf(content);
  const look =
    first &&
    (childrenOf(first) as Run[]).find((element) => element.GetClassType() === "run" && element.GetText() !== "");
  const paragraphs = text.split(/\r?\n/).map((line) => {
    const paragraph = first?.Copy() ?? Api.CreateParagraph();
    paragraph.RemoveAllElements();
    const run = paragraph.AddText(line);
    if (look) run.SetTextPr(look.GetTextPr());
    return paragraph;
  });
  const oldCount = content.GetElementsCount();
  for (const paragraph of paragraphs) content.Push(paragraph);
  for (let left = oldCount; left > 0; left--) content.RemoveElement(0);
}

function addAfter(previous: Slide, { title, body, notes, blocks = [] }: NewSlide): Slide {
  const slide = Api.CreateSlide();
  Api.GetPresentation().AddSlide(slide, previous.GetSlideIndex() + 1);
  const layout = previous
    .GetLayout()
    .GetMaster()
    .GetLayoutByType(body || blocks.length === 0 ? "obj" : "titleOnly");
  slide.ApplyLayout(layout ?? previous.GetLayout());
  if (title) write(slide, "title", title);
  if (body) write(slide, "body", body);
  if (notes) addNotes(slide, notes);
  for (const block of blocks) insert(slide, block);
  return slide;
}

function solid(color: string): object {
  return Api.CreateSolidFill(Api.CreateRGBColor(...rgbOf(color)));
}

function setBackground(slide: Slide, { fill, fadeTo }: SlideFormat): void {
  const stop = (color: string, at: number): object => Api.CreateGradientStop(Api.CreateRGBColor(...rgbOf(color)), at);
  slide.SetBackground(
    fadeTo ? Api.CreateLinearGradientFill([stop(fill, 0), stop(fadeTo, LAST_STOP)], TOP_TO_BOTTOM) : solid(fill),
  );
}

/** A block without a position goes in the middle. */
function insert(slide: Slide, block: SlideBlock): void {
  const [width, height] = sizeOf(block);
  const drawing = create(block);
  slide.AddObject(drawing);
  if (block.kind === "table") drawing.SetSize(width, height);
  const offset = (given: number | undefined, room: number): number =>
    given === undefined ? room / 2 : given * EMUS_PER_MILLIMETRE;
  const presentation = Api.GetPresentation();
  drawing.SetPosition(
    offset(block.x, presentation.GetWidth() - width),
    offset(block.y, presentation.GetHeight() - height),
  );
}

function create(block: SlideBlock): Drawing {
  if (block.kind === "table") return createTable(block.rows);
  if (block.kind === "chart") return createChart(block);
  if (block.kind === "image") return Api.CreateImage(block.image, ...sizeOf(block));
  const fill = block.fill ? solid(block.fill) : Api.CreateSolidFill(Api.CreateSchemeColor("accent1"));
  const shape = Api.CreateShape(block.type, ...sizeOf(block), fill);
  addLines(shape.GetContent() ?? refuse("that shape holds no text"), block.text);
  return shape;
}
