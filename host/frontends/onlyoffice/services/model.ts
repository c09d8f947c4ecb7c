import { proxy } from "comlink";
import type { ServiceContext } from "../../../core/call/service.ts";
import { fromByteString } from "../../../core/common/bytes.ts";
import type { Deadline } from "../../../core/common/deadline.ts";
import { CallError } from "../../../core/common/failure.ts";
import type { JsonObject } from "../../../core/common/json.ts";
import { truncate } from "../../../core/common/text.ts";
import type { ModelReply, Page } from "../protocol.ts";
import { checkLength } from "./draft.ts";
import { withoutMarkdown } from "./markdown.ts";

const MAX_QUESTIONS = 16;
const MAX_DRAWING_MS = 240_000;
const MIN_PAUSE_MS = 100;
/** The pause between pulls, as a share of the answer's age, so that an hour's answer takes under 200 service calls. */
const PAUSE_PER_AGE = 1 / 20;
const THOUGHTS = { open: "<think>", close: "</think>" };

export interface Image {
  /** A `data:` URL, so that the editor fetches nothing. */
  readonly url: string;
  /** Its width over its height. */
  readonly aspect: number;
}

/** An answer in a format comes in one piece: `plain` without Markdown, and `json` without the words around it. */
type Format = "plain" | "json";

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
  async start(prompt: string, format: Format | undefined): Promise<JsonObject> {
    this.#count();
    this.#answer = new Answer(this.#page, prompt, format, this.#context.call.deadline);
    return { text: "", done: false };
  }

  async image(prompt: string): Promise<Image> {
    this.#count();
    const { deadline } = this.#context.call;
    const until = performance.now() + MAX_DRAWING_MS;
    // A provider says nothing while it draws, which may take longer than a call's deadline.
    const timer = setInterval(() => performance.now() < until && deadline.noteProgress(), 1000);
    const drawing = this.#page.askModel(
      "image",
      prompt,
      proxy(() => {}),
    );
    const reply = await deadline.race(drawing).finally(() => clearInterval(timer));
    if ("error" in reply) throw modelFailed(reply.error);
    const [, data] = /^data:image\/(?:png|jpeg|webp|gif);base64,([\w+/=]+)$/.exec(reply.text) ?? [];
    try {
      const { width, height } = await createImageBitmap(new Blob([fromByteString(atob(data ?? "")) as BlobPart]));
      return { url: reply.text, aspect: width / height };
    } catch {
      throw modelFailed("it gave no image");
    }
  }

  #count(): void {
    if (++this.#questions > MAX_QUESTIONS) {
      throw new CallError("operation_failed", "too_many_questions", `A call may ask the model ${MAX_QUESTIONS} times.`);
    }
    if (this.#questions === 1) this.#context.onFinish(() => this.#page.stopModel());
  }

  async next(): Promise<JsonObject> {
    if (this.#answer) return this.#answer.next();
    throw new CallError("input", "invalid_service_call", 'Give the model a "prompt" before pulling its answer.');
  }
}

class Answer {
  readonly #deadline: Deadline;
  readonly #format: Format | undefined;
  readonly #finished: Promise<void>;
  #streamed = "";
  #reply: ModelReply | undefined;
  #pulledLength = 0;
  #firstPulledAt: number | undefined;
  #onChunk: (() => void) | undefined;

  constructor(page: Page, prompt: string, format: Format | undefined, deadline: Deadline) {
    this.#format = format;
    this.#deadline = deadline;
    const receive = (chunk: string): void => {
      this.#streamed += chunk;
      deadline.noteProgress();
      this.#onChunk?.();
    };
    this.#finished = page.askModel("text", prompt, proxy(receive)).then((reply) => {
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
    if (this.#format && !this.#reply) return "";
    if (this.#format) return this.#format === "json" ? jsonIn(said) : withoutMarkdown(said).trim();
    return said.trimStart().replace(/\p{Cs}$/u, "");
  }
}

function jsonIn(text: string): string {
  const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  try {
    JSON.parse(json);
    return json;
  } catch {
    throw new CallError(
      "operation_failed",
      "answer_does_not_fit",
      "The model's answer is not the JSON that it was asked for. Nothing was changed.",
    );
  }
}

function modelFailed(reason: string): CallError {
  const message = `The model gave no usable answer: ${truncate(reason, 300)}.`;
  return new CallError("operation_failed", "model_failed", message);
}
