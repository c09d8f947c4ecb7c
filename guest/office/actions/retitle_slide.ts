import { action } from "toolcell/guest/sdk";
import { readSlide } from "toolcell/guest/sdk/services/editor";
import { askJson } from "toolcell/guest/sdk/services/model";
import { currentSlide, write } from "toolcell/guest/sdk/services/slides";

class Input {
  /** What the title should be like. @minLength 1 */
  prompt: string = "State its main point in a few words";
}

class Title {
  /** @minLength 1 @maxLength 200 */
  title!: string;
}

action({
  effects: ["external_write"],
  preview: [{ text: "Replace this slide's title", translations: { zh: "替换这张幻灯片的标题" } }],
  examples: [{ prompt: "This title says nothing", arguments: {} }],
});

/** Give the current slide a better title, from its text. */
export function run(input: Input): Title {
  const form = 'Answer with JSON alone, in the language of the slide: {"title": "…"}.';
  const answer = askJson<Title>(`${form}\nWrite a title for this slide. ${input.prompt}:\n${readSlide()}`);
  write(currentSlide(), "title", answer.title);
  return answer;
}
