// Refuses text that a spreadsheet would run as a formula when it imports it. A formula can send cells to any address.
// Importers guess the separator and read quotes in their own ways, so every place where a cell could start counts.
import { CallError } from "../common/failure.ts";
import { decodeText, encodeText } from "../common/text.ts";
import { parseMultipart } from "../routes/multipart.ts";

/** The types whose cells can be checked, in the encodings that spell `=` as ASCII does. */
const TABLE_TYPE =
  /^text\/(?:csv|(tab-separated-values))(?: ?; ?charset="?(?:utf-8|utf-16\w*|us-ascii|iso-8859-\d+|windows-125\d)"?)?$/i;
const WINDOW_BYTES = 256 * 1024;
/** How much of one window is read again with the next. A cell of a Google Sheet holds at most 50,000 characters. */
const OVERLAP = 100_000;
/** What UTF-16 and byte order marks leave between the characters, when they are read as UTF-8. */
const PADDING = /[\0\ufeff\ufffd]/g;

/**
 * The start of a formula in a cell where `space` may stand between tokens, and `quote` opens a string. After `=`,
 * anything counts. After a sign, numbers are harmless, up to an operand that is a name, a string or an array.
 */
function formulaPattern(space: string, quote: string): string {
  const numeric = String.raw`(?:[\d.()+\-*/^&%<>=:]|${space}|,(?=\d)|(?<=[\d.])e)`;
  const operator = `[-+*/^&<>=(:]${space}*`;
  const name = String.raw`[\p{L}_$][\p{L}\p{N}_.$]*${space}*`;
  const operand = `(?:${quote}|['{#]|${name}[-+*/^&<>=()%:!])`;
  return String.raw`(?:=${space}*(?:[^\s,;"]|${quote})|@${name}\(|(?=[+-])${numeric}*?${operator}${operand})`;
}

function formulaSearch(isTabbed: boolean): RegExp {
  // A tab before a sign starts a cell that is searched by itself. Stopping there keeps the search linear.
  const plain = formulaPattern(isTabbed ? " " : String.raw`(?: |\t(?! *[+-]))`, '"');
  const quoted = formulaPattern(String.raw`\s`, '""');
  return new RegExp(String.raw`[,;\t\r\n][ \u00a0]*(?:${plain}|"\s*${quoted})`, "iu");
}

/** Reads content piece by piece, and throws at its first formula. */
export class FormulaCheck {
  readonly #search: RegExp;
  readonly #decoder = new TextDecoder();
  /** The end of the text so far. The first line starts after a line break, like any other. */
  #tail = "\n";
  #linesBeforeTail = 0;

  /** Throws if the cells of this content type cannot be checked. */
  constructor(type: string) {
    const match = TABLE_TYPE.exec(type);
    if (!match)
      throw formulaInText("Text for a spreadsheet must be CSV or TSV, so that it can be checked for formulas.");
    this.#search = formulaSearch(match[1] !== undefined);
  }

  add(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += WINDOW_BYTES) {
      const piece = this.#decoder.decode(bytes.subarray(at, at + WINDOW_BYTES), { stream: true });
      const text = this.#tail + piece.replace(PADDING, "");
      const found = text.search(this.#search);
      if (found >= 0) {
        const line = this.#linesBeforeTail + lineBreaksIn(text.slice(0, found + 1));
        throw formulaInText(
          `Line ${line} has a cell that a spreadsheet would run as a formula, so nothing was sent. ` +
            "Put an apostrophe before the cell to keep it as text. Formulas can come only in a workbook, such as XLSX.",
        );
      }
      this.#linesBeforeTail += lineBreaksIn(text.slice(0, -OVERLAP));
      this.#tail = text.slice(-OVERLAP);
    }
  }
}

/** Checks a request's content: its body, or the last part of a multipart one. */
export function refuseFormulas(kind: "text" | "parts", type: string, body: Uint8Array): void {
  const part = kind === "parts" ? parseMultipart(type, decodeText(body))?.at(-1) : undefined;
  new FormulaCheck(part ? (part.type ?? "") : type).add(part ? encodeText(part.text) : body);
}

function lineBreaksIn(text: string): number {
  return text.split("\n").length - 1;
}

function formulaInText(message: string): CallError {
  return new CallError("input", "formula_in_text", message);
}
