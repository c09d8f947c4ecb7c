import { type Attributes, prefixed, type XmlListener } from "./xml.ts";

const LEVELS = 9;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

interface Level {
  start?: string | undefined;
  numFmt?: string | undefined;
  /** Such as `%1.%2.` */
  lvlText?: string | undefined;
  startOverride?: string | undefined;
  /** Legal numbering: under Article II comes 2.1, and not II.1. */
  isLgl?: boolean;
}

/** Word's `abstractNum`. Every list made from it shares its counters. */
interface Template {
  readonly levels: Level[];
  readonly counters: (number | undefined)[];
  /** The list style whose template it stands for. */
  numStyleLink?: string | undefined;
}

interface List {
  readonly levels: Level[];
  template?: Template | undefined;
}

/** Reads `numbering.xml`, and then counts as Word does: a clause's number is nowhere in its paragraph. */
export class WordNumbering implements XmlListener {
  readonly #templates = new Map<string | undefined, Template>();
  readonly #templatesByStyle = new Map<string | undefined, Template>();
  readonly #lists = new Map<string | undefined, List>();
  #template: Template = { levels: [], counters: [] };
  #owner: List = { levels: [] };
  #level: Level = {};

  open(name: string, attributes: Attributes): void {
    if (name === "abstractNum") {
      this.#template = { levels: [], counters: [] };
      this.#owner = this.#template;
      this.#templates.set(prefixed(attributes, "abstractNumId"), this.#template);
    } else if (name === "styleLink") {
      this.#templatesByStyle.set(prefixed(attributes, "val") ?? "", this.#template);
    } else if (name === "numStyleLink") {
      this.#template.numStyleLink = prefixed(attributes, "val");
    } else if (name === "num") {
      this.#owner = { levels: [] };
      this.#lists.set(prefixed(attributes, "numId") ?? "", this.#owner);
    } else if (name === "abstractNumId") {
      this.#owner.template = this.#templates.get(prefixed(attributes, "val"));
    } else if (name === "lvl" || name === "lvlOverride") {
      const depth = depthOf(prefixed(attributes, "ilvl"));
      this.#level = this.#owner.levels[depth] ?? {};
      this.#owner.levels[depth] = this.#level;
    } else if (name === "isLgl") {
      this.#level.isLgl = !/^(0|false|off)$/.test(prefixed(attributes, "val") ?? "");
    } else if (name === "start" || name === "numFmt" || name === "lvlText" || name === "startOverride") {
      this.#level[name] = prefixed(attributes, "val");
    }
  }

  /** The label of the list's next item, indented and followed by a space. Empty if there is no such list. */
  next(numId: string | undefined, ilvl: string | undefined): string {
    const list = this.#lists.get(numId);
    if (!list?.template) return "";
    const { levels, counters } = this.#templatesByStyle.get(list.template.numStyleLink) ?? list.template;
    const levelAt = (depth: number): Level => ({ ...levels[depth], ...list.levels[depth] });
    const depth = depthOf(ilvl);
    const { start = "0", startOverride, numFmt, lvlText = "", isLgl } = levelAt(depth);
    // An override restarts the count once, where its list first appears.
    delete list.levels[depth]?.startOverride;
    counters[depth] = Number(startOverride ?? (counters[depth] ?? Number(start) - 1) + 1);
    counters.length = depth + 1;
    // A level that was skipped has had its first number.
    for (let above = 0; above < depth; above++) counters[above] ??= Number(levelAt(above).start ?? 0);
    const label = lvlText.replace(/%([1-9])/g, (_match, digit: string) => {
      const level = levelAt(Number(digit) - 1);
      const format = isLgl && level.numFmt !== "decimalZero" ? "decimal" : level.numFmt;
      return spell(counters[Number(digit) - 1] ?? Number(level.start ?? 0), format);
    });
    return numFmt === "bullet" || label ? `${"  ".repeat(depth)}${numFmt === "bullet" ? "-" : label} ` : "";
  }
}

function depthOf(ilvl: string | undefined): number {
  return Math.min(Math.abs(Math.trunc(Number(ilvl))) || 0, LEVELS - 1);
}

function spell(count: number, format: string = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (!(count >= 1 && count < 4000) || !/^(lower|upper)(Letter|Roman)$/.test(format)) return String(count);
  const spelled = format.endsWith("Roman") ? roman(count) : letters(count);
  return format.startsWith("upper") ? spelled.toUpperCase() : spelled;
}

/** After z come aa, bb and cc. */
function letters(count: number): string {
  return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
}

function roman(count: number): string {
  let left = count;
  let spelled = "";
  for (const [signs, value] of Object.entries(ROMAN)) {
    spelled += signs.repeat(Math.floor(left / value));
    left %= value;
  }
  return spelled;
}
