import { action } from "toolcell/guest/sdk";
import { selection } from "toolcell/guest/sdk/services/text";
import { rewrite } from "../rewrite";
import { Written } from "../written";

class Input {
  /** How to change the text, such as "Make it shorter" or "Translate it into French". @minLength 1 */
  prompt!: string;
}

action({
  effects: ["external_write"],
  preview: [{ text: "Rewrite this text: {prompt}", translations: { zh: "改写这段文本：{prompt}" } }],
  examples: [{ prompt: "This sounds too stiff", arguments: { prompt: "Make it less formal" } }],
});

/** Rewrite the selected text, or else the word at the cursor, and keep its formatting. */
export function run(input: Input): Written {
  return rewrite(selection(), input.prompt);
}
