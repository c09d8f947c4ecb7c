import { action, Empty } from "toolcell/guest/sdk";
import { currentSlide, setBackground } from "toolcell/guest/sdk/services/slides";

class Input {
  /** Such as "#DDEBF7". @pattern ^#[0-9A-Fa-f]{6}$ */
  color!: string;
  /** A second colour, for a gradient from top to bottom. @pattern ^#[0-9A-Fa-f]{6}$ */
  fade_to: string | null = null;
}

action({
  effects: ["external_write"],
  preview: [{ text: "Colour this slide's background {color}", translations: { zh: "将这张幻灯片的背景设为 {color}" } }],
  examples: [{ prompt: "Make this slide light blue", arguments: { color: "#DDEBF7" } }],
});

/** Colour the current slide's background. */
export function run(input: Input): Empty {
  setBackground(currentSlide(), input.color, input.fade_to);
  return {};
}
