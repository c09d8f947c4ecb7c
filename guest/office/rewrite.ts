import { ask } from "toolcell/guest/sdk/services/model";
import { readTagged, TAG_RULES, Target, write } from "toolcell/guest/sdk/services/text";
import { Written } from "./written";

/** Has the model rewrite the target as `task` says. */
export function rewrite(target: Target, task: string, track: bool = false): Written {
  const answer = ask(`${TAG_RULES}\n${task}:\n${readTagged(target)}`).whole();
  return { text: write(target, answer, track) };
}
