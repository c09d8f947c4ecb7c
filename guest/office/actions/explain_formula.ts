import { action } from "toolcell/guest/sdk";
import { addCellComment, readFormula } from "toolcell/guest/sdk/services/editor";
import { askText } from "toolcell/guest/sdk/services/model";
import { Written } from "../written";

class Input {
  /** What to say about the formula. @minLength 1 */
  prompt: string = "Explain briefly what this spreadsheet formula does";
}

action({
  effects: ["external_write"],
  preview: [
    { text: "Explain the active cell's formula in a comment", translations: { zh: "在批注中解释活动单元格的公式" } },
  ],
  examples: [
    { prompt: "What does this formula do?", arguments: {} },
    { prompt: "Why does this give #N/A?", arguments: { prompt: "Explain why this formula may give #N/A" } },
  ],
});

/** Explain the selected cell's formula in a comment on that cell. */
export function run(input: Input): Written {
  const text = askText(`Answer in plain text.\n${input.prompt}:\n${readFormula()}`);
  addCellComment(text);
  return { text };
}
