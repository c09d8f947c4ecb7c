// The requests that put Markdown's blocks into a Doc.
import { checkCharacters } from "./find";
import { Block, List } from "./markdown";
import { Batch, members } from "./members";
import { Passage } from "./passage";

/** What a new paragraph would otherwise take from the one before it. */
export const PARAGRAPH_FIELDS: string = "namedStyleType,alignment,indentStart,indentFirstLine";

/** After the paragraph, or with `fills` into it, if it is empty. */
export function insertBlocks(paragraph: Passage, blocks: Block[], fills: bool): Batch {
  const batch = new Batch();
  const segment = paragraph.segment;
  const text = blocks.map<string>((block: Block): string => block.text).join("\n");
  checkCharacters(text);
  segment.insert(batch, paragraph.end, fills ? text : `\n${text}`);
  const first = fills ? paragraph.end : paragraph.end + 1;
  const last = first + text.length;
  if (paragraph.hasBullet) batch.add("deleteParagraphBullets", segment.range(first, last + 1));

  const starts: i32[] = [];
  for (let index = 0, start = first; index < blocks.length; start += blocks[index++].text.length + 1) {
    starts.push(start);
    const level = blocks[index].heading;
    const style = members().text("namedStyleType", level > 0 ? `HEADING_${"123456".charAt(level - 1)}` : "NORMAL_TEXT");
    const request = segment.range(start, start + 1).object("paragraphStyle", style);
    batch.add("updateParagraphStyle", request.text("fields", PARAGRAPH_FIELDS));
  }
  // A named style clears bold and italic, so these come after it.
  if (last > first) segment.restyle(batch, first, last, "{}");
  for (let index = 0; index < blocks.length; index++) {
    const styles = blocks[index].styles;
    for (let each = 0; each < styles.length; each++) {
      const styled = styles[each];
      const request = segment.range(starts[index] + styled.start, starts[index] + styled.end);
      if (styled.end > styled.start)
        batch.add("updateTextStyle", request.object("textStyle", styled.style).text("fields", styled.field));
    }
  }
  // Making a list removes its tabs, so these come last, and from the end.
  for (let end = blocks.length - 1, start = end; end >= 0; end = --start) {
    if (blocks[end].list === List.None) continue;
    while (start > 0 && continuesList(blocks[start], blocks[start - 1])) start--;
    const preset = blocks[start].list === List.Numbered ? "NUMBERED_DECIMAL_ALPHA_ROMAN" : "BULLET_DISC_CIRCLE_SQUARE";
    const request = segment.range(starts[start], starts[end] + max(1, blocks[end].text.length));
    batch.add("createParagraphBullets", request.text("bulletPreset", preset));
  }
  return batch;
}

function continuesList(item: Block, before: Block): bool {
  return (
    before.list !== List.None &&
    (item.list === before.list || item.text.startsWith("\t") || before.text.startsWith("\t"))
  );
}
