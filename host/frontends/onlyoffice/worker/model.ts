import { proxy } from "comlink";
import type { ServiceContext } from "../../../core/call/service.ts";
import type { Deadline } from "../../../core/common/deadline.ts";
import { CallError } from "../../../core/common/failure.ts";
import type { JsonObject } from "../../../core/common/json.ts";
import { truncate } from "../../../core/common/text.ts";
import type { ModelReply, Page } from "../protocol.ts";
import { checkLength } from "./draft.ts";

const MAX_QUESTIONS = 16;
const MIN_PAUSE_MS = 100;
/** The pause between pulls, as a share of the answer's age, so that an hour's answer takes under 200 service calls. */
const PAUSE_PER_AGE = 1 / 20;
const THOUGHTS = { open: "<think>", close: "</think>" };

/** One call's questions to the user's model. A guest starts one, then pulls its answer piece by piece. */
export class Model {
  readonly #page: Page;
  readonly #context: ServiceContext;
  #questions = 0;
  #answer: Answer | undefined;

  constructor(page: Page, context: ServiceContext) {
    this.#page = page;
    this.#context = context;
  }

  /** Asks a question, and stops the earlier answer if it is still coming. */
  async start(prompt: string): Promise<JsonObject> {
    if (++this.#questions > MAX_QUESTIONS) {
      throw new CallError("operation_failed", "too_many_questions", `A call may ask the model ${MAX_QUESTIONS} times.`);
    }
    if (!this.#answer) this.#context.onFinish(() => this.#page.stopModel());
    this.#answer = new Answer(this.#page, prompt, this.#context.call.deadline);
    return { text: "", done: false };
  }

  async next(): Promise<JsonObject> {
    if (this.#answer) return this.#answer.next();
    throw new CallError("input", "invalid_service_call", 'Give the model a "prompt" before pulling its answer.');
  }
}

class Answer {
  readonly #deadline: Deadline;
  readonly #finished: Promise<void>;
  #streamed = "";
  #reply: ModelReply | undefined;
  #pulledLength = 0;
  #firstPulledAt: number | undefined;
  #onChunk: (() => void) | undefined;

  constructor(page: Page, prompt: string, deadline: Deadline) {
    this.#deadline = deadline;
    const receive = (chunk: string): void => {
      this.#streamed += chunk;
      deadline.noteProgress();
      this.#onChunk?.();
    };
    this.#finished = page.askModel(prompt, proxy(receive)).then((reply) => {
      this.#reply = reply;
    });
  }

  /** All the text that has come since the last pull. It is empty only when the answer is done. */
  async next(): Promise<JsonObject> {
    if (this.#firstPulledAt !== undefined) {
      const pauseMs = Math.max(MIN_PAUSE_MS, (performance.now() - this.#firstPulledAt) * PAUSE_PER_AGE);
      await this.#waitUntil((wake) => setTimeout(wake, pauseMs));
    }
    while (!this.#reply && this.#text().length <= this.#pulledLength) {
      await this.#waitUntil((wake) => {
        this.#onChunk = wake;
      });
    }
    const text = this.#text();
    if (!text) throw modelFailed("its answer was empty");
    const piece = text.slice(this.#pulledLength);
    this.#pulledLength = text.length;
    this.#firstPulledAt ??= performance.now();
    return { text: piece, done: this.#reply !== undefined };
  }

  #waitUntil(arrange: (wake: () => void) => void): Promise<void> {
    return this.#deadline.race(Promise.race([this.#finished, new Promise<void>(arrange)]));
  }

  /** The answer so far, without a reasoning model's thoughts, and without an end that the next chunk may complete. */
  #text(): string {
    if (this.#reply && "error" in this.#reply) throw modelFailed(this.#reply.error);
    const text = (this.#reply?.text ?? this.#streamed).trim();
    checkLength(text);
    if (!this.#reply && THOUGHTS.open.startsWith(text)) return "";
    const said = text.startsWith(THOUGHTS.open) ? text.split(THOUGHTS.close).slice(1).join(THOUGHTS.close) : text;
    return said.trimStart().replace(/\p{Cs}$/u, "");
  }
}

function modelFailed(reason: string): CallError {
  const message = `The model gave no usable answer: ${truncate(reason, 300)}.`;
  return new CallError("operation_failed", "model_failed", message);
}
