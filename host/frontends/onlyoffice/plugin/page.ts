import type { Approval } from "../../../core/gate/approval.ts";
import type { AscGlobal } from "../asc.ts";
import type { Command, CommandResult } from "../document.ts";
import { messagesIn } from "../messages.ts";
import { type Medium, type ModelReply, type Page, randomId, type ToAgent, type ToPlugin } from "../protocol.ts";
import { showDialog } from "./dialog.ts";

declare const Asc: AscGlobal;
/** editor/main.ts, bundled: it defines `toolcell`. */
declare const EDITOR_SOURCE: string;

interface Question {
  readonly id: string;
  onChunk(text: string): void;
  resolve(reply: ModelReply): void;
}

export class PluginPage implements Page {
  /** Cancels the call that is being served. */
  signal = AbortSignal.abort();
  readonly #send: (message: ToAgent) => void;
  #question: Question | undefined;

  constructor(send: (message: ToAgent) => void) {
    this.#send = send;
  }

  async confirm(question: string, canRemember: boolean): Promise<Approval> {
    const { allowOnce, allowAlways, deny, alwaysMeans } = messagesIn(Asc.plugin.info.lang);
    const always = canRemember ? [[allowAlways, "always"] as const] : [];
    const answer = await showDialog<Approval>({
      text: canRemember ? `${question}\n\n${alwaysMeans}` : question,
      buttons: [[allowOnce, true], ...always, [deny, false]],
      modal: true,
      height: 200,
      signal: this.signal,
    });
    return answer ?? false;
  }

  async run(command: Command): Promise<CommandResult> {
    if (command.type !== "commit") return runInEditor(command);
    // While a group is open the editor drops typing, or counts it into the group. So one is open for this command alone.
    await method("StartAction", ["GroupActions"]);
    const result = await runInEditor(command);
    await method("EndAction", "code" in result && result.partial ? ["GroupActions", "", "cancel"] : ["GroupActions"]);
    return result;
  }

  askModel(medium: Medium, prompt: string, onChunk: (text: string) => void): Promise<ModelReply> {
    this.stopModel();
    return new Promise((resolve) => {
      this.#question = { id: randomId(), onChunk, resolve };
      this.#send({ type: "ask", id: this.#question.id, medium, prompt });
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

/** The editor takes a function, of which it is sent the text. */
const EDITOR_COMMAND = new Function(`${EDITOR_SOURCE}return toolcell.run(Asc.scope.editor, Asc.scope.command);`);

async function runInEditor(command: Command): Promise<CommandResult> {
  // The editor refuses a command that has the word "import" anywhere in it, even in its data.
  const json = JSON.stringify(command).replaceAll("import", "\\u0069mport");
  Asc.scope = { editor: Asc.plugin.info.editorType, command: json };
  const result = await new Promise<string | undefined>((resolve) =>
    Asc.plugin.callCommand(EDITOR_COMMAND, false, true, resolve),
  );
  return result
    ? JSON.parse(result)
    : { code: "editor_refused", reason: "the document is locked or busy", partial: false };
}

function method(name: string, args: unknown[]): Promise<void> {
  return new Promise((resolve) => Asc.plugin.executeMethod(name, args, () => resolve()));
}
