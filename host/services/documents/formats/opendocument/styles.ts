import { spell } from "../markdown/counting.ts";
import type { Marks } from "../markdown/marks.ts";
import { attribute, child, elements, type XmlElement } from "../xml.ts";

const MAX_INHERITANCE = 20;

/** The styles of one OpenDocument file, for what they say of meaning. */
export class Styles {
  readonly #styles = new Map<string | undefined, XmlElement>();
  readonly #lists = new Map<string | undefined, XmlElement>();
  readonly #marks = new Map<string | undefined, Marks & { readonly font?: string }>();

  add(group: XmlElement | undefined): void {
    this.#marks.clear();
    for (const style of elements(group)) {
      if (style.name === "style") this.#styles.set(attribute(style, "name"), style);
      else if (style.name === "list-style") this.#lists.set(attribute(style, "name"), style);
      else if (style.name === "outline-style") this.#lists.set("outline", style);
    }
  }

  /** One setting of the element's style, or of the styles that it is based on. */
  setting(element: XmlElement, group: string, name: string): string | undefined {
    let style = this.#styles.get(attribute(element, "style-name") ?? "");
    for (let step = 0; style && step < MAX_INHERITANCE; step++) {
      const value = attribute(child(style, group), name);
      if (value !== undefined) return value;
      style = this.#styles.get(attribute(style, "parent-style-name") ?? "");
    }
    return undefined;
  }

  masterPageOf(element: XmlElement): string | undefined {
    return attribute(this.#styles.get(attribute(element, "style-name")), "master-page-name");
  }

  /** Only the marks that the element's style sets or clears. */
  marksOf(element: XmlElement): Marks & { readonly font?: string } {
    const name = attribute(element, "style-name");
    const known = this.#marks.get(name);
    if (known) return known;
    const [line, position, display, font] = ["text-line-through-style", "text-position", "display", "font-name"].map(
      (each) => this.setting(element, "text-properties", each),
    );
    const height = Number.parseFloat(position?.replace("super", "1").replace("sub", "-1") ?? "");
    const marks = {
      ...(line && { struck: line !== "none" }),
      ...(position && {
        script: height > 0 ? ("raised" as const) : height < 0 ? ("lowered" as const) : ("normal" as const),
      }),
      ...(display && { hidden: display === "none" }),
      ...(font && { font }),
    };
    this.#marks.set(name, marks);
    return marks;
  }

  /** Counts one more item at `depth`, and gives its label. `counts` has the number last used at each depth. */
  nextLabel(list: string | undefined, counts: number[], depth: number, restartAt?: string): string {
    const levels = elements(this.#lists.get(list));
    const levelAt = (index: number): XmlElement | undefined =>
      levels.find((each) => attribute(each, "level") === String(index + 1));
    const startAt = (index: number): number => Number(attribute(levelAt(index), "start-value") ?? 1);
    const level = levelAt(depth);
    counts[depth] = Number(restartAt ?? (counts[depth] ?? startAt(depth) - 1) + 1);
    counts.length = depth + 1;
    const format = attribute(level, "num-format");
    if (!format) return format === "" || list === "outline" ? "" : "-";
    const first = Math.max(depth + 1 - Number(attribute(level, "display-levels") ?? 1), 0);
    const numbers = Array.from(counts, (count, index) =>
      spell(count ?? startAt(index), attribute(levelAt(index), "num-format")),
    );
    return (
      (attribute(level, "num-prefix") ?? "") + numbers.slice(first).join(".") + (attribute(level, "num-suffix") ?? "")
    );
  }
}
