import { action } from "toolcell/guest/sdk";
import { askJson } from "toolcell/guest/sdk/services/model";
import { addSlides, currentSlide, NewSlide } from "toolcell/guest/sdk/services/slides";

class Input {
  /** An outline, or just a topic. @minLength 1 */
  outline!: string;
}

class Outline {
  title!: string;
  bullets: string[] = [];
  notes: string = "";
}

class Deck {
  /** @minItems 1 @maxItems 200 */
  slides!: Outline[];
}

action({
  effects: ["external_write"],
  preview: [
    {
      text: "Add slides after this one, about {outline}",
      translations: { zh: "在这张幻灯片之后添加幻灯片：{outline}" },
    },
  ],
  examples: [{ prompt: "Make three slides on our move", arguments: { outline: "The move: why, when, what to pack" } }],
});

/** Add slides with titles, bullets and speaker notes after the current one, from an outline or a topic. */
export function run(input: Input): Deck {
  const form = 'Answer with JSON alone: {"slides": [{"title": "…", "bullets": ["…"], "notes": "…"}]}.';
  const deck = askJson<Deck>(`${form}\nWrite slides of at most six short bullets each, for:\n${input.outline}`);
  const slides = deck.slides.map<NewSlide>(
    (it: Outline): NewSlide => NewSlide.of(it.title, it.bullets.join("\n"), it.notes),
  );
  addSlides(currentSlide(), slides);
  return deck;
}
