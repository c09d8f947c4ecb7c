import type { ServiceContext } from "../../../core/call/service.ts";
import { CallError } from "../../../core/common/failure.ts";
import { MIB } from "../../../core/common/limits.ts";
import type { CommandName, Scope } from "../plugin/commands.ts";
import type { Page } from "../protocol.ts";

/** For one answer of the model, and for all that a call writes to one place. */
const MAX_CHARACTERS = MIB;

const NOTHING_TO_READ = {
  readSelection: "No text is selected, and the cursor is not in a word. Ask the user to select some text.",
  readFormula: "The active cell has no formula. Ask the user to select a cell that has one.",
  readSlide: "The current slide has no text. Ask the user to go to a slide that has some.",
};

type Written = Pick<Scope, "text" | "target">;

/**
 * One call's work in the editor. Its first step opens an undo step, during which the editor holds the selection
 * still. The step closes when the call ends, and is taken back unless the call succeeded.
 */
export class Editing {
  readonly #page: Page;
  readonly #context: ServiceContext;
  readonly #written = new Map<CommandName, Written>();
  #begun = false;

  constructor(page: Page, context: ServiceContext) {
    this.#page = page;
    this.#context = context;
  }

  async read(command: keyof typeof NOTHING_TO_READ): Promise<string> {
    const text = (await this.#run(command, {})).trim();
    if (text) return text;
    throw new CallError("input", "nothing_selected", NOTHING_TO_READ[command]);
  }

  comment(text: string): Promise<void> {
    return this.#append("writeComment", text, async (scope) => {
      if (!scope.target) await this.read("readSelection");
      return this.#run("writeComment", scope);
    });
  }

  footnote(text: string): Promise<void> {
    return this.#append("addFootnote", text, async ({ added, target }) => {
      const footnote = target ?? (await this.#run("addFootnote", {}));
      await this.#inStep(() => this.#page.paste(added));
      return footnote;
    });
  }

  replace(text: string): Promise<void> {
    return this.#append("replaceSelection", text, async (scope) => {
      if (scope.target) throw new CallError("input", "invalid_service_call", "A call can replace the selection once.");
      await this.read("readSelection");
      return this.#run("replaceSelection", scope);
    });
  }

  cellComment(text: string): Promise<void> {
    return this.#append("writeCellComment", text);
  }

  notes(text: string): Promise<void> {
    return this.#append("writeNotes", text);
  }

  /** All of a call's text for one place goes to one comment, footnote or run of notes. */
  async #append(
    place: CommandName,
    piece: string,
    write: (scope: Omit<Scope, "author">) => Promise<string> = (scope) => this.#run(place, scope),
  ): Promise<void> {
    const { text: before = "", target } = this.#written.get(place) ?? {};
    // The editor refuses a blank comment.
    const added = target ? piece : piece.trimStart();
    if (!added) return;
    const text = before + added;
    checkLength(text);
    this.#written.set(place, { text, target: await write({ text, added, target }) });
  }

  async #run(command: CommandName, data: Partial<Scope>): Promise<string> {
    const result = await this.#inStep(() => this.#page.command(command, data));
    if (typeof result === "string") return result;
    const message =
      "The editor cannot do this here. The document may be locked or busy, or the cursor in a place that does not allow it.";
    throw new CallError("operation_failed", "editor_refused", message);
  }

  async #inStep<T>(work: () => Promise<T>): Promise<T> {
    if (!this.#begun) {
      this.#begun = true;
      this.#context.onFinish((succeeded) => this.#page.endUndoStep(succeeded));
      await this.#page.beginUndoStep();
    }
    // The step may have been taken back meanwhile, and nothing may follow that.
    this.#context.call.deadline.throwIfEnded();
    return work();
  }
}

export function checkLength(text: string): void {
  if (text.length <= MAX_CHARACTERS) return;
  const message = `The text is longer than ${MAX_CHARACTERS} characters. Ask for less at once.`;
  throw new CallError("output_too_large", "text_too_long", message);
}
