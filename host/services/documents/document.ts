import type { Extracted, Sheet } from "./extraction.ts";
import { checkTextLength } from "./limits.ts";

export interface Document {
  readonly text: string;
  /** Each `csv` is a view of `text`, and costs no memory of its own. */
  readonly sheets?: readonly Sheet[];
}

/** `clean` sees each text whole, since a secret that two slices share would be found in neither. */
export function assemble(extracted: Extracted, clean: (text: string) => string): Document {
  if ("text" in extracted) return { text: clean(extracted.text) };
  const sheets = extracted.sheets.map(({ name, csv }) => ({ name: clean(name), csv: clean(csv) }));
  const sections = sheets.map(({ name, csv }) => `## ${name}\n${csv}`);
  checkTextLength(sections.reduce((sum, section) => sum + section.length, 0));
  const text = sections.join("\n");
  let end = -1;
  return {
    text,
    sheets: sheets.map(({ name, csv }, index) => {
      end += (sections[index] as string).length + 1;
      return { name, csv: text.slice(end - csv.length, end) };
    }),
  };
}

export function omitImageData(text: string): string {
  return text.replace(/data:image\/[\w.+-]{1,40};base64,[A-Za-z0-9+/=]*/g, "image omitted");
}
