import { action } from "toolcell/guest/sdk";
import { selectionOrParagraph } from "toolcell/guest/sdk/services/text";
import { rewrite } from "../rewrite";
import { Written } from "../written";

class Input {
  /** The language to translate into. @minLength 1 */
  language!: string;
}

action({
  effects: ["external_write"],
  preview: [{ text: "Translate this text into {language}", translations: { zh: "将这段文本翻译为 {language}" } }],
  examples: [{ prompt: "Put this into German", arguments: { language: "German" } }],
});

/** Translate the selected text, or else the paragraph at the cursor, and keep its links and formatting. */
export function run(input: Input): Written {
  return rewrite(selectionOrParagraph(), `Translate into ${input.language}`);
}
