import { action, Empty, route } from "toolcell/guest/sdk";
import { HAS_SLIDE, IS_PRESENTATION } from "../editors/declarations";
import { Batch, members } from "../editors/members";
import {
  AT_REVISION_READ,
  indexOfSlide,
  PRESENTATION_URL,
  readPresentation,
  SlideId,
  writePresentation,
} from "../editors/presentation";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** From read_slides. @id slide */
  slide_id!: string;
}

const update = route<Empty>(`POST ${PRESENTATION_URL}:batchUpdate`, {
  json: { requests: { $listOf: [{ deleteObject: { objectId: "{slide_id}" } }] }, writeControl: AT_REVISION_READ },
});

action({
  sensitive: true,
  preview: [
    {
      text: "Delete the slide {file_id.slideTitle} from {file_id}",
      many: "Delete {count} slides",
      diff: { before: "file_id.slideText", after: "''" },
    },
  ],
  requires: [NO_SHORTCUT, IS_PRESENTATION, CAN_EDIT, HAS_SLIDE],

  exclusive: "file_id",
  examples: [{ prompt: "Drop the pricing slide", arguments: { file_id: "1AbC", slide_id: "g12" } }],
});

/** Delete a slide. This cannot be undone. */
export function run(input: Input): SlideId {
  const read = readPresentation();
  // The same request would delete a shape or a layout.
  indexOfSlide(read, input.slide_id);
  const batch = new Batch();
  batch.add("deleteObject", members().text("objectId", input.slide_id));
  writePresentation(update.request(), read, batch);
  return { slide_id: input.slide_id };
}
