// The host services of an editor: one alias for each thing that an action can declare.

import type { Service, ServiceContext, Services } from "../../../core/call/service.ts";
import { CallError } from "../../../core/common/failure.ts";
import { type Json, type JsonObject, member } from "../../../core/common/json.ts";
import { requiredText } from "../../../services/params.ts";
import { EDITORS, type Editor } from "../document.ts";
import type { Page } from "../protocol.ts";
import { checkLength, type Draft } from "./draft.ts";
import { Model } from "./model.ts";
import { planRewrite } from "./text/edits.ts";
import { Passage } from "./text/passage.ts";
import { selectionOrWord } from "./text/places.ts";

interface EditorService {
  /** Follows "it can". */
  readonly words: string;
  readonly editors: readonly Editor[];
  readonly writes: boolean;
  run(draft: Draft, params: JsonObject, model: Model): Json | Promise<Json>;
}

function reader<E extends Editor>(editor: E, words: string, read: (draft: Draft<E>) => string): EditorService {
  return { words, editors: [editor], writes: false, run: (draft) => ({ text: read(draft as Draft<E>) }) };
}

function writer<E extends Editor>(
  editor: E,
  words: string,
  write: (draft: Draft<E>, text: string) => void,
): EditorService {
  const run: EditorService["run"] = (draft, params) => {
    write(draft as Draft<E>, requiredText(params, "text"));
    return {};
  };
  return { words, editors: [editor], writes: true, run };
}

function nothingSelected(message: string): never {
  throw new CallError("input", "nothing_selected", message);
}

function selected(draft: Draft<"word">): Passage {
  const passage = new Passage(selectionOrWord(draft.snapshot));
  if (passage.lines.length > 0) return passage;
  nothingSelected("No text is selected, and the cursor is not in a word. Ask the user to select some text.");
}

const SERVICES: Readonly<Record<string, EditorService>> = {
  "editor.read_selection": reader("word", "read the selection", (draft) => selected(draft).plain),
  "editor.read_formula": reader("cell", "read the cell's formula", (draft) => {
    const { area, rows } = draft.snapshot.activeCell;
    draft.changes.push({ kind: "expect", area, rows });
    return (
      rows?.[0]?.[0]?.formula ??
      nothingSelected("The active cell has no formula. Ask the user to select a cell that has one.")
    );
  }),
  "editor.read_slide": reader(
    "slide",
    "read the slide",
    ({ snapshot }) =>
      snapshot.current?.text ||
      nothingSelected("The current slide has no text. Ask the user to go to a slide that has some."),
  ),
  "model.ask": {
    words: "ask your model",
    editors: EDITORS,
    // It spends the user's money, and sends text to the model's provider.
    writes: true,
    run: (_, params, model) => ("prompt" in params ? model.start(requiredText(params, "prompt")) : model.next()),
  },
  "editor.add_comment": writer("word", "add a comment", (draft, text) =>
    draft.addText("comment", { kind: "comment", slices: selected(draft).slices, text }),
  ),
  "editor.add_footnote": writer("word", "add a footnote", (draft, text) =>
    draft.addText("footnote", { kind: "footnote", slices: selected(draft).slices, text }),
  ),
  "editor.replace_selection": writer("word", "replace the selection", (draft, text) => {
    if (draft.changes.some(({ kind }) => kind === "rewrite")) {
      throw new CallError("input", "invalid_service_call", "A call can replace the selection once.");
    }
    checkLength(text);
    const passage = selected(draft);
    draft.changes.push({
      kind: "rewrite",
      slices: passage.slices,
      paragraphs: planRewrite(passage, text, false).paragraphs,
    });
  }),
  "editor.add_cell_comment": writer("cell", "comment on the cell", (draft, text) =>
    draft.addText("comment", { kind: "comment", area: draft.snapshot.activeCell.area, text }),
  ),
  "editor.add_notes": writer("slide", "add speaker notes", (draft, text) => {
    const slide = draft.snapshot.current ?? nothingSelected("There is no slide.");
    draft.addText("notes", { kind: "notes", slide: slide.id, text });
  }),
};

/** `draft` gives that of the call that is running. */
export function servicesIn(editor: Editor, page: Page, draft: () => Draft): Services {
  const models = new WeakMap<ServiceContext, Model>();
  function serviceFor({ writes, run }: EditorService): Service {
    return {
      writes,
      run: async (params, context) => {
        const model = models.get(context) ?? new Model(page, context);
        models.set(context, model);
        return run(draft(), params, model);
      },
    };
  }
  const available = Object.entries(SERVICES).filter(([, { editors }]) => editors.includes(editor));
  return Object.fromEntries(available.map(([alias, service]) => [alias, serviceFor(service)]));
}

/** What a tool's declared services let it do, in words for a person. */
export function describeServices(declared: Readonly<Record<string, JsonObject>>): string[] {
  return Object.entries(SERVICES).flatMap(([alias, { words }]) => (member(declared, alias) ? [words] : []));
}
