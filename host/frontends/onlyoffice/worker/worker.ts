// The host in a browser worker: the runtime that Node uses, with the editor and the user's model as its services.
import { expose } from "comlink";
import type { Host, Result } from "../../../core/call/host.ts";
import { createRuntime } from "../../../core/call/runtime.ts";
import { fromByteString } from "../../../core/common/bytes.ts";
import { CallError } from "../../../core/common/failure.ts";
import type { Json } from "../../../core/common/json.ts";
import type { Approval, ApprovalRequest } from "../../../core/gate/approval.ts";
import type { PackageDefinition, ToolDefinition } from "../../../core/model/definition.ts";
import { createPortableSandbox } from "../../../core/sandbox/portable.ts";
import { createState } from "../../../state/state.ts";
import { forgive } from "../../functions/forgive.ts";
import type { Editor } from "../document.ts";
import { languageOf, type Messages, messagesIn } from "../messages.ts";
import type { ExportedPackage, Page } from "../protocol.ts";
import { Draft } from "../services/draft.ts";
import { scopeOf, servicesIn } from "../services/index.ts";
import { questionText } from "./question.ts";
import { fetchTransport } from "./transport.ts";

export class WorkerHost {
  readonly #definition: PackageDefinition;
  readonly #page: Page;
  readonly #messages: Messages;
  readonly #host: Host;
  #running: AbortController | undefined;
  #draft: Draft | undefined;

  constructor(
    { definition: declared, module }: ExportedPackage,
    editor: Editor,
    locale: string | undefined,
    page: Page,
  ) {
    const definition = inLanguage(declared, languageOf(locale));
    this.#messages = messagesIn(locale);
    const prepared = async (): Promise<Uint8Array> => fromByteString(atob(module));
    this.#definition = definition;
    this.#page = page;
    this.#host = createRuntime({
      // Whoever uses the editor has accepted no package, so every tool asks first.
      packages: [{ definition, trust: "named", component: prepared }],
      state: createState(),
      sandbox: createPortableSandbox(prepared),
      transport: fetchTransport,
      services: servicesIn(editor, page, () => this.#draft as Draft),
      approve: (request) => this.#approve(request),
    });
  }

  /** Runs a tool on the document as it is now, and then makes its changes. `author` signs its comments. */
  async invoke(id: string, args: Json, author: string): Promise<Result> {
    this.#running = new AbortController();
    const { signal } = this.#running;
    const params = forgive(args ?? {}, this.#tool(id)?.inputSchema) as object;
    try {
      this.#draft = await Draft.start(this.#page, scopeOf(Object.keys(this.#tool(id)?.services ?? {})));
      const result = await this.#host.invoke(id, params, { signal });
      if (result.ok) await this.#draft.commit(author);
      return result;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return { ok: false, error: { kind: error.kind, code: error.code, message: error.message } };
    }
  }

  cancel(): void {
    this.#running?.abort();
  }

  #tool(id: string): ToolDefinition | undefined {
    return this.#definition.tools.find((tool) => tool.id === id);
  }

  async #approve(request: ApprovalRequest): Promise<Approval> {
    const tool = this.#tool(request.tool) as ToolDefinition;
    const question = questionText(await request.preview(), tool, this.#draft as Draft, this.#messages);
    return this.#page.confirm(question, request.canRemember);
  }
}

/** Puts each sentence of a preview into the editor's language, if its package has it. */
function inLanguage(definition: PackageDefinition, language: string): PackageDefinition {
  const tools = definition.tools.map((tool) => ({
    ...tool,
    preview: tool.preview?.map((sentence) => ({
      ...sentence,
      text: sentence.translations?.[language] ?? sentence.text,
    })),
  }));
  return { ...definition, tools };
}

expose(WorkerHost);
