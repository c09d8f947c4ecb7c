import { CallError } from "../../../core/common/failure.ts";
import { checkTextLength } from "../limits.ts";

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

  toString(): string {
    return this.count === 0 ? "" : `${this.#lines.join("\n")}\n`;
  }
}

export function noTextLayer(): CallError {
  const message = "The file has no text layer: it is empty, or holds only pictures such as scans, which need OCR.";
  return new CallError("operation_failed", "no_text_layer", message);
}

/** Pages or slides under numbered headings. One without text says so, in case it is a scan. */
export async function numbered(label: string, texts: AsyncIterable<string>): Promise<string> {
  const lines = new Lines();
  let hasText = false;
  for await (const text of texts) {
    const trimmed = text.trim();
    hasText ||= trimmed !== "";
    lines.add(`## ${label} ${lines.count + 1}\n${trimmed || "[no text]"}\n`);
  }
  if (!hasText) throw noTextLayer();
  return lines.toString().slice(0, -1);
}
