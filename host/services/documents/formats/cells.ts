import type { CellFormats } from "./cell-format.ts";
import { Lines } from "./lines.ts";
import type { Attributes, XmlListener } from "./xml.ts";

/** Google Sheets allows more of both than Excel. */
const MAX_COLUMNS = 18_278;
const MAX_ROWS = 20_000_000;
/** Hints at pronunciation, and extensions that reuse the names of cells' elements. */
const NOT_CONTENT: ReadonlySet<string> = new Set(["rPh", "extLst"]);

export class SharedStrings implements XmlListener {
  readonly skip: ReadonlySet<string> = NOT_CONTENT;
  readonly all: string[] = [];
  #text = "";
  #inText = false;

  open(name: string): void {
    this.#inText = name === "t";
  }

  text(text: string): void {
    if (this.#inText) this.#text += text;
  }

  close(name: string): void {
    this.#inText = false;
    if (name !== "si") return;
    this.all.push(unescaped(this.#text));
    this.#text = "";
  }
}

/** A sheet as CSV. Empty rows and cells before a value stay, so that positions are those of the sheet. */
export class Rows implements XmlListener {
  readonly skip: ReadonlySet<string> = NOT_CONTENT;
  readonly lines = new Lines();
  readonly #strings: readonly string[];
  readonly #formats: CellFormats;
  #row = 0;
  #column = 0;
  #fields: string[] = [];
  #cell: Attributes = {};
  #inside = "";
  #value: string | undefined;
  #formula = "";

  constructor(strings: readonly string[], formats: CellFormats) {
    this.#strings = strings;
    this.#formats = formats;
  }

  open(name: string, attributes: Attributes): void {
    this.#inside = name;
    if (name === "row") {
      this.#row = Number(attributes.r) || this.#row + 1;
      if (this.#row > MAX_ROWS) throw new Error("a cell is in no row");
      this.#column = 0;
      this.#fields = [];
    } else if (name === "c") {
      this.#column = attributes.r ? columnOf(attributes.r) : this.#column + 1;
      this.#cell = attributes;
      this.#value = undefined;
      this.#formula = "";
    }
  }

  text(text: string): void {
    if (this.#inside === "v" || this.#inside === "t") this.#value = (this.#value ?? "") + text;
    else if (this.#inside === "f") this.#formula += text;
  }

  close(name: string): void {
    this.#inside = "";
    if (name === "c") {
      const text = this.#cellText();
      if (text !== "")
        this.#fields[this.#column - 1] = /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    } else if (name === "row" && this.#fields.length > 0) {
      while (this.lines.count < this.#row - 1) this.lines.add("");
      this.lines.add(this.#fields.join(","));
    }
  }

  #cellText(): string {
    const { t: type = "n", s: style } = this.#cell;
    const value = this.#value;
    // A program that writes formulas seldom stores their results. A stored empty string is a result.
    if (value === undefined) return this.#formula && type !== "str" ? `=${this.#formula}` : "";
    if (type === "n") return this.#formats.show(value, Number(style ?? 0));
    if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
    if (type !== "s") return unescaped(value);
    const shared = this.#strings[Number(value)];
    if (shared === undefined) throw new Error("a cell's text is missing");
    return shared;
  }
}

/** From 1, for a reference such as `AB12`. */
function columnOf(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    column = column * 26 + (reference.charCodeAt(index) & 31);
  if (column < 1 || column > MAX_COLUMNS) throw new Error("a cell is in no column");
  return column;
}

export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true";
}

/** Excel writes control characters as `_x000D_`. */
function unescaped(text: string): string {
  return text.replace(/_x([0-9A-F]{4})_/g, (_match, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
