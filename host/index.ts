import type { Host } from "./core/call/host.ts";
import { SetupError } from "./core/common/failure.ts";
import { openHost } from "./node/open.ts";
import type { HostOptions } from "./node/options.ts";
import { spellCommands } from "./node/spell-commands.ts";

/**
 * Loads packages and returns a host that runs their tools.
 *
 * ```ts
 * const host = await createHost({ credentials: { google: token } });
 * const result = await host.invoke("google-drive.list_files", { text: "budget" });
 * await host.close();
 * ```
 *
 * Rejects, naming the cause, if an option, a package or the policy file cannot be used.
 */
export async function createHost(options?: HostOptions): Promise<Host> {
  try {
    return (await openHost(options)).host;
  } catch (error) {
    if (error instanceof SetupError) error.message = spellCommands(error.message, options ?? {});
    throw error;
  }
}

export type { CallRequest, Capabilities, HistoryEntry, Host, InvokeOptions, Result, Tool } from "./core/call/host.ts";
export type { Failure } from "./core/common/failure.ts";
export type { Limits } from "./core/common/limits.ts";
export type { Transport } from "./core/egress/egress.ts";
export type { ApprovalRequest, BatchApprovalRequest } from "./core/gate/approval.ts";
export type { CallEvent } from "./core/model/call.ts";
export type { Preview } from "./core/model/review.ts";
export { type FunctionTools, functionTools } from "./frontends/functions/index.ts";
export type { FunctionDefinition } from "./frontends/functions/toolset.ts";
export type { HostOptions } from "./node/options.ts";
