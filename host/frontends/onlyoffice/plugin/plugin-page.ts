// The plugin's hidden page. It passes the agent's calls to the host, which runs in a worker.
import "./only-editor.ts";
import { proxy, type Remote, wrap } from "comlink";
import pLimit from "p-limit";
import type { Result } from "../../../core/call/host.ts";
import { messageOf } from "../../../core/common/failure.ts";
import type { AscGlobal } from "../asc.ts";
import type { Editor } from "../document.ts";
import { type ExportedPackage, eventName, type ToAgent, type ToPlugin } from "../protocol.ts";
import type { WorkerHost } from "../worker/worker.ts";
import { pressButton } from "./dialog.ts";
import { offerTools } from "./offer.ts";
import { PluginPage } from "./page.ts";

declare const Asc: AscGlobal;
/** From `package.js`. A plugin that is loaded from `file:` cannot fetch, so its data is a script too. */
declare const TOOLCELL_PACKAGE: ExportedPackage;
/** worker/worker.ts, bundled. */
declare const WORKER_SOURCE: string;

type CallMessage = Extract<ToPlugin, { type: "call" }>;

const page = new PluginPage(send);
const calls = new Map<string, AbortController>();
const oneAtATime = pLimit(1);
let starting: Promise<Remote<WorkerHost>> | undefined;

function send(message: ToAgent): void {
  Asc.plugin.sendEvent(eventName(TOOLCELL_PACKAGE.definition.id, "agent"), message);
}

async function startHost(): Promise<Remote<WorkerHost>> {
  const worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })));
  const RemoteHost = wrap<typeof WorkerHost>(worker);
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? "the page may not start a worker"));
    new RemoteHost(TOOLCELL_PACKAGE, Asc.plugin.info.editorType as Editor, Asc.plugin.info.lang, proxy(page)).then(
      resolve,
      reject,
    );
  });
}

async function invoke({ tool, args, model }: CallMessage, signal: AbortSignal): Promise<Result> {
  try {
    starting ??= startHost();
    const host = await starting;
    page.signal = signal;
    const result = host.invoke(tool, args, model ?? "Toolcell");
    if (signal.aborted) host.cancel();
    signal.addEventListener("abort", () => host.cancel());
    return await result;
  } catch (error) {
    const message = `Toolcell cannot run in this editor: ${messageOf(error)}`;
    return { ok: false, error: { kind: "executor", code: "internal_error", message } };
  }
}

/** Runs a call and sends its result. Calls take turns, as there is one selection and one undo history. */
async function serve(message: CallMessage): Promise<void> {
  const controller = new AbortController();
  calls.set(message.id, controller);
  const result = await oneAtATime(() => invoke(message, controller.signal));
  calls.delete(message.id);
  send({ type: "result", id: message.id, result });
}

window.addEventListener("DOMContentLoaded", () => {
  Asc.plugin.button = pressButton;
  Asc.plugin.init = (): void => {
    Asc.plugin.attachEditorEvent(eventName(TOOLCELL_PACKAGE.definition.id, "plugin"), (message: ToPlugin) => {
      if (message.type === "ready") accepted();
      else if (message.type === "call") serve(message);
      else if (message.type === "chunk" || message.type === "answer") page.receive(message);
      else if (message.type === "cancel") calls.get(message.id)?.abort();
      else if (calls.has(message.id)) send({ type: "pong", id: message.id });
    });
    const accepted = offerTools(TOOLCELL_PACKAGE, send);
  };
});
