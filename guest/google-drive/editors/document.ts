// Reads a Doc into passages, and writes to it at the revision that was read.
import { Empty, invalidParameters, Json, Request, Response, route } from "toolcell/guest/sdk";
import { DOCUMENT } from "../mime";
import { foldCase } from "../text";
import { Batch, Members, members } from "./members";
import { OBJECT, Passage, Segment } from "./passage";
import { checkKind, checkWritten, Revision, revisionToEdit } from "./replies";

export const DOCUMENT_URL = "https://docs.googleapis.com/v1/documents/{file_id}";
export const AT_REVISION_READ = { requiredRevisionId: "{document.revisionId}" };

class TextRun {
  content!: string;
  textStyle: Json | null = null;
  suggestedInsertionIds: Json | null = null;
  suggestedDeletionIds: Json | null = null;
}

class ParagraphElement {
  startIndex: i32 = 0;
  endIndex!: i32;
  textRun: TextRun | null = null;
}

export class Paragraph {
  /** @minItems 1 */
  elements!: ParagraphElement[];
  paragraphStyle: Json | null = null;
  bullet: Empty | null = null;
}

class TableRow {
  tableCells!: Content[];
}

class Table {
  tableRows!: TableRow[];
}

class StructuralElement {
  paragraph: Paragraph | null = null;
  table: Table | null = null;
  tableOfContents: Content | null = null;
}

class Content {
  content: StructuralElement[] | null = null;
}

class DocumentTab {
  body!: Content;
  footers: Map<string, Content> | null = null;
  footnotes: Map<string, Content> | null = null;
  headers: Map<string, Content> | null = null;
}

class TabProperties {
  tabId!: string;
  title: string = "";
}

export class Tab {
  tabProperties!: TabProperties;
  documentTab: DocumentTab | null = null;
  childTabs: Tab[] | null = null;
}

export class Document extends Revision {
  /** @minItems 1 */
  tabs!: Tab[];
}

// Only indexes that count suggested text are good for writing.
const document = route<Document>(`GET ${DOCUMENT_URL}`, {
  query: { includeTabsContent: true, suggestionsViewMode: "SUGGESTIONS_INLINE", prettyPrint: false },
});
const documentRevision = route<Revision>(`GET ${DOCUMENT_URL}`, { query: { fields: "revisionId" } });

export class DocSegment extends Segment {
  /** Null for the body. */
  id: string | null = null;

  insert(batch: Batch, index: i32, text: string): void {
    batch.add("insertText", members().object("location", this.place().number("index", index)).text("text", text));
  }

  remove(batch: Batch, start: i32, end: i32): void {
    batch.add("deleteContentRange", this.range(start, end));
  }

  restyle(batch: Batch, start: i32, end: i32, style: string): void {
    batch.add("updateTextStyle", this.range(start, end).raw("textStyle", style).text("fields", "*"));
  }

  range(start: i32, end: i32): Members {
    return members().object("range", this.place().number("startIndex", start).number("endIndex", end));
  }

  private place(): Members {
    return members().text("tabId", this.container).text("segmentId", this.id);
  }
}

export function readDocument(): Document {
  return checkKind(document.fetch(), DOCUMENT).check().json<Document>();
}

export function writeDocument(update: Request<Empty>, read: Document, batch: Batch): Response {
  const response = update.with("requests", batch.json).with("requiredRevisionId", revisionToEdit(read)).fetch();
  return checkWritten(response, read, documentRevision.request());
}

/** Each tab, and then those under it. */
export function allTabs(tabs: Tab[] | null): Tab[] {
  let found: Tab[] = [];
  for (let index = 0; tabs && index < tabs.length; index++)
    found = found.concat([tabs[index]]).concat(allTabs(tabs[index].childTabs));
  return found;
}

/** By its id, or else its title. */
export function tabNamed(tabs: Tab[], name: string): Tab {
  const titled: Tab[] = [];
  const names: string[] = [];
  for (let index = 0; index < tabs.length; index++) {
    const properties = tabs[index].tabProperties;
    if (properties.tabId === name) return tabs[index];
    if (foldCase(properties.title) === foldCase(name)) titled.push(tabs[index]);
    names.push(`${properties.title} (${properties.tabId})`);
  }
  if (titled.length === 1) return titled[0];
  throw invalidParameters(`Name one tab, by its title or id: ${names.join(", ")}`);
}

/** The paragraphs of one tab, or of all. Without a name, the order is that of the host's `paragraphs` fact. */
export function passagesOf(read: Document, tab: string | null): Passage[] {
  const passages: Passage[] = [];
  const isLabelled = allTabs(read.tabs).length > 1;
  if (tab) addTab(passages, tabNamed(allTabs(read.tabs), tab), false);
  else addTabs(passages, read.tabs, isLabelled);
  return passages;
}

function addTabs(passages: Passage[], tabs: Tab[] | null, isLabelled: bool): void {
  for (let index = 0; tabs && index < tabs.length; index++) {
    addTabs(passages, tabs[index].childTabs, isLabelled);
    addTab(passages, tabs[index], isLabelled);
  }
}

function addTab(passages: Passage[], tab: Tab, isLabelled: bool): void {
  const content = tab.documentTab;
  if (!content) return;
  addContent(passages, segmentOf(tab, null, isLabelled), content.body);
  const others = [content.footers, content.footnotes, content.headers];
  for (let kind = 0; kind < others.length; kind++) {
    const segments = others[kind];
    const ids = segments ? segments.keys() : ([] as string[]);
    while (segments && ids.length > 0) {
      const id = takeLeast(ids);
      addContent(passages, segmentOf(tab, id, isLabelled), segments.get(id));
    }
  }
}

function takeLeast(ids: string[]): string {
  let least = 0;
  for (let index = 1; index < ids.length; index++) if (ids[index] < ids[least]) least = index;
  return ids.splice(least, 1)[0];
}

function segmentOf(tab: Tab, id: string | null, isLabelled: bool): DocSegment {
  const segment = new DocSegment();
  segment.container = tab.tabProperties.tabId;
  segment.id = id;
  if (isLabelled) segment.label = ` in the tab ${tab.tabProperties.title.substring(0, 30)}`;
  return segment;
}

function addContent(passages: Passage[], segment: Segment, holder: Content | null): void {
  const elements = holder ? holder.content : null;
  for (let index = 0; elements && index < elements.length; index++) {
    const paragraph = elements[index].paragraph;
    const table = elements[index].table;
    if (paragraph) passages.push(passageOf(paragraph, segment));
    for (let row = 0; table && row < table.tableRows.length; row++) {
      const cells = table.tableRows[row].tableCells;
      for (let column = 0; column < cells.length; column++) addContent(passages, segment, cells[column]);
    }
    addContent(passages, segment, elements[index].tableOfContents);
  }
}

export function passageOf(paragraph: Paragraph, segment: Segment): Passage {
  const passage = new Passage(segment);
  passage.start = paragraph.elements[0].startIndex;
  passage.paragraphStyle = paragraph.paragraphStyle;
  passage.hasBullet = paragraph.bullet !== null;
  for (let index = 0; index < paragraph.elements.length; index++) {
    const element = paragraph.elements[index];
    const run = element.textRun;
    if (run)
      passage.add(run.content, run.textStyle, run.suggestedInsertionIds !== null || run.suggestedDeletionIds !== null);
    else passage.add(OBJECT.repeat(min(max(0, element.endIndex - element.startIndex), 10_000)), null, false);
  }
  return passage.close();
}
