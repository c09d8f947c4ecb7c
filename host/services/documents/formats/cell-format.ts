import { format, getFormatDateInfo, isDateFormat, isPercentFormat, isValidFormat } from "numfmt";
import type { Attributes, XmlListener } from "./xml.ts";

const DATE = "yyyy-mm-dd";
const DAYS_FROM_1900_TO_1904 = 1462;

/** The formats that a file names only by number (ECMA-376, 18.8.30), less those that only group digits. */
const BUILT_IN: Readonly<Record<string, string>> = {
  9: "0%",
  10: "0.00%",
  18: "hh:mm",
  19: "hh:mm:ss",
  20: "hh:mm",
  21: "hh:mm:ss",
  22: `${DATE} hh:mm`,
  32: "hh:mm",
  33: "hh:mm:ss",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  ...Object.fromEntries([14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, DATE])),
};

type Show = (value: number) => string;

/** Reads `styles.xml`, and shows numbers so that they mean one thing: dates in ISO order, and nothing rounded. */
export class CellFormats implements XmlListener {
  readonly skip: ReadonlySet<string> = new Set(["cellStyleXfs", "dxfs"]);
  readonly #patterns = new Map(Object.entries(BUILT_IN));
  readonly #styles: Show[] = [];
  readonly #dateOffset: number;

  constructor(countsFrom1904: boolean) {
    this.#dateOffset = countsFrom1904 ? DAYS_FROM_1900_TO_1904 : 0;
  }

  open(name: string, { numFmtId = "", formatCode = "" }: Attributes): void {
    if (name === "numFmt") this.#patterns.set(numFmtId, formatCode);
    else if (name === "xf") this.#styles.push(this.#showFor(this.#patterns.get(numFmtId)));
  }

  show(stored: string, style: number): string {
    const value = Number(stored);
    return stored !== "" && Number.isFinite(value) ? (this.#styles[style] ?? plain)(value) : stored;
  }

  #showFor(pattern: string | undefined): Show {
    if (!pattern || !isValidFormat(pattern)) return plain;
    if (isPercentFormat(pattern)) return (value) => `${plain(value * 100)}%`;
    // Postal codes and part numbers keep their leading zeros.
    if (/^0[0\\ -]+$/.test(pattern))
      return (value) => (Number.isInteger(value) ? format(pattern, value) : plain(value));
    if (!isDateFormat(pattern)) return plain;
    if (getFormatDateInfo(pattern).type === "time") return (value) => format(pattern, value);
    return (value) => format(Number.isInteger(value) ? DATE : `${DATE} hh:mm:ss`, value + this.#dateOffset);
  }
}

/** A spreadsheet keeps 15 digits; the rest is the noise of binary fractions. */
function plain(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}
