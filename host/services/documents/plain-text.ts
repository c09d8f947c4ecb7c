import { CallError } from "../../core/common/failure.ts";
import type { Chunks } from "../download.ts";
import { checkTextLength } from "./limits.ts";

/** Decodes as it reads, so that a binary file is refused at its first chunk. Drops a BOM. */
export async function readPlainText(chunks: Chunks, encoding: string): Promise<string> {
  const decoder = decoderFor(encoding);
  let text = "";
  function append(chunk: Uint8Array | undefined): void {
    let piece: string;
    try {
      piece = decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw notText(encoding);
    }
    if (piece.includes("\0")) throw notText(encoding);
    text += piece;
    checkTextLength(text.length);
  }
  for await (const chunk of chunks) append(chunk);
  append(undefined);
  return text;
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new CallError("input", "unknown_encoding", "That encoding is unknown. Try windows-1252 or utf-16le.");
  }
}

function notText(encoding: string): CallError {
  const message =
    `The file is not ${encoding} text, PDF, DOCX, XLSX or PPTX. ` +
    "If it is text, give its encoding, such as windows-1252 or utf-16le. If not, save it to disk instead.";
  return new CallError("operation_failed", "not_text", message);
}
