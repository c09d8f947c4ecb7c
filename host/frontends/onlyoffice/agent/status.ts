// Shows in the editor's status bar that a call is running, without locking the document or taking the focus.
import type { AscGlobal } from "../asc.ts";
import { busyMessage } from "../messages.ts";

declare const Asc: AscGlobal;

export class Status {
  #shown: string | undefined;

  /** `words` are the latest of the model's answer. */
  show(words: string): void {
    // Tags mean nothing to a person, and no markup may reach the editor's page.
    const plain = words.replace(/<[^<>]*>?|^[^<>]*>|[>&"]/g, " ").replace(/\s+/g, " ");
    const text = `${busyMessage(Asc.plugin.info.lang)} ${plain.trim()}`.trim();
    if (text === this.#shown) return;
    this.clear();
    this.#shown = text;
    Asc.plugin.executeMethod("StartAction", ["Information", text]);
  }

  clear(): void {
    if (this.#shown !== undefined) Asc.plugin.executeMethod("EndAction", ["Information", this.#shown]);
    this.#shown = undefined;
  }
}
