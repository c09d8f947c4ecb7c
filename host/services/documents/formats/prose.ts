import { Lines } from "./lines.ts";
import { partOf, type Relationships } from "./office-file.ts";
import { type Attributes, prefixed, type XmlListener } from "./xml.ts";

const MAX_TABLE_COLUMNS = 1000;

/** What Word knows of a paragraph that decides its heading level or list number. */
export interface ParagraphStyle {
  pStyle?: string | undefined;
  numId?: string | undefined;
  ilvl?: string | undefined;
}

interface Paragraph extends ParagraphStyle {
  text: string;
  /** A tracked change has removed its mark, and with that its number. */
  isRemoved?: boolean;
}

interface Table {
  readonly rows: string[][];
  /** The paragraphs of the open cell. */
  cell: string[];
  span: number;
}

/** Paragraphs and tables as Markdown. Word and PowerPoint name them alike, apart from the prefix. */
export class Prose implements XmlListener {
  /** Second copies, tab stops, and what tracked changes removed. */
  readonly skip: ReadonlySet<string> = new Set(["Fallback", "rt", "tabs", "tabLst", "del", "moveFrom", "pPrChange"]);
  readonly #relationships: Relationships;
  readonly #markerOf: (style: ParagraphStyle) => string;
  readonly #lines = new Lines();
  /** A text box puts paragraphs inside a paragraph, and a cell may hold a table. */
  readonly #paragraphs: Paragraph[] = [];
  readonly #tables: Table[] = [];
  #inText = false;
  #inProperties = false;
  /** Every page of speaker notes has one. */
  #inSlideNumber = false;
  #link = "";
  #noteLabel = "";

  constructor(relationships: Relationships, markerOf: (style: ParagraphStyle) => string = () => "") {
    this.#relationships = relationships;
    this.#markerOf = markerOf;
  }

  open(name: string, attributes: Attributes): void {
    const table = this.#tables.at(-1);
    const paragraph = this.#paragraphs.at(-1);
    switch (name) {
      case "p":
        this.#paragraphs.push({ text: "" });
        break;
      case "pPr":
        this.#inProperties = true;
        break;
      case "del":
      case "moveFrom":
        if (paragraph && this.#inProperties) paragraph.isRemoved = true;
        break;
      case "pStyle":
      case "numId":
      case "ilvl":
        if (paragraph) paragraph[name] = prefixed(attributes, "val");
        break;
      case "t":
        this.#inText = true;
        break;
      case "fld":
        this.#inSlideNumber = attributes.type === "slidenum";
        break;
      case "tab":
        this.#append("\t");
        break;
      case "br":
      case "cr":
        this.#append("\n");
        break;
      case "noBreakHyphen":
        this.#append("-");
        break;
      case "hyperlink":
        this.#link = partOf(this.#relationships, attributes);
        if (this.#link) this.#append("[");
        break;
      case "footnoteReference":
      case "endnoteReference":
        this.#append(noteLabel(name, attributes));
        break;
      case "footnote":
      case "endnote":
        this.#noteLabel = `${noteLabel(name, attributes)}: `;
        break;
      case "tbl":
        this.#tables.push({ rows: [], cell: [], span: 1 });
        break;
      case "tr":
        table?.rows.push([]);
        break;
      case "gridSpan":
        if (table) table.span = Math.min(Number(prefixed(attributes, "val")) || 1, MAX_TABLE_COLUMNS);
    }
  }

  text(text: string): void {
    if (this.#inText && !this.#inSlideNumber) this.#append(text);
  }

  close(name: string): void {
    if (name === "t") this.#inText = false;
    else if (name === "pPr") this.#inProperties = false;
    else if (name === "fld") this.#inSlideNumber = false;
    else if (name === "hyperlink" && this.#link) this.#append(`](${this.#link})`);
    else if (name === "p") this.#closeParagraph();
    else if (name === "tc") this.#closeCell();
    else if (name === "tbl") this.#emit(markdownTable(this.#tables.pop()?.rows ?? []));
  }

  toString(): string {
    return this.#lines.toString();
  }

  #append(text: string): void {
    const paragraph = this.#paragraphs.at(-1);
    if (paragraph) paragraph.text += text;
  }

  #closeParagraph(): void {
    const paragraph = this.#paragraphs.pop();
    if (!paragraph) return;
    // An empty list item still takes a number.
    const marker = paragraph.isRemoved ? "" : this.#markerOf(paragraph);
    const text = paragraph.text.trim();
    if (text) this.#emit(this.#noteLabel + marker + text);
    this.#noteLabel = "";
  }

  #closeCell(): void {
    const table = this.#tables.at(-1);
    if (!table) return;
    const text = table.cell.join("\n").replaceAll("|", "\\|").replaceAll("\n", "<br>");
    for (let column = 0; column < table.span; column++) table.rows.at(-1)?.push(column === 0 ? text : "");
    table.cell = [];
    table.span = 1;
  }

  #emit(block: string): void {
    if (block === "") return;
    const table = this.#tables.at(-1);
    if (table) table.cell.push(block);
    else this.#lines.add(this.#lines.count === 0 ? block : `\n${block}`);
  }
}

function noteLabel(element: string, attributes: Attributes): string {
  return `[^${element.startsWith("end") ? "end" : ""}${prefixed(attributes, "id")}]`;
}

function markdownTable([head, ...body]: string[][]): string {
  if (!head) return "";
  return [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
