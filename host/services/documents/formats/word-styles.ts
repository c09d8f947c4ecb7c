import type { ParagraphStyle } from "./prose.ts";
import { type Attributes, prefixed, type XmlListener } from "./xml.ts";

const MAX_INHERITANCE = 20;

interface Style extends ParagraphStyle {
  name?: string | undefined;
  basedOn?: string | undefined;
}

/** Reads `styles.xml`. A style's id is in the writer's language, but the name of a built-in one is always English. */
export class WordStyles implements XmlListener {
  readonly #styles = new Map<string | undefined, Style>();
  #current: Style = {};

  open(name: string, attributes: Attributes): void {
    if (name === "style") {
      this.#current = {};
      this.#styles.set(prefixed(attributes, "styleId") ?? "", this.#current);
    } else if (name === "name" || name === "basedOn" || name === "numId" || name === "ilvl") {
      this.#current[name] = prefixed(attributes, "val");
    }
  }

  /** The paragraph's heading level, or 0, and its list, from itself or the styles that it inherits. */
  resolve(paragraph: ParagraphStyle): ParagraphStyle & { readonly heading: number } {
    let { numId, ilvl } = paragraph;
    let heading = 0;
    let style = this.#styles.get(paragraph.pStyle);
    for (let step = 0; style && step < MAX_INHERITANCE; step++) {
      heading ||= Number(/^heading ([1-9])$/i.exec(style.name ?? "")?.[1] ?? /^title$/i.test(style.name ?? ""));
      numId ??= style.numId;
      ilvl ??= style.ilvl;
      style = this.#styles.get(style.basedOn);
    }
    return { heading, numId, ilvl };
  }
}
