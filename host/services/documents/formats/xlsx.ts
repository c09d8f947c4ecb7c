import type { Extracted, Sheet } from "../extraction.ts";
import { CellFormats } from "./cell-format.ts";
import { isTrue, Rows, SharedStrings } from "./cells.ts";
import { OfficeFile, partOf } from "./office-file.ts";

export async function parse(bytes: Uint8Array): Promise<Extracted> {
  const file = await OfficeFile.open(bytes);
  const workbook = await file.mainPart();
  const related = await file.relationships(workbook);
  const [properties] = await file.elements(workbook, "workbookPr");
  const formats = new CellFormats(isTrue(properties?.date1904));
  const strings = new SharedStrings();
  for (const part of file.partsOfType(related, "styles")) await file.scan(part, formats);
  for (const part of file.partsOfType(related, "sharedStrings")) await file.scan(part, strings);
  const sheets: Sheet[] = [];
  for (const attributes of await file.elements(workbook, "sheet")) {
    const rows = new Rows(strings.all, formats);
    await file.scan(partOf(related, attributes), rows);
    sheets.push({ name: attributes.name ?? "", csv: rows.lines.toString() });
  }
  if (sheets.length === 0) throw new Error("no sheets");
  return { sheets };
}
