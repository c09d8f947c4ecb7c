import { Parser, type ParserOptions } from "htmlparser2";
import { MIB } from "../../../core/common/limits.ts";
import { MAX_XML_DEPTH, tooLarge } from "../limits.ts";
import { encodingByMark } from "../plain-text.ts";

export type Attributes = Readonly<Record<string, string>>;

export interface XmlElement {
  /** Without its prefix. */
  readonly name: string;
  readonly attributes: Attributes;
  readonly children: (XmlElement | string)[];
}

/** Reads XML that may be too large to hold as one tree. */
export interface XmlListener {
  /** Hears each element that is not inside a kept one. Returns true to have it kept, and given whole to `whole`. */
  open(element: XmlElement): boolean;
  whole(element: XmlElement): void;
}

export function scanXml(bytes: Uint8Array, listener: XmlListener): void {
  const { parser, depth } = createParser(listener, { xmlMode: true });
  const decoder = new TextDecoder(encodingByMark(bytes));
  for (let at = 0; at < bytes.length; at += MIB)
    parser.write(decoder.decode(bytes.subarray(at, at + MIB), { stream: true }));
  if (depth() !== 0) throw new Error("its XML is cut short");
}

export function parseXml(bytes: Uint8Array): XmlElement {
  const top: XmlElement = { name: "", attributes: {}, children: [] };
  scanXml(bytes, { open: () => true, whole: (element) => top.children.push(element) });
  return elements(top)[0] ?? top;
}

export function parseHtml(html: string): XmlElement {
  const top: XmlElement = { name: "", attributes: {}, children: [] };
  const listener: XmlListener = { open: () => true, whole: (element) => top.children.push(element) };
  createParser(listener, { recognizeSelfClosing: true }).parser.end(`<page>${html}`);
  return top;
}

function createParser(listener: XmlListener, options: ParserOptions): { parser: Parser; depth(): number } {
  let depth = 0;
  const kept: XmlElement[] = [];
  const handler = {
    onopentag(tag: string, attributes: Attributes): void {
      if (++depth > MAX_XML_DEPTH) throw tooLarge(`its XML is nested over ${MAX_XML_DEPTH} deep`);
      const element = { name: tag.slice(tag.indexOf(":") + 1), attributes, children: [] };
      kept.at(-1)?.children.push(element);
      if (kept.length > 0 || listener.open(element)) kept.push(element);
    },
    ontext(text: string): void {
      kept.at(-1)?.children.push(text);
    },
    onclosetag(): void {
      depth--;
      const element = kept.pop();
      if (element && kept.length === 0) listener.whole(element);
    },
  };
  return { parser: new Parser(handler, options), depth: () => depth };
}

/** An attribute such as `w:val`, whatever its prefix. One with a prefix wins: `r:id` over `id`. */
export function attribute(element: XmlElement | undefined, name: string): string | undefined {
  const attributes = element?.attributes;
  for (const key in attributes) if (key.endsWith(name) && key.at(-name.length - 1) === ":") return attributes[key];
  return attributes?.[name];
}

export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true";
}

/** Whether a switch such as `<w:strike/>` is on. Undefined if it is absent. */
export function isOn(element: XmlElement | undefined): boolean | undefined {
  return element && !/^(0|false|off)$/.test(attribute(element, "val") ?? "");
}

/** The child elements, or those of one name. */
export function elements(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const all = parent?.children ?? [];
  return all.filter((each): each is XmlElement => typeof each !== "string" && (!name || each.name === name));
}

/** Follows the first child of each name in turn. */
export function child(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  let found = parent;
  for (const name of path) {
    found = found?.children.find((each): each is XmlElement => typeof each !== "string" && each.name === name);
  }
  return found;
}

/** The outermost elements with one of these names, at any depth. */
export function find(parent: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return elements(parent).flatMap((each) => (names.includes(each.name) ? [each] : find(each, ...names)));
}

export function textIn(element: XmlElement | undefined): string {
  let text = "";
  for (const each of element?.children ?? []) text += typeof each === "string" ? each : textIn(each);
  return text;
}
