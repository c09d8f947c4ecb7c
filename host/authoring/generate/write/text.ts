// The only ways in which a description's text enters source code: as a name, a comment or a literal.
import { isJsonObject, type Json } from "../../../core/common/json.ts";
import { truncate } from "../../../core/common/text.ts";

const WIDTH = 120;
/** Controls, characters that reorder or hide text, and halves of pairs. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const HTML_TAG = /<\/?(?:a|b|br|code|div|em|i|li|ol|p|pre|span|strong|ul)(?: [^<>]{0,500}|\/)?>/g;
const KEYWORDS: ReadonlySet<string> = new Set(
  `abstract as async await break case catch class const constructor continue debugger declare default delete do else enum
  export extends false finally for from function get if implements import in instanceof interface is keyof let module
  namespace new null of override package private protected public readonly return set static super switch this throw
  true try typeof var void while with yield`.split(/\s+/),
);

export function snakeCase(text: string): string {
  return text
    .slice(0, 200)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, "_")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "");
}

export function pascalCase(text: string): string {
  return snakeCase(text).replace(/(?:^|_)(.)/g, (_whole, letter: string) => letter.toUpperCase());
}

/** Whether a member or a key can be written without quotes. */
export function isIdentifier(name: string): boolean {
  return /^[A-Za-z]\w*$/.test(name) && !KEYWORDS.has(name);
}

/** `name`, or `name` with a number if `taken` has it in any case. Adds it there. */
export function claim(taken: Set<string>, name: string, separator: string = "_"): string {
  let free = name;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name}${separator}${count}`;
  taken.add(free.toLowerCase());
  return free;
}

/** The paragraphs of Markdown or HTML, each on one line and without markup for links. */
export function paragraphsOf(text: string): string[] {
  return text
    .slice(0, 10_000)
    .replaceAll("</p>", "\n\n")
    .replace(HTML_TAG, "")
    .replace(/\[([^[\]]{1,200})\]\([^()\s]{1,500}\)/g, "$1")
    .replace(/^> ?(\[![A-Z]+\])?/gm, "")
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/\s+/g, " ").replace(INVISIBLE, "").trim())
    .filter((paragraph) => paragraph !== "");
}

/** As many whole sentences as fit. */
export function shortened(text: string, maxLength: number): string {
  const end = text.lastIndexOf(". ", maxLength - 1);
  return text.length <= maxLength || end < 0
    ? truncate(text, maxLength).replace(INVISIBLE, "")
    : text.slice(0, end + 1);
}

export function sentence(text: string): string {
  return text === "" || /[.!?:…]$/.test(text) ? text : `${text}.`;
}

/** A doc comment's lines. The paragraphs come from `paragraphsOf`, and nothing in them can end it or be a tag. */
export function docComment(paragraphs: readonly string[], tags: readonly string[] = [], indent: string = ""): string[] {
  const texts = paragraphs
    .filter((text) => text !== "")
    .map((text) => text.replace(/(?<=^|\s)(?=@)|(?<=\*)(?=\/)|(?<=\/)(?=\*)/g, "\\"));
  const all = [...texts, ...tags].join(" ");
  if (all === "") return [];
  if (texts.length <= 1 && indent.length + all.length + 7 <= WIDTH) return [`${indent}/** ${all} */`];
  const prose = texts.flatMap((text, index) => [
    ...(index > 0 ? [""] : []),
    ...wrapped(text, WIDTH - indent.length - 3),
  ]);
  return ["/**", ...[...prose, ...tags].map((line) => ` * ${line}`.trimEnd()), " */"].map((line) => indent + line);
}

/** One value of `@enum` or `@json`. */
export function tagWord(word: string): string {
  return /^[\w.+:-]+$/.test(word) ? word : `"${word.replace(/["\\@*]/g, escaped).replace(INVISIBLE, escaped)}"`;
}

/** A constant, on one line if it fits after `used` columns. */
export function literal(value: Json, indent: string = "", used: number = 0): string {
  const entries = Array.isArray(value)
    ? value.map((item) => ["", item] as const)
    : isJsonObject(value) &&
      Object.entries(value).map(([key, it]) => [`${isIdentifier(key) ? key : literal(key)}: `, it] as const);
  if (!entries) return JSON.stringify(value).replace(INVISIBLE, escaped);
  const [open, close, space] = Array.isArray(value) ? ["[", "]", ""] : ["{", "}", " "];
  const inner = `${indent}  `;
  const items = entries.map(([key, it]) => key + literal(it, inner, inner.length + key.length + 1));
  const line = `${open}${space}${items.join(", ")}${space}${close}`;
  if (used + line.length <= WIDTH && !line.includes("\n")) return line;
  return [open, ...items.map((item) => `${inner}${item},`), indent + close].join("\n");
}

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function escaped(character: string): string {
  return character
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");
}
