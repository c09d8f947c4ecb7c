import type { Extracted } from "../extraction.ts";
import { Lines, noTextLayer } from "./lines.ts";
import { OfficeFile } from "./office-file.ts";
import { type ParagraphStyle, Prose } from "./prose.ts";
import { WordNumbering } from "./word-numbering.ts";
import { WordStyles } from "./word-styles.ts";

/** Text that Word keeps outside the body, by the type of its part. */
const APPENDICES: Readonly<Record<string, string>> = {
  footnotes: "Footnotes",
  endnotes: "Endnotes",
  diagramData: "Diagrams",
  comments: "Comments",
  header: "Page headers",
  footer: "Page footers",
};

export async function parse(bytes: Uint8Array): Promise<Extracted> {
  const file = await OfficeFile.open(bytes);
  const main = await file.mainPart();
  const related = await file.relationships(main);
  const styles = new WordStyles();
  const numbering = new WordNumbering();
  for (const part of file.partsOfType(related, "styles")) await file.scan(part, styles);
  for (const part of file.partsOfType(related, "numbering")) await file.scan(part, numbering);

  function markerOf(paragraph: ParagraphStyle): string {
    const { heading, numId, ilvl } = styles.resolve(paragraph);
    const label = numbering.next(numId, ilvl);
    return heading ? `${"#".repeat(Math.min(heading, 6))} ${label.trimStart()}` : label;
  }

  async function textOf(part: string): Promise<string> {
    const prose = new Prose(await file.relationships(part), markerOf);
    await file.scan(part, prose);
    return prose.toString();
  }

  const lines = new Lines();
  lines.add(await textOf(main));
  for (const [type, title] of Object.entries(APPENDICES)) {
    // Each section of a document may repeat the same header.
    const texts = new Set<string>();
    for (const part of file.partsOfType(related, type)) texts.add(await textOf(part));
    texts.delete("");
    if (texts.size > 0) lines.add(`[${title}]\n\n${[...texts].join("\n")}`);
  }
  const text = lines.toString().slice(0, -1);
  if (text === "") throw noTextLayer();
  return { text };
}
