// One call's work in the editor. It reads from a snapshot taken when the call starts, and its changes wait here until
// the call has succeeded. So the person can go on working meanwhile, and a call that fails has nothing to take back.
import { CallError } from "../../../core/common/failure.ts";
import { MIB } from "../../../core/common/limits.ts";
import { truncate } from "../../../core/common/text.ts";
import type { Changes, CommandResult, Editor, Snapshots } from "../document.ts";
import type { Page } from "../protocol.ts";

/** For one answer of the model, and for all that a call writes to one place. */
const MAX_CHARACTERS = MIB;

export class Draft<E extends Editor = Editor> {
  readonly snapshot: Snapshots[E];
  readonly changes: Changes[E][] = [];
  readonly #page: Page;
  /** By place, the index of the change that more text goes on in. */
  readonly #continued = new Map<string, number>();

  private constructor(page: Page, snapshot: Snapshots[E]) {
    this.#page = page;
    this.snapshot = snapshot;
  }

  static async start(page: Page): Promise<Draft> {
    return new Draft(page, unwrap(await page.run({ type: "snapshot" })) as Snapshots[Editor]);
  }

  /** Adds a comment, footnote or notes. More text for the same `place` goes on in the same one. */
  addText(place: string, change: Extract<Changes[E], { text: string }>): void {
    const index = this.#continued.get(place);
    const before = index === undefined ? "" : (this.changes[index] as typeof change).text;
    const text = (before + change.text).trimStart();
    checkLength(text);
    // The editor refuses a blank comment.
    if (text === "") return;
    this.#continued.set(place, index ?? this.changes.length);
    this.changes[index ?? this.changes.length] = { ...change, text };
  }

  /** Makes all the changes as one undo step, or none of them. */
  async commit(author: string): Promise<void> {
    if (this.changes.every(({ kind }) => kind === "expect")) return;
    unwrap(await this.#page.run({ type: "commit", changes: this.changes, author }));
  }
}

function unwrap(result: CommandResult): unknown {
  if ("value" in result) return result.value;
  const reason = truncate(result.reason, 300);
  const message =
    result.code === "document_changed"
      ? `Nothing was changed, because ${reason} while the tool ran. Ask the user whether to try again.`
      : `The editor cannot do this: ${reason}. Nothing was changed.`;
  throw new CallError("operation_failed", result.code, message);
}

export function checkLength(text: string): void {
  if (text.length <= MAX_CHARACTERS) return;
  const message = `The text is longer than ${MAX_CHARACTERS} characters. Ask for less at once.`;
  throw new CallError("output_too_large", "text_too_long", message);
}
