// Between a Doc's Markdown, which Drive imports and exports, and its tabs, which the Docs API edits.
import { lexer, type MarkedToken, type Token } from "marked";
import { isJsonObject, type JsonObject } from "../../../core/common/json.ts";
import { notFound } from "../../errors.ts";
import type { Content, DocTab } from "../../model.ts";
import { type Paragraph, paragraphEnd, runsOf, type Unit, unitsOf } from "../text.ts";
import { allTabs, mark, NORMAL, newline, type Tab, tableUnits, withoutSuggestions } from "./model.ts";

const STYLES = { strong: "bold", em: "italic", del: "strikethrough" } as const;
const CODE = { weightedFontFamily: { fontFamily: "Courier New", weight: 400 } };
/** The lines at the end that hold the images. */
const TAIL = /(?:\n+\[image\d+\]: .*)*\s*$/;

export function tabsOf({ document, docTabs, bytes }: Content): Tab[] {
  return document ?? importTabs(docTabs ?? [{ title: "Tab 1", markdown: bytes.toString() }], "t");
}

export function contentOf(document: Tab[]): Content {
  const [first] = document;
  const isOneTab = first && document.length === 1 && first.children.length === 0;
  return { document, bytes: Buffer.from(isOneTab ? exportTab(first) : markdownOf(exportTabs(document))) };
}

/** What an export link gives for `tab=`. */
export function oneTab(content: Content, id: string): Content {
  const tab = allTabs(tabsOf(content)).find((each) => each.id === id);
  if (!tab) throw notFound("Tab", id);
  return contentOf([{ ...tab, children: [] }]);
}

/** Drive's Markdown export has every tab, each under its title. */
export function markdownOf(tabs: DocTab[] = []): string {
  return tabs.map(({ title, markdown, children }) => `# ${title}\n\n${markdown}\n\n${markdownOf(children)}`).join("");
}

function importTabs(tabs: DocTab[], parent: string): Tab[] {
  return tabs.map(({ title, markdown, children = [] }, index) => {
    const spellings = new Map<string, string>();
    const units = lexer(markdown).flatMap((token) => {
      const block = blockUnits(token, NORMAL);
      if (block.length > 0) spellings.set(blocksOf(block).join("\n\n"), token.raw.replace(/\s+$/, ""));
      return block;
    });
    const body = [mark("section"), ...units, ...(units.at(-1)?.paragraph ? [] : [newline()])];
    const id = `${parent}.${index}`;
    const source = { spellings, tail: TAIL.exec(markdown)?.[0] ?? "" };
    return { id, title, segments: { "": body }, children: importTabs(children, id), source };
  });
}

function blockUnits(given: Token, paragraph: Paragraph): Unit[] {
  const token = given as MarkedToken;
  const line = (tokens: Token[] = [], ending: Paragraph = paragraph): Unit[] => [
    ...inline(tokens, {}),
    newline(ending),
  ];
  switch (token.type) {
    case "heading":
      return line(token.tokens, { style: { namedStyleType: `HEADING_${token.depth}` } });
    case "paragraph":
    case "text":
      return line(token.tokens);
    case "blockquote":
      return token.tokens.flatMap((inner) => blockUnits(inner, paragraph));
    case "list": {
      const nestingLevel = paragraph.bullet && (paragraph.bullet.nestingLevel ?? 0) + 1;
      const item = { ...NORMAL, bullet: { listId: token.ordered ? "numbered" : "bulleted", nestingLevel } };
      return token.items.flatMap(({ tokens }) => tokens.flatMap((inner) => blockUnits(inner, item)));
    }
    case "table":
      return tableUnits([token.header, ...token.rows].map((row) => row.map(({ tokens }) => line(tokens))));
    case "code":
    case "html":
      return unitsOf(`${token.text.trimEnd()}\n`, token.type === "code" ? CODE : {}, paragraph);
    default:
      return [];
  }
}

function inline(tokens: Token[], style: JsonObject): Unit[] {
  return (tokens as MarkedToken[]).flatMap((token): Unit[] => {
    if (token.type === "image") return [{ char: "", style, image: token.raw }];
    if (token.type === "link") return inline(token.tokens, { ...style, link: { url: token.href } });
    if (token.type === "strong" || token.type === "em" || token.type === "del") {
      return inline(token.tokens, { ...style, [STYLES[token.type]]: true });
    }
    const text = "text" in token ? token.text.replaceAll("\n", " ") : "\v";
    return unitsOf(text, token.type === "codespan" ? { ...style, ...CODE } : style, NORMAL);
  });
}

function exportTabs(tabs: readonly Tab[]): DocTab[] {
  return tabs.map((tab) => ({ title: tab.title, markdown: exportTab(tab), children: exportTabs(tab.children) }));
}

function exportTab({ segments, source }: Tab): string {
  const blocks = blocksOf(withoutSuggestions(segments[""] ?? []));
  return blocks.map((block) => source.spellings.get(block) ?? block).join("\n\n") + source.tail;
}

/** A paragraph, a list or a table each. Empty paragraphs are left out. */
function blocksOf(units: readonly Unit[]): string[] {
  const blocks: string[] = [];
  let rows: string[][] | undefined;
  let list: string | undefined;
  for (let at = 0; at < units.length; at++) {
    const name = units[at]?.mark;
    if (name === "table") rows = [];
    if (name === "row") rows?.push([]);
    if (name === "cell") rows?.at(-1)?.push("");
    if (name === "tableEnd") {
      const [header = [], ...others] = rows ?? [];
      blocks.push([header, header.map(() => "---"), ...others].map((row) => `| ${row.join(" | ")} |`).join("\n"));
      rows = list = undefined;
    }
    if (name) continue;
    const start = at;
    at = paragraphEnd(units, start);
    const { style, bullet } = units[at]?.paragraph ?? NORMAL;
    const text = runsOf(units, start, at).map(({ text, first }) => first.image ?? styled(text, first.style));
    const row = rows?.at(-1);
    if (row) row.push(`${row.pop()} ${text.join("")}`.trim());
    if (row || text.length === 0) continue;
    const level = Number(/^HEADING_(\d)/.exec(String(style.namedStyleType))?.[1] ?? 0);
    const item = bullet
      ? `${"    ".repeat(bullet.nestingLevel ?? 0)}${bullet.listId === "numbered" ? "1." : "-"} `
      : "";
    const continues = bullet && list && (bullet.nestingLevel || bullet.listId === list);
    blocks.push(
      `${continues ? `${blocks.pop()}\n` : ""}${item}${"#".repeat(level)}${level ? " " : ""}${text.join("")}`,
    );
    if (!continues) list = bullet?.listId;
  }
  return blocks;
}

function styled(text: string, { bold, italic, strikethrough, link, weightedFontFamily: font }: JsonObject): string {
  const [, before = "", words = "", after = ""] = /^(\s*)(.*?)(\s*)$/s.exec(text) ?? [];
  if (words === "") return text;
  const isCode = isJsonObject(font) && font.fontFamily === CODE.weightedFontFamily.fontFamily;
  const marks = [bold && "**", italic && "*", strikethrough && "~~", isCode && "`"].filter(Boolean);
  const escaped = isCode ? words : words.replace(/[\\*`[\]]/g, "\\$&");
  const marked = [...marks, escaped, ...marks.toReversed()].join("");
  return before + (isJsonObject(link) ? `[${marked}](${link.url})` : marked) + after;
}
