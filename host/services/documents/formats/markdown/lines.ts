import { checkTextLength } from "../../limits.ts";

/** Text that is refused as soon as it passes the limit: a small file can repeat a long string without end. */
export class Lines {
  readonly #lines: string[] = [];
  #length = 0;

  get count(): number {
    return this.#lines.length;
  }

  add(line: string): void {
    this.#length += line.length + 1;
    checkTextLength(this.#length);
    this.#lines.push(line);
  }

  join(separator: string): string {
    return this.#lines.join(separator);
  }
}

/** Joins the texts that are not empty, with a blank line between them. */
export function blocks(texts: Iterable<string>): string {
  const lines = new Lines();
  for (const text of texts) if (text !== "") lines.add(text);
  return lines.join("\n\n");
}
