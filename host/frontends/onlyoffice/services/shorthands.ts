// Services that do one thing to the selection, with `{ text }` in or out. Each is a use of a general service.
import { z } from "zod";
import type { JsonObject } from "../../../core/common/json.ts";
import type { Cell, Slide } from "../document.ts";
import { type EditorService, nothingSelected, service } from "./service.ts";
import { SHEET_SERVICES } from "./sheet.ts";
import { SLIDE_SERVICES } from "./slides.ts";
import { TEXT_SERVICES } from "./text.ts";

const target = { at: "selection" };
const activeCell = { ...target, activeCell: true };

function reader<Read>(general: EditorService, params: JsonObject, textIn: (read: Read) => string): EditorService {
  const reading = service(general.editors, "reads", z.object({}), async (draft, _, model) => ({
    text: textIn((await general.run(draft, params, model)) as Read),
  }));
  return { ...reading, general };
}

function writer(general: EditorService, params: JsonObject): EditorService {
  const writing = service(general.editors, "writes", z.object({ text: z.string() }), async (draft, { text }, model) => {
    await general.run(draft, { ...params, text }, model);
  });
  return { ...writing, general };
}

export const SHORTHANDS = {
  "editor.read_selection": reader(TEXT_SERVICES["text.read"], { target, tags: false }, (read: Cell) => read.text),
  "editor.add_comment": writer(TEXT_SERVICES["text.annotate"], { target, kind: "comment" }),
  "editor.add_footnote": writer(TEXT_SERVICES["text.annotate"], { target, kind: "footnote" }),
  "editor.replace_selection": writer(TEXT_SERVICES["text.write"], { target, tags: false, track: false }),
  "editor.read_formula": reader(
    SHEET_SERVICES["sheet.read"],
    { target: activeCell },
    ({ rows }: { rows: Cell[][] }) =>
      rows[0]?.[0]?.formula ??
      nothingSelected("The active cell has no formula. Ask the user to select a cell that has one."),
  ),
  "editor.add_cell_comment": writer(SHEET_SERVICES["sheet.annotate"], { target: activeCell }),
  "editor.read_slide": reader(
    SLIDE_SERVICES["slides.read"],
    { target },
    ({ slides }: { slides: Slide[] }) =>
      slides[0]?.text || nothingSelected("The current slide has no text. Ask the user to go to a slide that has some."),
  ),
  "editor.add_notes": writer(SLIDE_SERVICES["slides.annotate"], { target }),
};
