import { action, Empty, route } from "toolcell/guest/sdk";
import { HAS_SLIDE, IS_PRESENTATION, RESTORE_SLIDES } from "../editors/declarations";
import { checkCharacters } from "../editors/find";
import { Batch, members } from "../editors/members";
import {
  indexOfSlide,
  PRESENTATION_URL,
  readPresentation,
  Slide,
  SlideId,
  textIn,
  writePresentation,
} from "../editors/presentation";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** From read_slides. @id slide */
  slide_id!: string;
  notes!: string;
}

const NOTES = "{page.slideProperties.notesPage.notesProperties.speakerNotesObjectId}";

const page = route<Slide>(`GET ${PRESENTATION_URL}/pages/{slide_id}`);
const update = route<Empty>(`POST ${PRESENTATION_URL}:batchUpdate`, {
  json: {
    requests: {
      $listOf: [
        { deleteText: { objectId: NOTES, textRange: { type: "ALL" } } },
        { insertText: { objectId: NOTES, text: "{notes}" } },
      ],
    },
    writeControl: { requiredRevisionId: "{page.revisionId}" },
  },
});

action({
  preview: [
    {
      text: "Set the notes of the slide {file_id.slideTitle} in {file_id}",
      many: "Set the notes of {count} slides",
      diff: { before: "file_id.notes", after: "notes" },
    },
  ],
  requires: [NO_SHORTCUT, IS_PRESENTATION, CAN_EDIT, HAS_SLIDE],
  // The API cannot make a list again as it was.
  undo: [{ when: "file_id.slide.slideProperties.**.bullet" }, RESTORE_SLIDES],

  exclusive: "file_id",
  examples: [{ prompt: "Add notes", arguments: { file_id: "1AbC", slide_id: "g12", notes: "Pause for questions." } }],
});

/** Replace a slide's speaker notes. */
export function run(input: Input): SlideId {
  checkCharacters(input.notes);
  const response = page.fetch();
  // The whole file tells whether it is the slide that is missing.
  if (response.status === 400 || response.status === 404) indexOfSlide(readPresentation(), input.slide_id);
  const slide = response.check().json<Slide>();
  const notes = slide.slideProperties.notesPage;
  const id = notes.notesProperties.speakerNotesObjectId;
  const batch = new Batch();
  // Google refuses to delete from a shape with no text.
  if (textIn(notes.pageElements) !== "") {
    batch.add("deleteText", members().text("objectId", id).object("textRange", members().text("type", "ALL")));
  }
  if (input.notes !== "") batch.add("insertText", members().text("objectId", id).text("text", input.notes));
  if (!batch.isEmpty) writePresentation(update.request(), slide, batch);
  return { slide_id: input.slide_id };
}
