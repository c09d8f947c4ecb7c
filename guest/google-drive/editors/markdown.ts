// Reads the Markdown that a Doc can take in as text and styles: headings, lists, code, emphasis and links.
import { invalidParameters } from "toolcell/guest/sdk";
import { Members, members } from "./members";

export enum List {
  None,
  Bulleted,
  Numbered,
}

/** One style over a part of a block's text. */
export class Styled {
  constructor(
    readonly start: i32,
    readonly end: i32,
    readonly field: string,
    readonly style: Members,
  ) {}
}

/** A paragraph. A list item's text starts with a tab for each level, as Google wants it. */
export class Block {
  text: string = "";
  styles: Styled[] = [];
  heading: i32 = 0;
  list: List = List.None;
}

const PUNCTUATION: string = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
/** How far a mark's partner is looked for, which keeps a line of stray marks quick. */
const MAX_SPAN: i32 = 2000;

/** Each line is a paragraph, since that is what a writer who cannot see the page means by it. */
export function parseMarkdown(markdown: string): Block[] {
  const lines = markdown.split("\n");
  const blocks: Block[] = [];
  const indents: i32[] = [];
  let isCode = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index].trimEnd();
    let rest = line.trimStart();
    if (rest.startsWith("```")) isCode = !isCode;
    if (rest.startsWith("```") || (rest === "" && !isCode)) continue;
    const block = new Block();
    blocks.push(block);
    if (isCode) {
      addCode(block, line);
      continue;
    }
    if (rest.startsWith("|") && rest.endsWith("|")) throw invalidParameters("A table cannot be inserted. Use a list.");
    let level = 0;
    while (rest.charCodeAt(level) === 0x23) level++;
    if (level <= 6 && rest.charCodeAt(level) === 0x20) block.heading = level;
    let digits = 0;
    while (rest.charCodeAt(digits) >= 0x30 && rest.charCodeAt(digits) <= 0x39) digits++;
    const marker = rest.substring(digits, digits + 2);
    if (digits === 0 && (marker === "- " || marker === "* " || marker === "+ ")) block.list = List.Bulleted;
    if (digits > 0 && digits < 4 && (marker === ". " || marker === ") ")) block.list = List.Numbered;
    const indent = block.list ? line.length - rest.length : -1;
    while (indents.length > 0 && indents[indents.length - 1] >= indent) indents.pop();
    block.text = "\t".repeat(indents.length);
    if (block.list) indents.push(indent);
    if (block.list || block.heading) rest = rest.substring(rest.indexOf(" ")).trimStart();
    addInline(block, rest);
  }
  return blocks;
}

function addCode(block: Block, code: string): void {
  const font = members().object("weightedFontFamily", members().text("fontFamily", "Courier New"));
  block.styles.push(new Styled(block.text.length, block.text.length + code.length, "weightedFontFamily", font));
  block.text += code;
}

function addInline(block: Block, text: string): void {
  let plain = 0;
  for (let at = 0; at < text.length; at++) {
    const mark = text.charAt(at);
    if (!"\\`![*_~".includes(mark)) continue;
    block.text += text.substring(plain, at);
    plain = at;
    if (mark === "\\") {
      if (at + 1 < text.length && PUNCTUATION.includes(text.charAt(at + 1))) plain = ++at;
      continue;
    }
    const rest = text.substring(at, at + MAX_SPAN);
    if (mark === "!" && rest.startsWith("![") && linkEnd(rest.substring(1)) > 0) {
      throw invalidParameters("An image cannot be inserted, since Google would fetch its address.");
    }
    const isInWord = mark === "_" && at > 0 && isLetter(text.charCodeAt(at - 1));
    const used =
      mark === "`"
        ? addCodeSpan(block, rest)
        : mark === "["
          ? addLink(block, rest)
          : mark === "!" || isInWord
            ? 0
            : addEmphasis(block, rest);
    plain = at + used;
    at += max(0, used - 1);
  }
  block.text += text.substring(plain);
}

// Each of these gives how much of `text` it has taken, which is 0 if the mark has no partner.

function addCodeSpan(block: Block, text: string): i32 {
  const end = text.indexOf("`", 1);
  if (end > 1) addCode(block, text.substring(1, end));
  return end > 1 ? end + 1 : 0;
}

function addLink(block: Block, text: string): i32 {
  const end = linkEnd(text);
  if (end === 0) return 0;
  const middle = text.indexOf("](");
  const start = block.text.length;
  addInline(block, text.substring(1, middle));
  const link = members().text(
    "url",
    text
      .substring(middle + 2, end - 1)
      .trim()
      .split(" ")[0],
  );
  block.styles.push(new Styled(start, block.text.length, "link", members().object("link", link)));
  return end;
}

function linkEnd(text: string): i32 {
  const middle = text.indexOf("]");
  let depth = 0;
  for (let at = middle + 1; middle > 0 && text.charAt(middle + 1) === "(" && at < text.length; at++) {
    if (text.charAt(at) === "(") depth++;
    if (text.charAt(at) === ")" && --depth === 0) return at + 1;
  }
  return 0;
}

function addEmphasis(block: Block, text: string): i32 {
  const size = runLength(text, 0);
  const isStrike = text.startsWith("~");
  if (size > 3 || (isStrike && size !== 2) || text.charAt(size) === " ") return 0;
  for (let at = size; at < text.length; at++) {
    if (text.charAt(at) === "\\") at += 2;
    if (text.charAt(at) !== text.charAt(0)) continue;
    const run = runLength(text, at);
    const isInWord = text.startsWith("_") && isLetter(text.charCodeAt(at + run));
    if ((run === size || run === 3) && text.charAt(at - 1) !== " " && !isInWord) {
      const start = block.text.length;
      addInline(block, text.substring(size, at + run - size));
      if (size > 1) addFlag(block, start, isStrike ? "strikethrough" : "bold");
      if (size !== 2) addFlag(block, start, "italic");
      return at + run;
    }
    at += run - 1;
  }
  return 0;
}

function addFlag(block: Block, start: i32, field: string): void {
  block.styles.push(new Styled(start, block.text.length, field, members().flag(field, true)));
}

function runLength(text: string, at: i32): i32 {
  let length = 1;
  while (text.charCodeAt(at + length) === text.charCodeAt(at)) length++;
  return length;
}

function isLetter(code: i32): bool {
  return code >= 0x30 && code !== 0x2026 && !PUNCTUATION.includes(String.fromCharCode(code));
}
