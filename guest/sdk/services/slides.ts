// The presentation that is open in ONLYOFFICE. A call reads it, and numbers its slides, as it was at the call's start.
// The call's changes are made when it has succeeded, as one undo step.
import { Empty, Json, service } from "../index";
import { Block, Data, documentScope, membersOf, Params, put, useScope } from "./office-data";

export { Block, Series } from "./office-data";

export class Slide {
  number!: i32;
  title!: string;
  body!: string;
  /** Of all its shapes and tables. */
  text!: string;
  notes!: string;
}

class Slides {
  slides!: Slide[];
}

const reading = service<Map<string, Json>, Slides>("slides.read");
const writing = service<Map<string, Json>, Empty>("slides.write");
const annotating = service<Map<string, Json>, Empty>("slides.annotate");
const inserting = service<Map<string, Json>, Empty>("slides.insert");
const formatting = service<Map<string, Json>, Empty>("slides.format");
const arranging = service<Map<string, Json>, Empty>("slides.arrange");

/** One slide, or all. */
export class Target extends Data {
  with<T>(name: string, value: T): Target {
    return put<Target, T>(this, name, value);
  }

  /** Counts from 1. */
  slide(number: i32): Target {
    return this.with("slide", number);
  }
}

export function currentSlide(): Target {
  return new Target().with("at", "selection");
}

export function allSlides(): Target {
  useScope(documentScope);
  return new Target().with("at", "document");
}

function about(target: Target): Params {
  return new Params().with("target", target.members);
}

export function read(target: Target): Slide[] {
  return reading.call(about(target).members).slides;
}

/** Replaces the text of a slide's "title" or "body", with a paragraph for each line. */
export function write(target: Target, placeholder: string, text: string): void {
  writing.call(about(target).with("placeholder", placeholder).with("text", text).members);
}

/** Writes after a slide's speaker notes. */
export function addNotes(target: Target, text: string): void {
  annotating.call(about(target).with("text", text).members);
}

export function insert(target: Target, block: Block): void {
  inserting.call(about(target).with("blocks", [block.members]).members);
}

/** A colour such as "#FFCC00", which may fade to another at the bottom. */
export function setBackground(target: Target, color: string, fadeTo: string | null = null): void {
  const format = new Params().with("fill", color);
  if (fadeTo) format.with<string>("fadeTo", fadeTo);
  formatting.call(about(target).with("format", format.members).members);
}

export class NewSlide extends Data {
  with<T>(name: string, value: T): NewSlide {
    return put<NewSlide, T>(this, name, value);
  }

  /** `body` has a line for each bullet. */
  static of(title: string, body: string = "", notes: string = "", blocks: Block[] = []): NewSlide {
    return new NewSlide()
      .with("title", title)
      .with("body", body)
      .with("notes", notes)
      .with("blocks", membersOf(blocks));
  }
}

function arrange(target: Target, arrangement: Params): void {
  arranging.call(about(target).with("arrangement", arrangement.members).members);
}

/** Adds slides after the target's last. */
export function addSlides(target: Target, slides: NewSlide[]): void {
  arrange(target, new Params().with("kind", "add").with("slides", membersOf(slides)));
}

export function duplicateSlide(target: Target): void {
  arrange(target, new Params().with("kind", "duplicate"));
}

export function deleteSlide(target: Target): void {
  arrange(target, new Params().with("kind", "delete"));
}
