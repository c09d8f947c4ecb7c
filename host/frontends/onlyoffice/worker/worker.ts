// The host in a browser worker: the runtime that Node uses, with the editor and the user's model as its services.
import { expose } from "comlink";
import type { Host, Result } from "../../../core/call/host.ts";
import { createRuntime } from "../../../core/call/runtime.ts";
import { fromByteString } from "../../../core/common/bytes.ts";
import type { Json } from "../../../core/common/json.ts";
import type { Approval, ApprovalRequest } from "../../../core/gate/approval.ts";
import type { PackageDefinition, ToolDefinition } from "../../../core/model/definition.ts";
import { createPortableSandbox } from "../../../core/sandbox/portable.ts";
import { approvalQuestion } from "../../../state/grants/question.ts";
import { createState } from "../../../state/state.ts";
import { forgive } from "../../functions/forgive.ts";
import type { Editor, ExportedPackage, Page } from "../protocol.ts";
import { describeServices, servicesIn } from "./services.ts";
import { fetchTransport } from "./transport.ts";

export class WorkerHost {
  readonly #definition: PackageDefinition;
  readonly #page: Page;
  readonly #host: Host;
  #running: AbortController | undefined;

  constructor({ definition, module }: ExportedPackage, editor: Editor, page: Page) {
    const prepared = async (): Promise<Uint8Array> => fromByteString(atob(module));
    this.#definition = definition;
    this.#page = page;
    this.#host = createRuntime({
      // Whoever uses the editor has accepted no package, so every tool asks first.
      packages: [{ definition, trust: "named", component: prepared }],
      state: createState(),
      sandbox: createPortableSandbox(prepared),
      transport: fetchTransport,
      services: servicesIn(editor, page),
      approve: (request) => this.#approve(request),
    });
  }

  invoke(id: string, args: Json): Promise<Result> {
    this.#running = new AbortController();
    const params = forgive(args ?? {}, this.#tool(id)?.inputSchema) as object;
    return this.#host.invoke(id, params, { signal: this.#running.signal });
  }

  cancel(): void {
    this.#running?.abort();
  }

  #tool(id: string): ToolDefinition | undefined {
    return this.#definition.tools.find((tool) => tool.id === id);
  }

  #approve(request: ApprovalRequest): Promise<Approval> {
    const can = describeServices(this.#tool(request.tool)?.services ?? {}).join(", ");
    const question = approvalQuestion(request) + (can && `\nIn the editor it can only: ${can}`);
    return this.#page.confirm(question, request.canRemember);
  }
}

expose(WorkerHost);
