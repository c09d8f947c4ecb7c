// The services of a text document.
import { z } from "zod";
import type { Slice } from "../document.ts";
import { blocks, type TextTarget, textTarget as target, text, textBlock, textFormat } from "../schemas.ts";
import { checkLength, type Draft } from "./draft.ts";
import { planRewrite } from "./rewrite/edits.ts";
import { Passage } from "./rewrite/passage.ts";
import { invalidCall, nothingSelected, service } from "./service.ts";
import { slicesOf } from "./text-targets.ts";

const WORD = ["word"] as const;

function placeOf(draft: Draft<"word">, target: TextTarget): readonly Slice[] {
  const slices = slicesOf(draft.snapshot, draft.allow(target));
  return slices.length > 0 ? slices : nothingSelected("The cursor is not in text. Ask the user to click in some.");
}

function passageOf(draft: Draft<"word">, target: TextTarget): Passage {
  const passage = new Passage(placeOf(draft, target));
  if (passage.lines.length > 0) return passage;
  if (target.at === "document") nothingSelected("The document has no text.");
  nothingSelected("No text is selected, and the cursor is not in any. Ask the user to select some text.");
}

export const TEXT_SERVICES = {
  "text.read": service(WORD, "reads", z.strictObject({ target, tags: z.boolean() }), (draft, { target, tags }) => {
    const passage = passageOf(draft, target);
    const text = tags ? passage.marked : passage.plain;
    checkLength(text);
    return { text };
  }),

  "text.write": service(
    WORD,
    "writes",
    z.strictObject({ target, text, tags: z.boolean(), track: z.boolean() }),
    (draft, { target, text, tags, track }) => {
      const passage = passageOf(draft, target);
      const earlier = draft.changes.flatMap((change) => (change.kind === "rewrite" ? change.slices : []));
      const rewritten = new Set(earlier.map(({ paragraph }) => paragraph.id));
      if (passage.slices.some(({ paragraph }) => rewritten.has(paragraph.id))) {
        invalidCall("A call can write to a paragraph once.");
      }
      const { paragraphs, text: written } = planRewrite(passage, text, tags);
      draft.add({ kind: "rewrite", slices: passage.slices, paragraphs, track });
      return { text: written };
    },
  ),

  "text.annotate": service(
    WORD,
    "writes",
    z.strictObject({ target, kind: z.enum(["comment", "footnote"]), text }),
    (draft, { target, kind, text }) =>
      draft.addText(JSON.stringify([kind, target]), { kind, slices: passageOf(draft, target).slices, text }),
  ),

  "text.insert": service(
    WORD,
    "writes",
    z.strictObject({ target, where: z.enum(["before", "after"]), blocks: blocks(textBlock) }),
    (draft, { target, where, blocks }) => {
      const slices = placeOf(draft, target);
      const edge = where === "before" ? slices.slice(0, 1) : slices.slice(-1);
      draft.add({ kind: "insert", slices: edge, where, blocks: draft.withImages(blocks) });
    },
  ),

  "text.format": service(WORD, "writes", z.strictObject({ target, format: textFormat }), (draft, { target, format }) =>
    draft.add({ kind: "format", slices: placeOf(draft, target), format }),
  ),
};
