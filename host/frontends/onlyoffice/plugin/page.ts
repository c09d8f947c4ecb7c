import type { Approval } from "../../../core/gate/approval.ts";
import type { AscGlobal } from "../asc.ts";
import { type ModelReply, type Page, randomId, type ToAgent, type ToPlugin } from "../protocol.ts";
import { COMMANDS, type CommandName, type Scope } from "./commands.ts";
import { showDialog } from "./dialog.ts";

declare const Asc: AscGlobal;

interface Question {
  readonly id: string;
  onChunk(text: string): void;
  resolve(reply: ModelReply): void;
}

const ALWAYS = "Allow in this document";

export class PluginPage implements Page {
  /** The call that is being served: who signs its comments, and what cancels it. */
  call: { readonly author: string; readonly signal: AbortSignal } = { author: "", signal: AbortSignal.abort() };
  /** Whether an undo step is open. */
  editing = false;
  readonly #send: (message: ToAgent) => void;
  #question: Question | undefined;

  constructor(send: (message: ToAgent) => void) {
    this.#send = send;
  }

  async confirm(question: string, canRemember: boolean): Promise<Approval> {
    const always = canRemember ? [[ALWAYS, "always"] as const] : [];
    const answer = await showDialog<Approval>({
      text: canRemember ? `${question}\n\n"${ALWAYS}" covers any arguments, until you close it.` : question,
      buttons: [["Allow once", true], ...always, ["Deny", false]],
      modal: true,
      height: 280,
      signal: this.call.signal,
    });
    return answer ?? false;
  }

  beginUndoStep(): Promise<void> {
    this.editing = true;
    return method("StartAction", ["GroupActions"]);
  }

  endUndoStep(keep: boolean): Promise<void> {
    this.editing = false;
    return method("EndAction", keep ? ["GroupActions"] : ["GroupActions", "", "cancel"]);
  }

  command(name: CommandName, data: Partial<Scope>): Promise<string | undefined> {
    Asc.scope = { ...data, author: this.call.author };
    return new Promise((resolve) => Asc.plugin.callCommand(COMMANDS[name], false, true, resolve));
  }

  paste(text: string): Promise<void> {
    return method("PasteText", [text]);
  }

  askModel(prompt: string, onChunk: (text: string) => void): Promise<ModelReply> {
    this.stopModel();
    return new Promise((resolve) => {
      this.#question = { id: randomId(), onChunk, resolve };
      this.#send({ type: "ask", id: this.#question.id, prompt });
    });
  }

  async stopModel(): Promise<void> {
    if (!this.#question) return;
    this.#send({ type: "stop", id: this.#question.id });
    this.receive({ type: "answer", id: this.#question.id, reply: { error: "it was stopped" } });
  }

  receive(message: Extract<ToPlugin, { type: "chunk" | "answer" }>): void {
    const question = this.#question;
    if (question?.id !== message.id) return;
    if (message.type === "chunk") {
      question.onChunk(message.text);
    } else {
      this.#question = undefined;
      question.resolve(message.reply);
    }
  }
}

function method(name: string, args: unknown[]): Promise<void> {
  return new Promise((resolve) => Asc.plugin.executeMethod(name, args, () => resolve()));
}
