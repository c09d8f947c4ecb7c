// Tool calls and their approval questions, before revision 2026-07-28. There a client answers in a request of its
// own, which may reach any host, so the store carries the answer to the host whose call is waiting.

import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCMessage, JSONRPCRequest, JSONRPCResponse, Transport } from "@modelcontextprotocol/server";
import type { Store } from "../../../state/store/store.ts";
import { ANSWER_WITHIN_MS } from "../approval.ts";

/** How often to write to the stream while a person thinks, because proxies cut a silent one. */
const KEEP_ALIVE_MS = 15_000;
const POLL_MS = 200;
const COLLECT_WITHIN_MS = 60_000;

const STREAM_HEADERS = { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" };

/**
 * Carries one tool call of a revision before 2026-07-28. The SDK's stateless transport cannot take back the answer to
 * a question, so such clients could never approve. The reply is JSON, or an event stream if something precedes it.
 */
export class CallTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #response: ServerResponse;
  readonly #store: Store;
  readonly #user: string;

  constructor(response: ServerResponse, store: Store, user: string) {
    this.#response = response;
    this.#store = store;
    this.#user = user;
  }

  get #isOpen(): boolean {
    return !this.#response.writableEnded && !this.#response.destroyed;
  }

  async start(): Promise<void> {
    this.#response.once("close", () => {
      if (!this.#response.writableEnded) this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#isOpen) return;
    if ("method" in message) return "id" in message ? this.#ask(message) : this.#sendEvent(message);
    if (this.#response.headersSent) {
      this.#sendEvent(message);
      this.#response.end();
    } else {
      this.#response.setHeader("content-type", "application/json").end(JSON.stringify(message));
    }
  }

  /** Cancels the call. */
  async close(): Promise<void> {
    this.#write("");
    this.#response.end();
    this.onclose?.();
  }

  async #ask(question: JSONRPCRequest): Promise<void> {
    // Give the question a unique id, because each server instance numbers its requests from zero.
    const id = randomUUID();
    await expectAnswer(this.#store, this.#user, id);
    this.#sendEvent({ ...question, id });
    const keepAlive = setInterval(() => this.#write(":\n\n"), KEEP_ALIVE_MS);
    try {
      const answer = await collectAnswer(this.#store, this.#user, id, () => this.#isOpen);
      if (answer) this.onmessage?.({ ...answer, id: question.id });
    } finally {
      clearInterval(keepAlive);
    }
  }

  #sendEvent(message: JSONRPCMessage): void {
    this.#write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }

  #write(text: string): void {
    if (!this.#isOpen) return;
    if (!this.#response.headersSent) this.#response.writeHead(200, STREAM_HEADERS);
    this.#response.write(text);
  }
}

/** Records a question as open, so that any host accepts its answer. Call it before the question is sent. */
function expectAnswer(store: Store, user: string, questionId: string): Promise<void> {
  return store.offer(`question ${questionId} ${user}`, "open", ANSWER_WITHIN_MS);
}

/** Stores an answer for the waiting host, if it is the first to an open question of this user. */
export async function deliverAnswer(store: Store, user: string, answer: JSONRPCResponse): Promise<void> {
  if (await store.take(`question ${answer.id} ${user}`)) {
    await store.offer(`answer ${answer.id}`, JSON.stringify(answer), COLLECT_WITHIN_MS);
  }
}

/** Polls the store for the answer. Once `isWanted` says no, it withdraws the question, so that nothing is left. */
async function collectAnswer(
  store: Store,
  user: string,
  questionId: string,
  isWanted: () => boolean,
): Promise<JSONRPCResponse | undefined> {
  while (isWanted()) {
    await sleep(POLL_MS);
    const answer = await store.take(`answer ${questionId}`);
    if (answer) return JSON.parse(answer);
  }
  await store.take(`question ${questionId} ${user}`);
  return undefined;
}
