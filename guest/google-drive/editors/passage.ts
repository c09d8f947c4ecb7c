// Styled text with its place in a file: a paragraph of a Doc, or the text of a shape or cell on a slide.
import { Json } from "toolcell/guest/sdk";
import { Batch, Members } from "./members";

/** Stands for each index of an image, a chip or the like. */
export const OBJECT: string = "\ufffc";

export class Run {
  constructor(
    readonly length: i32,
    readonly style: Json | null,
    readonly isSuggested: bool,
  ) {}

  get isLink(): bool {
    const style = this.style;
    return style !== null && style.get("link") !== null;
  }

  get styleText(): string {
    const style = this.style;
    return style ? style.toString() : "{}";
  }

  looksLike(other: Run): bool {
    return this === other || spelling(this.styleText) === spelling(other.styleText);
  }
}

/** Text whose indexes count from one start, and the requests that change it. */
export abstract class Segment {
  /** A Doc's tab, or a page of a presentation. */
  container: string = "";
  /** For a message: where it is. */
  label: string = "";

  abstract insert(batch: Batch, index: i32, text: string): void;
  abstract remove(batch: Batch, start: i32, end: i32): void;
  abstract restyle(batch: Batch, start: i32, end: i32, style: string): void;
  abstract range(start: i32, end: i32): Members;
}

export class Passage {
  /** Without its last newline. */
  text: string = "";
  runs: Run[] = [];
  start: i32 = 0;
  paragraphStyle: Json | null = null;
  hasBullet: bool = false;

  constructor(readonly segment: Segment) {}

  /** The index of its last newline. */
  get end(): i32 {
    return this.start + this.text.length;
  }

  add(text: string, style: Json | null, isSuggested: bool): void {
    this.text += text;
    this.runs.push(new Run(text.length, style, isSuggested));
  }

  close(): Passage {
    if (this.text.endsWith("\n")) this.text = this.text.substring(0, this.text.length - 1);
    return this;
  }

  /** The run of each character, and of the last newline. */
  runByCharacter(): Run[] {
    const found: Run[] = [];
    for (let index = 0; index < this.runs.length; index++) {
      for (let left = this.runs[index].length; left > 0; left--) found.push(this.runs[index]);
    }
    if (found.length === 0) found.push(new Run(1, null, false));
    return found;
  }

  equals(other: Passage): bool {
    if (this.text !== other.text) return false;
    const own = this.runByCharacter();
    const theirs = other.runByCharacter();
    for (let index = 0; index < this.text.length; index++) {
      const isNewPair = index === 0 || own[index] !== own[index - 1] || theirs[index] !== theirs[index - 1];
      if (isNewPair && (!own[index].looksLike(theirs[index]) || own[index].isSuggested !== theirs[index].isSuggested)) {
        return false;
      }
    }
    return true;
  }
}

/** Adds the requests that give each character from `start` the style in `wanted`. Null in `present` is any style. */
export function mendStyles(batch: Batch, segment: Segment, start: i32, wanted: Run[], present: (Run | null)[]): void {
  for (let from = 0, to = 0; from < present.length; from = to) {
    const has = present[from];
    while (to < present.length && wanted[to] === wanted[from] && present[to] === has) to++;
    if (has && has.looksLike(wanted[from])) continue;
    segment.restyle(batch, start + from, start + to, wanted[from].styleText);
  }
}

/** JSON that has passed through the host differs from Google's in spaces and escapes alone. */
export function spelling(json: string): string {
  const codes: i32[] = [];
  for (let index = 0; index < json.length; index++) {
    let code = json.charCodeAt(index);
    if (code === 0x5c && json.charCodeAt(index + 1) === 0x75) {
      code = I32.parseInt(json.substring(index + 2, index + 6), 16);
      index += 5;
    }
    if (code > 0x20) codes.push(code);
  }
  return String.fromCharCodes(codes);
}
