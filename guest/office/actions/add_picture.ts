import { action, Empty } from "toolcell/guest/sdk";
import { drawImage } from "toolcell/guest/sdk/services/model";
import { Block, insertAfter, selection } from "toolcell/guest/sdk/services/text";

class Input {
  /** What the picture should show, and in which style. @minLength 1 */
  description!: string;
}

action({
  effects: ["external_write"],
  preview: [
    {
      text: "Add a picture of {description} after this paragraph",
      translations: { zh: "在本段之后添加图片：{description}" },
    },
  ],
  examples: [
    { prompt: "Add a picture of a lighthouse", arguments: { description: "A lighthouse at dusk, in watercolour" } },
  ],
});

/** Have the image model draw a picture, and put it after the paragraph at the cursor. */
export function run(input: Input): Empty {
  insertAfter(selection(), [Block.image(drawImage(input.description))]);
  return {};
}
