import type { ServerContext } from "@modelcontextprotocol/server";
import type { CallEvent } from "../../core/model/call.ts";

const MIN_INTERVAL_MS = 100;
/** Well within the 60 seconds after which most clients give up on a call that sends no progress. */
const WAITING_INTERVAL_MS = 5000;

/**
 * Progress notifications for one call, if the client asked for them. Each request counts one step, as does each few
 * seconds of waiting, and a transfer adds its bytes.
 */
export class Progress {
  readonly #request: ServerContext["mcpReq"];
  #steps = 0;
  #transfer: { done: number; total?: number; message?: string } = { done: 0 };
  #last = { progress: 0, at: -Infinity };

  constructor({ mcpReq }: ServerContext) {
    this.#request = mcpReq;
  }

  readonly onEvent = (event: CallEvent): void => {
    if (event.type === "request") this.#steps++;
    else if (event.type === "progress") this.#transfer = event;
    this.#send(this.#transfer.message);
  };

  /** Keeps the client from timing out while nothing else is sent, such as while a person reads. */
  async whileWaiting<T>(answer: Promise<T>, message: string): Promise<T> {
    const timer = setInterval(() => {
      this.#steps++;
      this.#send(message);
    }, WAITING_INTERVAL_MS);
    return answer.finally(() => clearInterval(timer));
  }

  #send(message: string | undefined): void {
    const progressToken = this.#request._meta?.progressToken;
    if (progressToken === undefined) return;
    const { done, total } = this.#transfer;
    const [last, next] = [this.#last, { progress: this.#steps + done, at: performance.now() }];
    // The protocol wants progress to rise, but a transfer can start over.
    if (next.progress <= last.progress || (next.at - last.at < MIN_INTERVAL_MS && done !== total)) return;
    this.#last = next;
    const params = { progressToken, progress: next.progress, total: total && this.#steps + total, message };
    // A client that has gone away also cancels the call.
    this.#request.notify({ method: "notifications/progress", params }).catch(() => {});
  }
}
