import { action } from "toolcell/guest/sdk";
import { askJson } from "toolcell/guest/sdk/services/model";
import { Block, insertAfter, read, selectionOrParagraph } from "toolcell/guest/sdk/services/text";

class Input {
  /** What the table should show, such as "Who does what by when". @minLength 1 */
  prompt: string = "The main facts";
}

class Table {
  /** The first row is the header. @minItems 2 */
  rows!: string[][];
}

action({
  effects: ["external_write"],
  preview: [{ text: "Add a table that summarises this text", translations: { zh: "添加一个总结这段文本的表格" } }],
  examples: [{ prompt: "Make a table of the tasks in these notes", arguments: { prompt: "Task, owner and date" } }],
});

/** Summarise the selected text, or else the paragraph at the cursor, in a table after it. */
export function run(input: Input): Table {
  const form = 'Answer with JSON alone: {"rows": [["Heading", "Heading"], ["Value", "Value"]]}, all values strings.';
  const table = askJson<Table>(`${form}\nSummarise as a table. ${input.prompt}:\n${read(selectionOrParagraph())}`);
  insertAfter(selectionOrParagraph(), [Block.table(table.rows)]);
  return table;
}
