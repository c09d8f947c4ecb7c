import { openHost } from "./open.ts";
import type { HostOptions } from "./options.ts";
import type { Host } from "./runtime/host.ts";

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
  return (await openHost(options)).host;
}

export type { Failure } from "./common/failure.ts";
export type { Limits } from "./common/limits.ts";
export type { CallEvent } from "./domain/call.ts";
export type { Transport } from "./egress/egress.ts";
export type { FunctionDefinition } from "./functions/catalog.ts";
export { type FunctionTools, functionTools } from "./functions/index.ts";
export type { ApprovalRequest } from "./gate/approval.ts";
export type { HostOptions } from "./options.ts";
export type { Capabilities, Host, InvokeOptions, Result, Tool } from "./runtime/host.ts";
