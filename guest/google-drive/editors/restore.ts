// Turns a passage back into what it was, touching only what differs.
import { Json } from "toolcell/guest/sdk";
import { gapsBetween } from "./align";
import { Batch } from "./members";
import { mendStyles, OBJECT, Passage, Run } from "./passage";
import { failed } from "./replies";

/** A stretch of a list that a call changed, as the host recorded it. */
export class Change {
  at!: i32;
  /** How long the whole list was after the call. */
  total!: i32;
  /** Whether the list held the stretch only once. */
  unique!: bool;
  before!: Json[];
  after!: Json[];
}

/** Gives the style that each character of `old` is known to have once the requests have run. */
export function restoreText(batch: Batch, now: Passage, old: Passage): (Run | null)[] {
  const gaps = gapsBetween(now.text, old.text);
  const runs = now.runByCharacter();
  const present: (Run | null)[] = [];
  let done = 0;
  for (let index = 0; index < gaps.length; index++) {
    for (; done < gaps[index].from; done++) present.push(runs[done]);
    while (present.length < gaps[index].end) present.push(null);
    done = gaps[index].to;
  }
  for (; done < now.text.length; done++) present.push(runs[done]);

  // From the end, so that no request shifts the indexes of a later one.
  for (let index = gaps.length - 1; index >= 0; index--) {
    const gap = gaps[index];
    const text = old.text.substring(gap.start, gap.end);
    if ((text + now.text.substring(gap.from, gap.to)).includes(OBJECT)) {
      throw failed("not_undoable", "An image or the like is part of the change. Use the file's version history.");
    }
    // Text goes in first, so that no paragraph or shape is ever empty in between.
    if (text !== "") now.segment.insert(batch, now.start + gap.to, text);
    if (gap.to > gap.from) now.segment.remove(batch, now.start + gap.from, now.start + gap.to);
  }
  return present;
}

export function restoreStyles(batch: Batch, now: Passage, old: Passage, present: (Run | null)[]): void {
  mendStyles(batch, now.segment, now.start, old.runByCharacter(), present);
}
