import { Lines } from "./lines.ts";
import { type Marks, marked, type Run } from "./marks.ts";

/** Collects paragraphs and other blocks, such as tables, in reading order. */
export class Prose {
  readonly #blocks = new Lines();
  #runs: Run[] = [];
  #anchored: string[] = [];

  write(text: string, marks: Marks = {}): void {
    if (text !== "") this.#runs.push({ text, marks });
  }

  /** For HTML and OpenDocument, where any stretch of white space is one space. */
  writeCollapsed(text: string, marks: Marks): void {
    const collapsed = text.replace(/[ \t\r\n]+/g, " ");
    this.write(/[ \n]/.test(this.#runs.at(-1)?.text.at(-1) ?? " ") ? collapsed.replace(/^ /, "") : collapsed, marks);
  }

  /** `marker` starts a heading or a list item. An empty paragraph is dropped. */
  endParagraph(marker: string = ""): void {
    const text = marked(this.#runs).trim();
    if (text) this.#blocks.add(marker + text);
    for (const block of this.#anchored) this.#blocks.add(block);
    this.#runs = [];
    this.#anchored = [];
  }

  /** A block that is anchored inside a paragraph, as a text box is, comes after that paragraph. */
  addBlock(block: string): void {
    if (block !== "") this.#anchored.push(block);
  }

  finish(): string {
    this.endParagraph();
    return this.#blocks.join("\n\n");
  }
}

/** The text of what `fill` writes. */
export function compose(fill: (prose: Prose) => void): string {
  const prose = new Prose();
  fill(prose);
  return prose.finish();
}
