import type { Extracted } from "../extraction.ts";
import { numbered } from "./lines.ts";
import { OfficeFile, partOf } from "./office-file.ts";
import { Prose } from "./prose.ts";

export async function parse(bytes: Uint8Array): Promise<Extracted> {
  return { text: await numbered("Slide", slides(await OfficeFile.open(bytes))) };
}

async function* slides(file: OfficeFile): AsyncIterable<string> {
  const presentation = await file.mainPart();
  const parts = await file.relationships(presentation);
  // This list has the order, not the parts' names. Sections repeat it without pointing to parts.
  const listed = (await file.elements(presentation, "sldId")).map((attributes) => partOf(parts, attributes));
  for (const slide of listed.filter(Boolean)) {
    const related = await file.relationships(slide);
    const text = await textOf(file, [slide, ...file.partsOfType(related, "diagramData")]);
    const notes = await textOf(file, file.partsOfType(related, "notesSlide"));
    yield notes ? `${text}\n[Speaker notes]\n${notes}` : text;
  }
}

async function textOf(file: OfficeFile, parts: readonly string[]): Promise<string> {
  const prose = new Prose(new Map());
  for (const part of parts) await file.scan(part, prose);
  return prose.toString();
}
