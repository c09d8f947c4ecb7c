// How every format shows what plain text cannot: struck, raised or hidden text, links, and things left out.
import { codePoint } from "dingbat-to-unicode";

export interface Marks {
  readonly struck?: boolean | undefined;
  readonly script?: "raised" | "lowered" | "normal" | undefined;
  readonly hidden?: boolean | undefined;
  readonly link?: string | undefined;
}

export interface Run {
  readonly text: string;
  readonly marks: Marks;
}

export const NO_TEXT: string = "[no text]";

/** From the outermost mark inwards. Each gives what goes before and after a text. */
const WRAPPERS: readonly ((marks: Marks) => readonly [string, string] | undefined)[] = [
  ({ hidden }) => (hidden ? ["[hidden: ", "]"] : undefined),
  ({ link }) => (link ? ["[", `](${link.replaceAll(" ", "%20")})`] : undefined),
  ({ struck }) => (struck ? ["~~", "~~"] : undefined),
  ({ script }) => (script === "raised" ? ["^", "^"] : script === "lowered" ? ["~", "~"] : undefined),
];

/** Neighbours with the same mark share it, since writers split a word into runs at will. */
export function marked(runs: readonly Run[], depth: number = 0): string {
  const wrapperOf = WRAPPERS[depth];
  if (!wrapperOf || runs.every(isPlain)) return runs.map(({ text }) => text).join("");
  const wrappers = runs.map(({ marks }) => wrapperOf(marks));
  let result = "";
  for (let start = 0, end = 1; start < runs.length; end++) {
    const wrapper = wrappers[start];
    if (end < runs.length && wrappers[end]?.[1] === wrapper?.[1]) continue;
    const text = marked(runs.slice(start, end), depth + 1);
    result += wrapper ? wrapped(text, wrapper) : text;
    start = end;
  }
  return result;
}

function isPlain({ marks }: Run): boolean {
  return !marks.hidden && !marks.link && !marks.struck && (marks.script ?? "normal") === "normal";
}

function wrapped(text: string, [before, after]: readonly [string, string]): string {
  const core = text.trim();
  // An address that links to itself is given once.
  if (core === "" || after === `](${core})` || after === `](mailto:${core})`) return text;
  return text.replace(core, () => before + core + after);
}

export function picture(description: string | undefined = "", address?: string): string {
  return `![${description.replace(/\s+/g, " ").trim()}](${address || "image omitted"})`;
}

export function omitted(what: string, name?: string | undefined): string {
  return `[${what} omitted${name ? `: ${name}` : ""}]`;
}

export function checkbox(isChecked: boolean): string {
  return isChecked ? "☒" : "☐";
}

export function signed(author: string | undefined, comment: string): string {
  return author?.trim() && !comment.startsWith(`${author}:`) ? `${author}: ${comment}` : comment;
}

export function heading(level: number): string {
  return `${"#".repeat(Math.min(Math.max(level, 1), 6))} `;
}

/** A page or slide under its numbered heading. */
export function numbered(label: string, number: number, text: string, isHidden: boolean = false): string {
  return `## ${label} ${number}${isHidden ? " [hidden]" : ""}\n${text || NO_TEXT}`;
}

export function isSymbolFont(font: string | undefined): font is string {
  return font !== undefined && /^(symbol|wingdings( [23])?|webdings)$/i.test(font);
}

/** A symbol font draws μ for the letter m. Office also stores such a letter at U+F000 plus its code. */
export function inFont(text: string, font: string | undefined): string {
  if (!isSymbolFont(font)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (sign) => codePoint(font, sign.charCodeAt(0) & 0xff)?.string ?? sign);
}
