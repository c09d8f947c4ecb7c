import { action } from "toolcell/guest/sdk";
import { addNotes, readSlide } from "toolcell/guest/sdk/services/editor";
import { askText } from "toolcell/guest/sdk/services/model";
import { Written } from "../written";

class Input {
  /** What the notes should be like. @minLength 1 */
  prompt: string = "Write what a speaker would say about this slide";
}

action({
  effects: ["external_write"],
  preview: [{ text: "Add speaker notes to this slide", translations: { zh: "为这张幻灯片添加演讲者备注" } }],
  examples: [
    { prompt: "Write my notes for this slide", arguments: {} },
    { prompt: "Give me three talking points", arguments: { prompt: "Write three talking points for this slide" } },
  ],
});

/** Write speaker notes for the current slide, after any that it has. */
export function run(input: Input): Written {
  const text = askText(`Answer with the notes alone, as plain text.\n${input.prompt}:\n${readSlide()}`);
  addNotes(text);
  return { text };
}
