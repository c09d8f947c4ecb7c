// Reads a presentation into passages, and writes to it at the revision that was read.
import { Empty, invalidParameters, Json, Request, Response, route, stringify } from "toolcell/guest/sdk";
import { PRESENTATION } from "../mime";
import { Batch, Members, members } from "./members";
import { OBJECT, Passage, Segment } from "./passage";
import { checkKind, checkWritten, Revision, revisionToEdit } from "./replies";

export const PRESENTATION_URL = "https://slides.googleapis.com/v1/presentations/{file_id}";
export const AT_REVISION_READ = { requiredRevisionId: "{presentation.revisionId}" };

class SlideRun {
  content: string = "";
  style: Json | null = null;
}

class TextElement {
  startIndex: i32 = 0;
  endIndex: i32 = 0;
  textRun: SlideRun | null = null;
  autoText: Empty | null = null;
}

class TextContent {
  textElements: TextElement[] | null = null;
}

class CellLocation {
  rowIndex: i32 = 0;
  columnIndex: i32 = 0;
}

/** A shape, or a table's cell. */
class TextHolder {
  text: TextContent | null = null;
  location: CellLocation | null = null;
}

class SlideRow {
  tableCells: TextHolder[] | null = null;
}

class SlideTable {
  tableRows!: SlideRow[];
}

class Group {
  children!: PageElement[];
}

export class PageElement {
  objectId!: string;
  shape: TextHolder | null = null;
  table: SlideTable | null = null;
  elementGroup: Group | null = null;
}

class NotesProperties {
  speakerNotesObjectId!: string;
}

class NotesPage {
  objectId!: string;
  pageElements: PageElement[] | null = null;
  notesProperties!: NotesProperties;
}

class SlideProperties {
  notesPage!: NotesPage;
}

export class Slide extends Revision {
  objectId!: string;
  pageElements: PageElement[] | null = null;
  slideProperties!: SlideProperties;
}

export class SlideId {
  slide_id!: string;
}

export class Presentation extends Revision {
  slides: Slide[] | null = null;
}

const presentation = route<Presentation>(`GET ${PRESENTATION_URL}`, {
  query: { fields: "revisionId,slides", prettyPrint: false },
});
const presentationRevision = route<Revision>(`GET ${PRESENTATION_URL}`, { query: { fields: "revisionId" } });

export class SlideSegment extends Segment {
  objectId: string = "";
  cell: CellLocation | null = null;

  insert(batch: Batch, index: i32, text: string): void {
    batch.add("insertText", this.place().number("insertionIndex", index).text("text", text));
  }

  remove(batch: Batch, start: i32, end: i32): void {
    batch.add("deleteText", this.range(start, end));
  }

  restyle(batch: Batch, start: i32, end: i32, style: string): void {
    batch.add("updateTextStyle", this.range(start, end).raw("style", style).text("fields", "*"));
  }

  range(start: i32, end: i32): Members {
    const range = members().text("type", "FIXED_RANGE").number("startIndex", start).number("endIndex", end);
    return this.place().object("textRange", range);
  }

  place(): Members {
    const cell = this.cell;
    const place = members().text("objectId", this.objectId);
    return cell ? place.raw("cellLocation", stringify(cell)) : place;
  }
}

export function readPresentation(): Presentation {
  return checkKind(presentation.fetch(), PRESENTATION).check().json<Presentation>();
}

export function writePresentation(update: Request<Empty>, read: Revision, batch: Batch): Response {
  const response = update.with("requests", batch.json).with("requiredRevisionId", revisionToEdit(read)).fetch();
  return checkWritten(response, read, presentationRevision.request());
}

export function slidesOf(read: Presentation): Slide[] {
  const slides = read.slides;
  return slides ? slides : [];
}

export function indexOfSlide(read: Presentation, id: string): i32 {
  const slides = slidesOf(read);
  for (let index = 0; index < slides.length; index++) if (slides[index].objectId === id) return index;
  throw invalidParameters("No slide has that id. read_slides gives them.");
}

/** The text of every slide and its notes. Layouts and masters are left alone. */
export function slidePassages(read: Presentation): Passage[] {
  const passages: Passage[] = [];
  const slides = slidesOf(read);
  for (let index = 0; index < slides.length; index++) {
    const notes = slides[index].slideProperties.notesPage;
    addElements(passages, slides[index].pageElements, slides[index].objectId, ` on slide ${stringify(index + 1)}`);
    addElements(passages, notes.pageElements, notes.objectId, ` in the notes of slide ${stringify(index + 1)}`);
  }
  return passages;
}

/** The text of these elements, with a line for each shape or cell. */
export function textIn(elements: PageElement[] | null): string {
  const texts = addElements([], elements, "", "").map<string>((passage: Passage): string => passage.text);
  return texts.filter((text: string): bool => text !== "").join("\n");
}

export function addElements(
  passages: Passage[],
  elements: PageElement[] | null,
  page: string,
  label: string,
): Passage[] {
  for (let index = 0; elements && index < elements.length; index++) {
    const element = elements[index];
    const shape = element.shape;
    const table = element.table;
    const group = element.elementGroup;
    if (shape) passages.push(passageIn(shape, element, page, label));
    for (let row = 0; table && row < table.tableRows.length; row++) {
      const cells = table.tableRows[row].tableCells;
      for (let column = 0; cells && column < cells.length; column++)
        passages.push(passageIn(cells[column], element, page, label));
    }
    if (group) addElements(passages, group.children, page, label);
  }
  return passages;
}

function passageIn(holder: TextHolder, element: PageElement, page: string, label: string): Passage {
  const segment = new SlideSegment();
  segment.container = page;
  segment.label = label;
  segment.objectId = element.objectId;
  if (element.table) segment.cell = holder.location ? holder.location : new CellLocation();
  const passage = new Passage(segment);
  const text = holder.text;
  const parts = text ? text.textElements : null;
  for (let index = 0; parts && index < parts.length; index++) {
    const part = parts[index];
    const run = part.textRun;
    if (run) passage.add(run.content, run.style, false);
    else if (part.autoText) passage.add(OBJECT.repeat(min(max(0, part.endIndex - part.startIndex), 100)), null, false);
  }
  return passage.close();
}
