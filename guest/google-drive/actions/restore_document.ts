import { action, Empty, Json, route } from "toolcell/guest/sdk";
import { PARAGRAPH_FIELDS } from "../editors/blocks";
import {
  AT_REVISION_READ,
  DOCUMENT_URL,
  Paragraph,
  passageOf,
  passagesOf,
  readDocument,
  writeDocument,
} from "../editors/document";
import { Batch } from "../editors/members";
import { Passage, Segment, spelling } from "../editors/passage";
import { changedSince } from "../editors/replies";
import { Change, restoreStyles, restoreText } from "../editors/restore";
import { FileId } from "../file";

class Input {
  /** @id file */
  file_id!: string;
  changes!: Change[];
}

const update = route<Empty>(`POST ${DOCUMENT_URL}:batchUpdate`, {
  json: {
    requests: {
      $listOf: [
        { insertText: { location: "*", text: "*" } },
        { deleteContentRange: { range: "*" } },
        { updateTextStyle: { range: "*", textStyle: "*", fields: "*" } },
        { updateParagraphStyle: { range: "*", paragraphStyle: "*", fields: "*" } },
        { deleteParagraphBullets: { range: "*" } },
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
      many: "Take back {count} edits of Docs",
      diff: { before: "changes.after.**.textRun.content", after: "changes.before.**.textRun.content" },
    },
  ],
  exclusive: "file_id",
  examples: [{ prompt: "Take back the edit", arguments: { file_id: "1AbC", changes: [] } }],
});

/** Put paragraphs back as they were. It undoes the edits of a Doc. */
export function run(input: Input): FileId {
  const read = readDocument();
  const passages = passagesOf(read, null);
  const batch = new Batch();
  let limit = passages.length;
  for (let index = input.changes.length - 1; index >= 0; index--) {
    const change = input.changes[index];
    if (passages.length === 0) throw changedSince();
    const left = passagesIn(change.after, passages[0].segment);
    const at = locate(passages, left, change);
    if (at + left.length > limit) throw changedSince();
    limit = at;
    restore(batch, passages, at, left.length, passagesIn(change.before, passages[0].segment));
  }
  if (!batch.isEmpty) writeDocument(update.request(), read, batch);
  return { file_id: input.file_id };
}

function passagesIn(paragraphs: Json[], segment: Segment): Passage[] {
  const passages: Passage[] = [];
  for (let index = 0; index < paragraphs.length; index++)
    passages.push(passageOf(paragraphs[index].as<Paragraph>(), segment));
  return passages;
}

/** Where the paragraphs that the edit left are now. If others have come or gone, they must have no double. */
function locate(passages: Passage[], left: Passage[], change: Change): i32 {
  if (passages.length === change.total && standAt(passages, left, change.at)) return change.at;
  let found = -1;
  for (let at = 0; change.unique && at < passages.length; at++) {
    if (!standAt(passages, left, at)) continue;
    if (found >= 0) throw changedSince();
    found = at;
  }
  if (found < 0) throw changedSince();
  return found;
}

function standAt(passages: Passage[], left: Passage[], at: i32): bool {
  if (left.length === 0 || at < 0 || at + left.length > passages.length) return false;
  for (let index = 0; index < left.length; index++) {
    const now = passages[at + index];
    if (!now.equals(left[index]) || !haveOneStyle(now, left[index])) return false;
    if (index > 0 && !follows(now, passages[at + index - 1])) return false;
  }
  return true;
}

function follows(passage: Passage, before: Passage): bool {
  return passage.segment === before.segment && passage.start === before.end + 1;
}

function haveOneStyle(one: Passage, other: Passage): bool {
  return one.hasBullet === other.hasBullet && spelling(styleOf(one)) === spelling(styleOf(other));
}

function styleOf(passage: Passage): string {
  const style = passage.paragraphStyle;
  return style ? style.toString() : "{}";
}

function restore(batch: Batch, passages: Passage[], at: i32, count: i32, old: Passage[]): void {
  const last = passages[at + count - 1];
  if (old.length === 0 && at + count < passages.length && follows(passages[at + count], last)) {
    last.segment.remove(batch, passages[at].start, last.end + 1);
  } else if (old.length === 0) {
    // The last newline of a body or a cell must stay, so the paragraph before takes it over.
    if (at === 0 || !follows(passages[at], passages[at - 1])) throw changedSince();
    restore(batch, passages, at - 1, count + 1, [passages[at - 1]]);
  } else if (old.length === 1) {
    restoreParagraph(batch, joined(passages.slice(at, at + count)), old[0], count > 1);
  } else {
    throw changedSince();
  }
}

function restoreParagraph(batch: Batch, now: Passage, old: Passage, wasSplit: bool): void {
  const present = restoreText(batch, now, old);
  if (wasSplit || !haveOneStyle(now, old)) {
    if (now.hasBullet && !old.hasBullet)
      batch.add("deleteParagraphBullets", now.segment.range(now.start, now.start + 1));
    const request = now.segment.range(now.start, now.start + 1).raw("paragraphStyle", styleOf(old));
    batch.add("updateParagraphStyle", request.text("fields", PARAGRAPH_FIELDS));
    // A named style clears bold and italic.
    present.fill(null);
  }
  restoreStyles(batch, now, old, present);
}

function joined(passages: Passage[]): Passage {
  const whole = new Passage(passages[0].segment);
  whole.start = passages[0].start;
  whole.paragraphStyle = passages[0].paragraphStyle;
  whole.hasBullet = passages.some((passage: Passage): bool => passage.hasBullet);
  whole.text = passages.map<string>((passage: Passage): string => passage.text).join("\n");
  for (let index = 0; index < passages.length; index++) whole.runs = whole.runs.concat(passages[index].runs);
  return whole;
}
