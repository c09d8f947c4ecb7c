// The host services of an editor: one alias for each thing that an action can declare.

import type { Service, ServiceContext, Services } from "../../../core/call/service.ts";
import { type Json, type JsonObject, member } from "../../../core/common/json.ts";
import { requiredText } from "../../../services/params.ts";
import { EDITORS, type Editor, type Page } from "../protocol.ts";
import { Editing } from "./editing.ts";
import { Model } from "./model.ts";

/** One call's use of the editor and the model. */
interface Tools {
  readonly editing: Editing;
  readonly model: Model;
}

interface EditorService {
  /** Follows "it can". */
  readonly words: string;
  readonly editors: readonly Editor[];
  readonly writes: boolean;
  run(tools: Tools, params: JsonObject): Promise<Json>;
}

function reader(editor: Editor, words: string, read: (editing: Editing) => Promise<string>): EditorService {
  return { words, editors: [editor], writes: false, run: async ({ editing }) => ({ text: await read(editing) }) };
}

function writer(
  editor: Editor,
  words: string,
  write: (editing: Editing, text: string) => Promise<void>,
): EditorService {
  const run: EditorService["run"] = ({ editing }, params) =>
    write(editing, requiredText(params, "text")).then(() => ({}));
  return { words, editors: [editor], writes: true, run };
}

const SERVICES: Readonly<Record<string, EditorService>> = {
  "editor.read_selection": reader("word", "read the selection", (editing) => editing.read("readSelection")),
  "editor.read_formula": reader("cell", "read the cell's formula", (editing) => editing.read("readFormula")),
  "editor.read_slide": reader("slide", "read the slide", (editing) => editing.read("readSlide")),
  "model.ask": {
    words: "ask your model",
    editors: EDITORS,
    // It spends the user's money, and sends text to the model's provider.
    writes: true,
    run: ({ model }, params) => ("prompt" in params ? model.start(requiredText(params, "prompt")) : model.next()),
  },
  "editor.add_comment": writer("word", "add a comment", (editing, text) => editing.comment(text)),
  "editor.add_footnote": writer("word", "add a footnote", (editing, text) => editing.footnote(text)),
  "editor.replace_selection": writer("word", "replace the selection", (editing, text) => editing.replace(text)),
  "editor.add_cell_comment": writer("cell", "comment on the cell", (editing, text) => editing.cellComment(text)),
  "editor.add_notes": writer("slide", "add speaker notes", (editing, text) => editing.notes(text)),
};

export function servicesIn(editor: Editor, page: Page): Services {
  const byCall = new WeakMap<ServiceContext, Tools>();
  function serviceFor({ writes, run }: EditorService): Service {
    return {
      writes,
      run: async (params, context) => {
        const tools = byCall.get(context) ?? { editing: new Editing(page, context), model: new Model(page, context) };
        byCall.set(context, tools);
        return run(tools, params);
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
