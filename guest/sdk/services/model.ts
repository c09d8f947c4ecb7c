// The model that the user has chosen in ONLYOFFICE. The action never sees its key.
import { Failure, FailureKind, Json, parse, service } from "../index";
import { tryDecode } from "../json/value";

class Pull {
  /** Starts a question. Without it, the host waits for more of the answer. */
  prompt: string | null = null;
  format: string | null = null;
}

class Piece {
  text!: string;
  done!: bool;
}

class Description {
  prompt!: string;
}

class Drawn {
  image!: string;
}

const drawing = service<Description, Drawn>("model.image");
const model = service<Pull, Piece>("model.ask");

/**
 * An answer that is still arriving.
 *
 * ```ts
 * const answer = ask("Explain entropy");
 * while (!answer.done) log(LogLevel.Info, answer.next());
 * ```
 */
export class Answer {
  done: bool = false;
  private pieces: string[] = [];

  /** Waits for the text that has come since the last call. */
  next(): string {
    const piece = model.call({ prompt: null, format: null });
    this.done = piece.done;
    this.pieces.push(piece.text);
    return piece.text;
  }

  /** Waits for the end, and gives the answer from its start. */
  whole(): string {
    while (!this.done) this.next();
    return this.pieces.join("");
  }
}

/** One answer arrives at a time: asking again ends the one before. */
export function ask(prompt: string): Answer {
  model.call({ prompt, format: null });
  return new Answer();
}

/** The whole answer, without the Markdown that models write unasked. */
export function askText(prompt: string): string {
  model.call({ prompt, format: "plain" });
  return new Answer().whole();
}

/** The JSON object in the answer. Say in the prompt what it should look like. */
export function askJson<T>(prompt: string): T {
  model.call({ prompt, format: "json" });
  const value = tryDecode<T>(parse<Json>(new Answer().whole()));
  if (value) return value;
  const message = "The model's answer does not have the form that it was asked for. Nothing was changed.";
  throw new Failure(FailureKind.OperationFailed, "answer_does_not_fit", message);
}

/** Has the user's image model draw, and returns a handle for `Block.image`. */
export function drawImage(prompt: string): string {
  return drawing.call({ prompt }).image;
}
