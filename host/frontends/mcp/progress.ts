import type { ServerContext } from "@modelcontextprotocol/server";
import type { CallEvent } from "../../core/model/call.ts";

const MIN_INTERVAL_MS = 100;

/**
 * Turns a call's events into progress notifications, if the client asked for them. Each request counts one step, and
 * a transfer adds its bytes.
 */
export function progressListener({ mcpReq }: ServerContext): ((event: CallEvent) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let requests = 0;
  let transfer: { done: number; total?: number; message?: string } = { done: 0 };
  let last = { progress: 0, at: -Infinity };
  return (event) => {
    if (event.type === "request") requests++;
    else if (event.type === "progress") transfer = event;
    const { done, total, message } = transfer;
    const next = { progress: requests + done, at: performance.now() };
    // The protocol wants progress to rise, but a transfer can start over.
    if (next.progress <= last.progress || (next.at - last.at < MIN_INTERVAL_MS && done !== total)) return;
    last = next;
    const params = { progressToken, progress: next.progress, total: total && requests + total, message };
    // A client that has gone away also cancels the call.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}
