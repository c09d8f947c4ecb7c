import { Parser } from "htmlparser2";
import { MAX_XML_DEPTH, tooLarge } from "../limits.ts";

export type Attributes = Readonly<Record<string, string>>;

/** Hears a part's elements by their names without a prefix. */
export interface XmlListener {
  /** Elements whose insides are passed over. */
  readonly skip?: ReadonlySet<string>;
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** An attribute such as `w:val`, whatever its prefix. */
export function prefixed(attributes: Attributes, name: string): string | undefined {
  for (const key in attributes) if (key !== name && localName(key) === name) return attributes[key];
  return undefined;
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

export async function scanXml(xml: AsyncIterable<string>, listener: XmlListener): Promise<void> {
  let depth = 0;
  let skippingFrom = Infinity;
  const parser = new Parser(
    {
      onopentag(tag: string, attributes: Attributes): void {
        if (++depth > MAX_XML_DEPTH) throw tooLarge(`its XML is nested over ${MAX_XML_DEPTH} deep`);
        if (depth > skippingFrom) return;
        const name = localName(tag);
        if (listener.skip?.has(name)) skippingFrom = depth;
        listener.open(name, attributes);
      },
      ontext(text: string): void {
        if (depth < skippingFrom) listener.text?.(text);
      },
      onclosetag(tag: string): void {
        if (depth < skippingFrom) listener.close?.(localName(tag));
        if (depth-- === skippingFrom) skippingFrom = Infinity;
      },
    },
    { xmlMode: true },
  );
  for await (const piece of xml) parser.write(piece);
  if (depth !== 0) throw new Error("its XML is cut short");
}
