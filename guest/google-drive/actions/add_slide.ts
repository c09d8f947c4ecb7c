import { action, Empty, route } from "toolcell/guest/sdk";
import { IS_PRESENTATION } from "../editors/declarations";
import { checkCharacters } from "../editors/find";
import { Batch, members } from "../editors/members";
import {
  AT_REVISION_READ,
  indexOfSlide,
  PRESENTATION_URL,
  readPresentation,
  SlideId,
  slidesOf,
  writePresentation,
} from "../editors/presentation";
import { CAN_EDIT, NO_SHORTCUT } from "../requires";

class Input {
  /** @id file */
  file_id!: string;
  /** @minLength 1 */
  title!: string;
  /** Plain text. */
  body: string | null = null;
  /** A slide's id. Default: the last. */
  after: string | null = null;
}

const update = route<Empty>(`POST ${PRESENTATION_URL}:batchUpdate`, {
  json: {
    requests: [
      { createSlide: { objectId: "*", insertionIndex: "*", slideLayoutReference: "*", placeholderIdMappings: "*" } },
      { $listOf: [{ insertText: { objectId: "*", text: { $oneOf: ["{title}", "{body}"] } } }] },
    ],
    writeControl: AT_REVISION_READ,
  },
});

action({
  preview: [{ text: "Add the slide {title} to {file_id}", many: "Add {count} slides" }],
  requires: [NO_SHORTCUT, IS_PRESENTATION, CAN_EDIT],
  undo: [
    {
      action: "delete_slide",
      arguments: { file_id: "{file_id}", slide_id: "{reply.replies.createSlide.objectId}" },
      unchanged: ["file_id.slide.pageElements.objectId", "file_id.slide.**.textRun[content!=\n].content"],
      done: { "file_id.slide": null },
    },
  ],

  omitBlank: ["body", "after"],
  exclusive: "file_id",
  examples: [
    { prompt: "Add a slide on risks", arguments: { file_id: "1AbC", title: "Risks", body: "The review may slip" } },
  ],
});

/** Add a slide to Google Slides. */
export function run(input: Input): SlideId {
  const body = input.body;
  const after = input.after;
  checkCharacters(input.title + (body ? body : ""));
  const read = readPresentation();
  const id = newId(read.revisionId);
  const mappings = [mapping(id, "TITLE")];
  if (body) mappings.push(mapping(id, "BODY"));
  const slide = members()
    .text("objectId", id)
    .number("insertionIndex", after ? indexOfSlide(read, after) + 1 : slidesOf(read).length)
    .object("slideLayoutReference", members().text("predefinedLayout", body ? "TITLE_AND_BODY" : "TITLE_ONLY"))
    .raw("placeholderIdMappings", `[${mappings.join(",")}]`);
  const batch = new Batch();
  batch.add("createSlide", slide);
  batch.add("insertText", members().text("objectId", `${id}_TITLE`).text("text", input.title));
  if (body) batch.add("insertText", members().text("objectId", `${id}_BODY`).text("text", body));
  writePresentation(update.request(), read, batch);
  return { slide_id: id };
}

function mapping(slide: string, type: string): string {
  return members()
    .object("layoutPlaceholder", members().text("type", type))
    .text("objectId", `${slide}_${type}`)
    .toString();
}

/** Only one write can follow a revision, so a hash of it makes an id that no other slide has. */
function newId(revision: string | null): string {
  let hash: u64 = 0x811c9dc5;
  for (let index = 0; revision && index < revision.length; index++)
    hash = (hash ^ revision.charCodeAt(index)) * 0x100000001b3;
  let id = "s";
  for (; id.length < 11; hash >>= 4) id += "0123456789abcdef".charAt(<i32>(hash & 15));
  return id;
}
