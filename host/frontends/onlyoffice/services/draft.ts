// One call's work in the editor. It reads from a snapshot taken when the call starts, and its changes wait here until
// the call has succeeded. So the person can go on working meanwhile, and a call that fails has nothing to take back.
import { CallError } from "../../../core/common/failure.ts";
import { MIB } from "../../../core/common/limits.ts";
import { truncate } from "../../../core/common/text.ts";
import type { Area, Changes, CommandResult, Editor, Grid, Snapshots } from "../document.ts";
import type { Page } from "../protocol.ts";
import { SCOPES, type Scope } from "../schemas.ts";
import type { Image } from "./model.ts";
import { invalidCall } from "./service.ts";

/** For one answer of the model, and for all that a call writes to one place. */
const MAX_CHARACTERS = MIB;
/** For all of a call's changes, as JSON. Pictures are most of it. */
const MAX_CHANGES = 64 * MIB;
const IMAGE_MILLIMETRES = 100;

export class Draft<E extends Editor = Editor> {
  readonly scope: Scope;
  readonly snapshot: Snapshots[E];
  readonly #page: Page;
  readonly #changes: Changes[E][] = [];
  readonly #images = new Map<string, Image>();
  /** By place, the index of the change that more text goes on in. */
  readonly #continued = new Map<string, number>();
  #size = 0;

  private constructor(page: Page, scope: Scope, snapshot: Snapshots[E]) {
    this.#page = page;
    this.scope = scope;
    this.snapshot = snapshot;
  }

  static async start(page: Page, scope: Scope): Promise<Draft> {
    return new Draft(page, scope, unwrap(await page.run({ type: "snapshot", scope })) as Snapshots[Editor]);
  }

  get changes(): readonly Changes[E][] {
    return this.#changes;
  }

  /** Returns the target if it is within what the tool has declared. */
  allow<Target extends { readonly at: Scope }>(target: Target): Target {
    const allowed = SCOPES.indexOf(target.at) <= SCOPES.indexOf(this.scope);
    return allowed ? target : outsideScope(`it has declared the ${this.scope}, and not the ${target.at}`);
  }

  async readCells(area: Area): Promise<Grid> {
    return unwrap(await this.#page.run({ type: "cells", area })) as Grid;
  }

  add(change: Changes[E]): void {
    this.#size += JSON.stringify(change).length;
    if (this.#size > MAX_CHANGES)
      throw new CallError("output_too_large", "too_many_changes", "The call changes too much at once.");
    this.#changes.push(change);
  }

  /** Returns the handle by which a block can name the image. The tool never has the image itself. */
  keepImage(image: Image): string {
    const handle = `image-${this.#images.size + 1}`;
    this.#images.set(handle, image);
    return handle;
  }

  /** Puts each image in place of its handle. A side that a block does not give follows from the image's shape. */
  withImages<Block extends { kind: string; image?: string; width?: number; height?: number }>(
    blocks: Block[],
  ): Block[] {
    return blocks.map((block) => {
      if (block.image === undefined) return block;
      const { url, aspect } =
        this.#images.get(block.image) ?? invalidCall("An image must come from the model, in this call.");
      const width = block.width ?? (block.height ?? IMAGE_MILLIMETRES / Math.max(1, aspect)) * aspect;
      return { ...block, image: url, width, height: block.height ?? width / aspect };
    });
  }

  /** Adds a comment, footnote or notes. More text for the same `place` goes on in the same one. */
  addText(place: string, change: Extract<Changes[E], { text: string }>): void {
    const index = this.#continued.get(place);
    const before = index === undefined ? "" : (this.changes[index] as typeof change).text;
    const text = (before + change.text).trimStart();
    checkLength(text);
    // The editor refuses a blank comment.
    if (text === "") return;
    this.#continued.set(place, index ?? this.#changes.length);
    if (index === undefined) this.add({ ...change, text });
    else this.#changes[index] = { ...change, text };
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

export function outsideScope(reason: string): never {
  throw new CallError("input", "outside_scope", `The tool may not touch that: ${reason}.`);
}

export function checkLength(text: string): void {
  if (text.length <= MAX_CHARACTERS) return;
  const message = `The text is longer than ${MAX_CHARACTERS} characters. Ask for less at once.`;
  throw new CallError("output_too_large", "text_too_long", message);
}
