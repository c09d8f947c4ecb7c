import { action, Empty } from "toolcell/guest/sdk";
import { selectionOrParagraph } from "toolcell/guest/sdk/services/text";
import { rewrite } from "../rewrite";
import { Written } from "../written";

action({
  effects: ["external_write"],
  preview: [
    { text: "Correct the spelling and grammar, as tracked changes", translations: { zh: "以修订方式更正拼写和语法" } },
  ],
  examples: [{ prompt: "Fix my typos", arguments: {} }],
});

/** Correct spelling and grammar in the selected text, or else the paragraph at the cursor, as tracked changes. */
export function run(_input: Empty): Written {
  return rewrite(
    selectionOrParagraph(),
    "Correct the spelling, grammar and punctuation, and change nothing else",
    true,
  );
}
