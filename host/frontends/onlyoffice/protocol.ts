// What the export, the plugin's page, its worker and the AI plugin's frame tell each other.

import type { Result } from "../../core/call/host.ts";
import type { Json } from "../../core/common/json.ts";
import type { Approval } from "../../core/gate/approval.ts";
import type { Example, PackageDefinition } from "../../core/model/definition.ts";
import type { FunctionDefinition } from "../functions/toolset.ts";
import type { Command, CommandResult, Editor } from "./document.ts";

/** What a `RegisteredFunction` is made from. */
export interface AgentFunction extends FunctionDefinition {
  readonly returns: object;
  readonly examples: readonly Example[];
}

export interface OfferedTool {
  readonly id: string;
  /** What the chat shows while the tool runs. */
  readonly label: string;
  readonly editors: readonly Editor[];
  readonly declaration: AgentFunction;
}

/** The content of a plugin's `package.js`. */
export interface ExportedPackage {
  readonly definition: PackageDefinition;
  /** The prepared module, in base64. */
  readonly module: string;
  readonly tools: readonly OfferedTool[];
}

export type Medium = "text" | "image";
/** An image is a `data:` URL. */
export type ModelReply = { readonly text: string } | { readonly error: string };

/** Messages from the AI plugin's frame. Any plugin can hear and send them, so none carries an approval. */
export type ToPlugin =
  | { readonly type: "ready" }
  | { readonly type: "call"; readonly id: string; readonly tool: string; readonly args: Json; readonly model?: string }
  | { readonly type: "ping" | "cancel"; readonly id: string }
  | { readonly type: "chunk"; readonly id: string; readonly text: string }
  | { readonly type: "answer"; readonly id: string; readonly reply: ModelReply };

export type ToAgent =
  | { readonly type: "hello" }
  | { readonly type: "pong"; readonly id: string }
  | { readonly type: "result"; readonly id: string; readonly result: Result }
  | { readonly type: "ask"; readonly id: string; readonly medium: Medium; readonly prompt: string }
  | { readonly type: "stop"; readonly id: string };

export function eventName(packageId: string, to: "plugin" | "agent"): string {
  return `toolcell_v1_${packageId}_to_${to}`;
}

/** An id for a call or a question. `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** What the plugin's page does for the host in its worker. It serves one call at a time. */
export interface Page {
  confirm(question: string, canRemember: boolean): Promise<Approval>;
  /** Runs a command in the editor. A commit is one undo step, which is taken back if it fails. */
  run(command: Command): Promise<CommandResult>;
  /** Resolves with the whole answer. A model that does not stream gives no chunks. */
  askModel(medium: Medium, prompt: string, onChunk: (text: string) => void): Promise<ModelReply>;
  stopModel(): Promise<void>;
}
