import type { Marks } from "../markdown/marks.ts";
import { attribute, child, elements, isOn, type XmlElement } from "../xml.ts";

const MAX_INHERITANCE = 20;
/** By the value of `vertAlign`. */
export const SCRIPTS: Readonly<Record<string, Marks["script"]>> = { superscript: "raised", subscript: "lowered" };

export type RunStyle = Marks & { readonly font: string | undefined };

export interface ParagraphStyle {
  /** 0 for a paragraph that is no heading. */
  readonly heading: number;
  readonly numId: string | undefined;
  readonly ilvl: string | undefined;
}

/** The level of a built-in heading style, or 0. A style's id is in the writer's language, but this name is English. */
export function headingLevel(styleName: string | undefined = ""): number {
  return Number(/^heading ([1-9])$/i.exec(styleName)?.[1] ?? /^title$/i.test(styleName));
}

/** Reads `styles.xml`, for what a paragraph or run inherits. */
export class WordStyles {
  readonly #styles: ReadonlyMap<string | undefined, XmlElement>;

  constructor(styles: XmlElement | undefined) {
    this.#styles = new Map(elements(styles, "style").map((style) => [attribute(style, "styleId") ?? "", style]));
  }

  ofParagraph(properties: XmlElement | undefined): ParagraphStyle {
    const styles = this.#lineage(child(properties, "pStyle"));
    const levels = [properties, ...styles.map((style) => child(style, "pPr"))].map((each) => child(each, "numPr"));
    return {
      heading: styles.map((style) => headingLevel(attribute(child(style, "name"), "val"))).find(Boolean) ?? 0,
      numId: attribute(first(levels, "numId"), "val"),
      ilvl: attribute(first(levels, "ilvl"), "val"),
    };
  }

  ofRun(properties: XmlElement | undefined, paragraph: XmlElement | undefined): RunStyle {
    const styles = [...this.#lineage(child(properties, "rStyle")), ...this.#lineage(child(paragraph, "pStyle"))];
    const levels = [properties, ...styles.map((style) => child(style, "rPr"))];
    return {
      struck: isOn(first(levels, "strike")) || isOn(first(levels, "dstrike")),
      script: SCRIPTS[attribute(first(levels, "vertAlign"), "val") ?? ""],
      hidden: isOn(first(levels, "vanish")),
      font: attribute(first(levels, "rFonts"), "ascii"),
    };
  }

  /** The style that `reference` names, and then those that it is based on. */
  #lineage(reference: XmlElement | undefined): XmlElement[] {
    const lineage: XmlElement[] = [];
    let style = this.#styles.get(attribute(reference, "val"));
    for (
      ;
      style && lineage.length < MAX_INHERITANCE;
      style = this.#styles.get(attribute(child(style, "basedOn"), "val"))
    ) {
      lineage.push(style);
    }
    return lineage;
  }
}

function first(levels: readonly (XmlElement | undefined)[], name: string): XmlElement | undefined {
  return child(
    levels.find((level) => child(level, name)),
    name,
  );
}
