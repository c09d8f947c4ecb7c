import { action } from "toolcell/guest/sdk";
import { askText } from "toolcell/guest/sdk/services/model";
import { comment, footnote, read, selection } from "toolcell/guest/sdk/services/text";
import { Written } from "../written";

class Input {
  /** What to say about the text, such as "Explain this" or "Name the source". @minLength 1 */
  prompt!: string;
  /** Where the answer goes. @enum comment footnote */
  type: string = "comment";
}

action({
  effects: ["external_write"],
  preview: [
    { text: "Add a {type} on this text: {prompt}", translations: { zh: "为这段文本添加注释（{type}）：{prompt}" } },
  ],
  examples: [
    { prompt: "What does this passage mean?", arguments: { prompt: "Explain this passage" } },
    { prompt: "Define this term in a footnote", arguments: { prompt: "Define this term", type: "footnote" } },
  ],
});

/** Add a comment or a footnote about the selected text, or else the word at the cursor. */
export function run(input: Input): Written {
  const text = askText(`Answer in plain text.\n${input.prompt}:\n${read(selection())}`);
  if (input.type === "footnote") footnote(selection(), text);
  else comment(selection(), text);
  return { text };
}
