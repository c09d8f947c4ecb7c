import { pipeline } from "node:stream/promises";
import type { Deadline } from "../../core/common/deadline.ts";
import { CallError } from "../../core/common/failure.ts";
import { tryParseJson } from "../../core/common/try-json.ts";
import type { Chunks } from "../download.ts";
import type { Extracted, ExtractorAnswer } from "./extraction.ts";
import type { ExtractorProcess } from "./extractor-processes.ts";
import { checkTextLength, MAX_TEXT_CHARS, MEMORY_PER_CHAR } from "./limits.ts";
import type { Reserve } from "./memory-budget.ts";

/** Has `child` parse a document. It is given nothing else. */
export async function extract(
  child: ExtractorProcess,
  chunks: Chunks,
  deadline: Deadline,
  reserve: Reserve,
): Promise<Extracted> {
  const failedToStart = new Promise<never>((_resolve, reject) => child.on("error", () => reject(crashed())));
  const sent = pipeline(chunks, child.stdin).catch((error: NodeJS.ErrnoException) => {
    // A process that stops listening says why in its answer, or by giving none.
    if (typeof error.syscall !== "string" && error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
  const answered = sent.then(() => readAnswer(child.stdout.setEncoding("utf8"), reserve));
  const answer = await deadline.race(Promise.race([answered, failedToStart]));
  if ("failure" in answer) throw new CallError(answer.failure.kind, answer.failure.code, answer.failure.message);
  return answer;
}

/** Each line is the process's size in bytes, until one is the answer. */
async function readAnswer(pieces: AsyncIterable<string>, reserve: Reserve): Promise<ExtractorAnswer> {
  let line = "";
  for await (const piece of pieces) {
    for (const part of piece.split(/(?<=\n)/)) {
      line += part;
      // Quotes and line ends take two characters each in JSON.
      checkTextLength(line.length / 2);
      reserve(Math.min(line.length, MAX_TEXT_CHARS) * MEMORY_PER_CHAR);
      if (!part.endsWith("\n")) continue;
      const message = tryParseJson<number | ExtractorAnswer>(line);
      if (!message) throw crashed();
      if (typeof message !== "number") return message;
      reserve(message);
      line = "";
    }
  }
  throw crashed();
}

function crashed(): CallError {
  const message = "The process that reads documents stopped without an answer. The file may be too complex.";
  return new CallError("operation_failed", "extraction_failed", message);
}
