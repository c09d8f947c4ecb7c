import { pipeline } from "node:stream/promises";
import type { Deadline } from "../../core/common/deadline.ts";
import { CallError } from "../../core/common/failure.ts";
import { tryParseJson } from "../../core/common/try-json.ts";
import type { Chunks } from "../download.ts";
import type { Extracted, ExtractorAnswer } from "./extraction.ts";
import type { ExtractorProcess } from "./extractor-processes.ts";
import { checkTextLength } from "./limits.ts";

/** Has `child` parse a document. It is given nothing else. */
export async function extract(child: ExtractorProcess, chunks: Chunks, deadline: Deadline): Promise<Extracted> {
  const failedToStart = new Promise<never>((_resolve, reject) => child.on("error", () => reject(crashed())));
  const sent = pipeline(chunks, child.stdin).catch((error: NodeJS.ErrnoException) => {
    // A process that stops listening says why in its answer, or by giving none.
    if (typeof error.syscall !== "string" && error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
  const answered = sent.then(() => readAnswer(child.stdout.setEncoding("utf8")));
  const answer = await deadline.race(Promise.race([answered, failedToStart]));
  if ("failure" in answer) throw new CallError(answer.failure.kind, answer.failure.code, answer.failure.message);
  return answer;
}

async function readAnswer(pieces: AsyncIterable<string>): Promise<ExtractorAnswer> {
  let json = "";
  for await (const piece of pieces) {
    json += piece;
    // Quotes and line ends take two characters each in JSON.
    checkTextLength(json.length / 2);
  }
  const answer = tryParseJson<ExtractorAnswer>(json);
  if (!answer) throw crashed();
  return answer;
}

function crashed(): CallError {
  const message = "The process that reads documents stopped without an answer. The file may be too complex.";
  return new CallError("operation_failed", "extraction_failed", message);
}
