// Inserts blocks into a text document, and formats its text.
import type { TextBlock, TextFormat } from "../schemas.ts";
import type { Block, Inline, Paragraph, Range, TextApi } from "./api.ts";
import { createChart, createTable, rgbOf, setAll, sizeOf } from "./blocks.ts";
import { refuse } from "./refusal.ts";

declare const Api: TextApi;

/** Blocks go into the document's body: next to the paragraph, or to the table or content control that holds it. */
export function insertBlocks(paragraph: Paragraph, where: "before" | "after", blocks: readonly TextBlock[]): void {
  const document = Api.GetDocument();
  const holders: Block[] = [paragraph];
  for (const block of holders)
    holders.push(...[block.GetParentTable(), block.GetParentContentControl()].flatMap((it) => it ?? []));
  const inBody = (block: Block): boolean =>
    document.GetElement(block.GetPosInParent())?.GetInternalId() === block.GetInternalId();
  const neighbour = holders.find(inBody) ?? refuse("blocks can go only into the body of the document");
  const position = neighbour.GetPosInParent() + (where === "after" ? 1 : 0);
  blocks.flatMap(create).forEach((block, index) => void document.AddElement(position + index, block));
}

function create(block: TextBlock): Block[] {
  if (block.kind === "table") {
    const table = createTable(block.rows);
    table.SetWidth("percent", 100);
    for (const side of ["Top", "Bottom", "Left", "Right", "InsideH", "InsideV"] as const) {
      table[`SetTableBorder${side}`]("single", 4, 0, 0, 0, 0);
    }
    return [table];
  }
  if (block.kind === "list") {
    const level = Api.GetDocument()
      .CreateNumbering(block.numbered ? "numbered" : "bullet")
      .GetLevel(0);
    const items = block.items.map(paragraphWith);
    for (const item of items) item.SetNumbering(level);
    return items;
  }
  const paragraph = paragraphWith("text" in block ? block.text : "");
  if (block.kind === "paragraph" && block.style) paragraph.SetStyle(styleNamed(block.style));
  if (block.kind === "page_break") paragraph.AddPageBreak();
  if (block.kind === "field") paragraph.AddElement(createField(block.type, block.choices ?? []));
  if (block.kind === "chart") paragraph.AddDrawing(createChart(block));
  if (block.kind === "image") paragraph.AddDrawing(Api.CreateImage(block.image, ...sizeOf(block)));
  return [paragraph];
}

function paragraphWith(text: string): Paragraph {
  const paragraph = Api.CreateParagraph();
  paragraph.AddText(text);
  return paragraph;
}

function createField(type: string, choices: readonly string[]): Inline {
  if (type === "checkbox") return Api.CreateCheckBoxContentControl({ checked: false });
  if (type === "text") return Api.CreateInlineLvlSdt();
  return Api.CreateDropDownListContentControl(choices.map((value) => ({ value, display: value })));
}

/** Asked for a name that it lacks, the editor gives its default style. */
function styleNamed(name: string): object {
  const styles = Api.GetDocument().GetAllStyles();
  const style = styles.find((style) => style.GetName().toLowerCase() === name.trim().toLowerCase());
  return style ?? refuse(`the document has no style named "${name}"`);
}

export function formatText(range: () => Range, paragraphs: readonly Paragraph[], format: TextFormat): void {
  setAll(format, {
    bold: (on) => range().SetBold(on),
    italic: (on) => range().SetItalic(on),
    underline: (on) => range().SetUnderline(on),
    strikeout: (on) => range().SetStrikeout(on),
    font: (name) => range().SetFontFamily(name),
    size: (points) => range().SetFontSize(points),
    color: (color) => range().SetColor(...rgbOf(color)),
    fill: (color) => range().SetShd("clear", ...rgbOf(color)),
    align: (side) => paragraphs.map((paragraph) => paragraph.SetJc(side)),
    style: (name) => paragraphs.map((paragraph) => paragraph.SetStyle(styleNamed(name))),
  });
}
