import { action, Empty } from "toolcell/guest/sdk";
import { askJson } from "toolcell/guest/sdk/services/model";
import { Block, insertBefore, read, wholeDocument } from "toolcell/guest/sdk/services/text";

class Summary {
  heading!: string;
  /** @minItems 1 */
  points!: string[];
}

action({
  effects: ["external_write"],
  preview: [{ text: "Put a summary at the start of the document", translations: { zh: "在文档开头添加摘要" } }],
  examples: [{ prompt: "Put a summary at the top", arguments: {} }],
});

/** Put a summary of the whole document at its start, as a heading and a few bullet points. */
export function run(_input: Empty): Summary {
  const form = 'Answer with JSON alone, in the language of the text: {"heading": "Summary", "points": ["…"]}.';
  const summary = askJson<Summary>(`${form}\nSummarise in three to seven points:\n${read(wholeDocument())}`);
  insertBefore(wholeDocument(), [Block.paragraph(summary.heading, "Heading 1"), Block.list(summary.points)]);
  return summary;
}
