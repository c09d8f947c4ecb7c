// The only code that Toolcell runs in the editor. It is bundled and sent there whole, and a command reaches it as data.
import { messageOf } from "../../../core/common/failure.ts";
import type { Changes, Command, CommandResult, Editor, Snapshots } from "../document.ts";
import type { Scope } from "../schemas.ts";
import { DocumentChanged } from "./refusal.ts";
import * as cell from "./sheet.ts";
import * as slide from "./slides.ts";
import * as word from "./text.ts";

interface Driver<E extends Editor> {
  snapshot(scope: Scope): Snapshots[E];
  /** Throws `DocumentChanged` unless the changes still have their targets. It changes nothing. */
  check(changes: readonly Changes[E][]): void;
  apply(changes: readonly Changes[E][], author: string): void;
}

const DRIVERS: { readonly [E in Editor]: Driver<E> } = { word, cell, slide };

export function run(editor: Editor, json: string): string {
  return JSON.stringify(perform(DRIVERS[editor], JSON.parse(json)));
}

function perform(driver: Driver<Editor>, command: Command): CommandResult {
  let partial = false;
  try {
    if (command.type === "snapshot") return { value: driver.snapshot(command.scope) };
    if (command.type === "cells") return { value: cell.read(command.area) };
    driver.check(command.changes);
    partial = true;
    driver.apply(command.changes, command.author);
    return { value: null };
  } catch (error) {
    const code = error instanceof DocumentChanged ? "document_changed" : "editor_refused";
    return { code, reason: messageOf(error), partial };
  }
}
