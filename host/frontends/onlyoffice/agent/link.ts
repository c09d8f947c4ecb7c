// Runs in the AI plugin's frame, put there by the bridge or by a helper file. It holds no tool's code: it carries
// calls to Toolcell's plugin, and that plugin's questions to the user's model.

import type { Result } from "../../../core/call/host.ts";
import type { Json } from "../../../core/common/json.ts";
import type { AscGlobal } from "../asc.ts";
import { eventName, type ModelReply, randomId, type ToAgent, type ToPlugin } from "../protocol.ts";
import { askModel, chatModelName, drawImage } from "./ask-model.ts";
import { Status } from "./status.ts";

declare const Asc: AscGlobal;
declare const window: {
  toolcellLinks?: Map<string, Link>;
  readonly chatWindow?: object;
  readonly AgentState?: { isStopped: boolean };
};

const TICK_MS = 250;
const STATUS_LENGTH = 50;
/** How long the plugin may be silent. It counts ticks and not time, because a hidden page's timers run seldom. */
const MAX_SILENT_TICKS = 40;

class Link {
  readonly #packageId: string;
  readonly #calls = new Map<string, (message: ToAgent) => void>();
  readonly #openQuestions = new Set<string>();
  /** The end of the answer that is arriving. */
  #latestWords = "";

  constructor(packageId: string) {
    this.#packageId = packageId;
    this.#listen();
  }

  /** The body of a `RegisteredFunction`'s `call`. */
  async call(tool: string, args: Json): Promise<object> {
    const result = await this.#exchange(tool, args);
    // The agent drops a falsy result, and the text of any error with another name.
    if (result.ok) return { result: result.output };
    throw Object.assign(new Error(`${result.error.message} (${result.error.code})`), { name: "ToolError" });
  }

  #exchange(tool: string, args: Json): Promise<Result> {
    const id = randomId();
    this.#latestWords = "";
    const stoppedBefore = window.AgentState?.isStopped;
    const chat = window.chatWindow;
    const status = new Status();
    let silentTicks = 0;
    return new Promise((resolve) => {
      const finish = (result: Result): void => {
        clearInterval(timer);
        status.clear();
        this.#calls.delete(id);
        resolve(result);
      };
      const timer = setInterval(() => {
        const gone = ++silentTicks > MAX_SILENT_TICKS;
        const closed = chat !== undefined && chat !== window.chatWindow;
        // The agent would go on with no chat to show it in, and could call the tool again.
        if (closed && window.AgentState && !window.chatWindow) window.AgentState.isStopped = true;
        const stopped = closed || (window.AgentState?.isStopped && !stoppedBefore);
        status.show(this.#latestWords);
        this.#send({ type: gone || stopped ? "cancel" : "ping", id });
        if (!gone) return;
        const message = `The Toolcell plugin "${this.#packageId}" does not answer. Install it, and turn it on under Plugins, Background plugins.`;
        finish({ ok: false, error: { kind: "operation_failed", code: "plugin_unavailable", message } });
      }, TICK_MS);
      this.#calls.set(id, (message) => {
        silentTicks = 0;
        if (message.type === "result") finish(message.result);
      });
      this.#send({ type: "call", id, tool, args, model: chatModelName() });
    });
  }

  #listen(): void {
    // Helper files are loaded before the AI plugin has started.
    if (!Asc.plugin.sendEvent) {
      setTimeout(() => this.#listen(), TICK_MS);
      return;
    }
    Asc.plugin.attachEditorEvent(eventName(this.#packageId, "agent"), async (message: ToAgent) => {
      if (message.type === "hello") this.#send({ type: "ready" });
      else if (message.type === "stop") this.#openQuestions.delete(message.id);
      else if (message.type === "ask") this.#send({ type: "answer", id: message.id, reply: await this.#ask(message) });
      else this.#calls.get(message.id)?.(message);
    });
    this.#send({ type: "ready" });
  }

  async #ask({ id, medium, prompt }: Extract<ToAgent, { type: "ask" }>): Promise<ModelReply> {
    if (medium === "image") return drawImage(prompt);
    this.#openQuestions.add(id);
    const reply = await askModel(prompt, (chunk) => {
      if (!this.#openQuestions.has(id)) return true;
      this.#latestWords = (this.#latestWords + chunk).slice(-STATUS_LENGTH);
      this.#send({ type: "chunk", id, text: chunk });
      return false;
    });
    this.#openQuestions.delete(id);
    this.#latestWords = "";
    return reply;
  }

  #send(message: ToPlugin): void {
    Asc.plugin.sendEvent(eventName(this.#packageId, "plugin"), message);
  }
}

/** The frame's one link to a package. Each helper file has a copy of this code, but an event can have only one listener. */
export function linkTo(packageId: string): Link {
  window.toolcellLinks ??= new Map();
  const link = window.toolcellLinks.get(packageId) ?? new Link(packageId);
  window.toolcellLinks.set(packageId, link);
  return link;
}
