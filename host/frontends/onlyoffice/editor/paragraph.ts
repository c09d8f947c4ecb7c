// Reads a paragraph as text with offsets, and finds the run behind an offset.
import { LINE_BREAK, OBJECT, type Span } from "../document.ts";
import { childrenOf, type Inline, type Link, type Paragraph, type Range, type Run } from "./api.ts";
import { refuse } from "./refusal.ts";

/** What `ToJSON` gives for an element of a paragraph. */
interface InlineJson {
  readonly type: string;
  readonly content: readonly (string | InlineJson)[];
  readonly rPr?: object;
  readonly reviewType?: string;
  readonly breakType?: string;
  readonly fldCharType?: string;
}

/** A place between two items of a run. */
export interface Point {
  readonly run: Run;
  readonly index: number;
}

/**
 * A span, with its place in the document. Its text has one UTF-16 unit for each item of the run, because that is how
 * `ToJSON` gives it: a character above U+FFFF is cut to its low 16 bits.
 */
export interface Leaf extends Span {
  /** Its offset in the paragraph. */
  readonly at: number;
  readonly from: Point;
  readonly to: Point;
}

/** An index that the editor reduces to the length of the run. */
const RUN_END = Number.MAX_SAFE_INTEGER;
const NOT_STYLE = ["lang", "rPrChange", "reviewInfo", "bFromDocument", "type"];
/** Elements between runs that are content. Others, such as the ends of a comment or bookmark, are never touched. */
const CONTENT_TYPES = ["paraMath", "inlineLvlSdt"];

export function leavesOf(paragraph: Paragraph): Leaf[] {
  const leaves: Leaf[] = [];
  let openFields = 0;
  let objectBefore = false;

  function add(span: Span, from: Point, to: Point): void {
    const last = leaves.at(-1);
    leaves.push({ ...span, at: last ? last.at + last.text.length : 0, from, to });
  }

  function addRun(run: Run, json: InlineJson, link: number | undefined): void {
    const style = JSON.stringify(Object.entries(json.rPr ?? {}).filter(([name]) => !NOT_STYLE.includes(name)));
    const point = (index: number): Point => ({ run, index });
    if (objectBefore) add({ text: OBJECT, style }, leaves.at(-1)?.to ?? point(0), point(0));
    objectBefore = false;
    const items = json.reviewType === "remove" ? [] : json.content;
    if (items.length === 0 && openFields === 0) add({ text: "", style, link }, point(0), point(0));
    let index = 0;
    for (const item of items) {
      const fieldMark = typeof item === "string" ? undefined : item.fldCharType;
      // A field is one object, from the run that begins it to the run that ends it.
      if (fieldMark === "begin" && openFields++ === 0) add({ text: OBJECT, style, link }, point(index), point(RUN_END));
      if (fieldMark === "end" && openFields > 0 && --openFields === 0) {
        leaves.push({ ...(leaves.pop() as Leaf), to: point(RUN_END) });
      }
      if (fieldMark || openFields > 0) continue;
      const text = textOfItem(item);
      add({ text, style, link, label: text === OBJECT ? "" : undefined }, point(index), point(index + text.length));
      index += text.length;
    }
  }

  function addAll(elements: Inline[], content: InlineJson["content"], link?: number): void {
    const runs = elements.filter((element) => element.GetClassType() === "run") as Run[];
    const links = linksIn(elements);
    let linkCount = 0;
    for (const json of content as InlineJson[]) {
      if (json.type === "run" && runs.length > 0) addRun(runs.shift() as Run, json, link);
      else if (json.type === "hyperlink") addAll(childrenOf(links[linkCount] as Link), json.content, linkCount++);
      else if (CONTENT_TYPES.includes(json.type) && json.reviewType !== "remove") objectBefore = true;
    }
  }

  addAll(childrenOf(paragraph), JSON.parse(paragraph.ToJSON()).content);
  return leaves;
}

function textOfItem(item: string | InlineJson): string {
  if (typeof item === "string") return item;
  if (item.type === "tab") return "\t";
  return item.breakType === "textWrapping" ? LINE_BREAK : OBJECT;
}

export function linksIn(elements: readonly Inline[]): Link[] {
  return elements.filter((element) => element.GetClassType() === "hyperlink") as Link[];
}

/** Whether the paragraph reads `text`. With `ignored`, that character counts in neither. */
export function hasText(paragraph: Paragraph, text: string, ignored: string = ""): boolean {
  const narrowed = Array.from(text, (char) => String.fromCharCode(char.codePointAt(0) as number));
  const leaves = leavesOf(paragraph).map((leaf) => leaf.text);
  return leaves.join("").replaceAll(ignored, "") === narrowed.join("").replaceAll(ignored, "");
}

export function leafAt(leaves: readonly Leaf[], at: number): Leaf {
  return leaves.find((leaf) => at >= leaf.at && at < leaf.at + leaf.text.length) ?? refuse("its text is not there");
}

/** The point at an offset. Where two leaves meet it is the end of the first, or with `side` the start of the second. */
export function pointAt(leaves: readonly Leaf[], at: number, side: "before" | "after" = "before"): Point {
  const touching = leaves.filter((leaf) => at >= leaf.at && at <= leaf.at + leaf.text.length);
  const leaf = touching.at(side === "before" ? 0 : -1) ?? refuse("no text can go there");
  return at === leaf.at + leaf.text.length ? leaf.to : { run: leaf.from.run, index: leaf.from.index + at - leaf.at };
}

export function moveCursor({ run, index }: Point): void {
  if (!run.MoveCursorToPos(index)) refuse("the cursor cannot go there");
}

export function rangeBetween(from: Point, to: Point): Range {
  if (from.run === to.run) return from.run.GetRange(from.index, to.index);
  return emptyRangeAt(from).ExpandTo(emptyRangeAt(to));
}

export function emptyRangeAt({ run, index }: Point): Range {
  if (index !== RUN_END) return run.GetRange(index, index);
  const whole = run.GetRange();
  return emptyRangeAt({ run, index: whole.GetEndPos() - whole.GetStartPos() });
}
