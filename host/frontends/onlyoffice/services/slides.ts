// The services of a presentation.
import { z } from "zod";
import type { Slide } from "../document.ts";
import {
  blocks,
  placeholder,
  type SlideTarget,
  slideArrangement,
  slideBlock,
  slideFormat,
  slideTarget as target,
  text,
} from "../schemas.ts";
import { type Draft, outsideScope } from "./draft.ts";
import { invalidCall, notFound, nothingSelected, service } from "./service.ts";

const SLIDE = ["slide"] as const;

/** Slides keep the numbers that they had when the call started. */
function slidesOf(draft: Draft<"slide">, target: SlideTarget): readonly Slide[] {
  const { at, slide: number } = draft.allow(target);
  const { current, slides = [] } = draft.snapshot;
  const all = at === "document" ? slides : current ? [current] : [];
  if (number === undefined)
    return all.length > 0 ? all : nothingSelected("There is no slide. Ask the user to add one.");
  const slide = all.find((slide) => slide.number === number);
  if (slide) return [slide];
  if (at !== "document") outsideScope(`slide ${number} is not the current one`);
  notFound(`There is no slide ${number}: the presentation has ${slides.length}.`);
}

function slideOf(draft: Draft<"slide">, target: SlideTarget): Slide {
  const [slide, other] = slidesOf(draft, target);
  return other ? invalidCall("Name one slide.") : (slide as Slide);
}

export const SLIDE_SERVICES = {
  "slides.read": service(SLIDE, "reads", z.strictObject({ target }), (draft, { target }) => ({
    slides: slidesOf(draft, target).map(({ id: _id, ...slide }) => slide),
  })),

  "slides.write": service(
    SLIDE,
    "writes",
    z.strictObject({ target, placeholder, text }),
    (draft, { target, placeholder, text }) =>
      draft.add({ kind: "write", slide: slideOf(draft, target), placeholder, text }),
  ),

  "slides.annotate": service(SLIDE, "writes", z.strictObject({ target, text }), (draft, { target, text }) => {
    const slide = slideOf(draft, target);
    draft.addText(slide.id, { kind: "notes", slide, text });
  }),

  "slides.insert": service(SLIDE, "writes", z.strictObject({ target, blocks: blocks(slideBlock) }), (draft, params) =>
    draft.add({ kind: "insert", slide: slideOf(draft, params.target), blocks: draft.withImages(params.blocks) }),
  ),

  "slides.format": service(
    SLIDE,
    "writes",
    z.strictObject({ target, format: slideFormat }),
    (draft, { target, format }) => {
      for (const slide of slidesOf(draft, target)) draft.add({ kind: "format", slide, format });
    },
  ),

  "slides.arrange": service(
    SLIDE,
    "writes",
    z.strictObject({ target, arrangement: slideArrangement }),
    (draft, { target, arrangement }) => {
      if (arrangement.kind !== "add") return draft.add({ kind: arrangement.kind, slide: slideOf(draft, target) });
      const slides = arrangement.slides.map((slide) => ({ ...slide, blocks: draft.withImages(slide.blocks ?? []) }));
      draft.add({ kind: "add", slide: slidesOf(draft, target).at(-1) as Slide, slides });
    },
  ),
};
