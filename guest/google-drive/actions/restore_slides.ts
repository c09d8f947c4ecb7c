import { action, Empty, Json, route } from "toolcell/guest/sdk";
import { Batch } from "../editors/members";
import { Passage } from "../editors/passage";
import {
  AT_REVISION_READ,
  addElements,
  PageElement,
  PRESENTATION_URL,
  readPresentation,
  SlideSegment,
  slidePassages,
  writePresentation,
} from "../editors/presentation";
import { changedSince } from "../editors/replies";
import { Change, restoreStyles, restoreText } from "../editors/restore";
import { FileId } from "../file";

class Input {
  /** @id file */
  file_id!: string;
  changes!: Change[];
}

const update = route<Empty>(`POST ${PRESENTATION_URL}:batchUpdate`, {
  json: {
    requests: {
      $listOf: [
        { insertText: { objectId: "*", cellLocation: "*", insertionIndex: "*", text: "*" } },
        { deleteText: { objectId: "*", cellLocation: "*", textRange: "*" } },
        { updateTextStyle: { objectId: "*", cellLocation: "*", textRange: "*", style: "*", fields: "*" } },
      ],
    },
    writeControl: AT_REVISION_READ,
  },
});

action({
  visibility: "host_internal",
  preview: [
    {
      text: "Take back an edit of {file_id}",
      many: "Take back {count} edits of presentations",
      diff: { before: "changes.after.**.textRun.content", after: "changes.before.**.textRun.content" },
    },
  ],
  exclusive: "file_id",
  examples: [{ prompt: "Take back the edit", arguments: { file_id: "1AbC", changes: [] } }],
});

/** Put the text of shapes back as it was. It undoes edit_slides and set_speaker_notes. */
export function run(input: Input): FileId {
  const read = readPresentation();
  const present = slidePassages(read);
  const before: Passage[] = [];
  const after: Passage[] = [];
  for (let index = 0; index < input.changes.length; index++) {
    addElements(before, elementsOf(input.changes[index].before), "", "");
    addElements(after, elementsOf(input.changes[index].after), "", "");
  }
  const batch = new Batch();
  // A shape of notes may exist only while it has text, so either side may lack it.
  const changed = after.concat(before);
  for (let index = 0; index < changed.length; index++) {
    const old = counterpart(before, changed[index]);
    const left = counterpart(after, changed[index]);
    if (old.equals(left) || (index >= after.length && after.includes(left))) continue;
    const now = counterpart(present, changed[index]);
    if (!now.equals(left)) throw changedSince();
    restoreStyles(batch, now, old, restoreText(batch, now, old));
  }
  if (!batch.isEmpty) writePresentation(update.request(), read, batch);
  return { file_id: input.file_id };
}

function elementsOf(elements: Json[]): PageElement[] {
  return elements.map<PageElement>((element: Json): PageElement => element.as<PageElement>());
}

/** The passage of the same shape or cell, or else an empty one. */
function counterpart(passages: Passage[], passage: Passage): Passage {
  const wanted = passage.segment as SlideSegment;
  for (let index = 0; index < passages.length; index++) {
    const segment = passages[index].segment as SlideSegment;
    if (segment.objectId === wanted.objectId && segment.place().toString() === wanted.place().toString())
      return passages[index];
  }
  return new Passage(wanted);
}
