import { action, Empty } from "toolcell/guest/sdk";
import { drawImage } from "toolcell/guest/sdk/services/model";
import { Block, currentSlide, insert } from "toolcell/guest/sdk/services/slides";

class Input {
  /** What the picture should show, and in which style. @minLength 1 */
  description!: string;
}

action({
  effects: ["external_write"],
  preview: [
    {
      text: "Add a picture of {description} to this slide",
      translations: { zh: "在这张幻灯片中添加图片：{description}" },
    },
  ],
  examples: [
    { prompt: "Add a picture of a rocket", arguments: { description: "A rocket lifting off, as a flat icon" } },
  ],
});

/** Have the image model draw a picture, and put it in the middle of the current slide. */
export function run(input: Input): Empty {
  insert(currentSlide(), Block.image(drawImage(input.description)));
  return {};
}
