import { once } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { CallError, messageOf } from "../../core/common/failure.ts";
import { truncate } from "../../core/common/text.ts";
import type { Extracted, ExtractorAnswer, Format } from "./extraction.ts";

const PARSERS: Record<Format, () => Promise<{ parse(bytes: Uint8Array): Promise<Extracted> }>> = {
  pdf: () => import("./formats/pdf.ts"),
  docx: () => import("./formats/docx.ts"),
  xlsx: () => import("./formats/xlsx.ts"),
  pptx: () => import("./formats/pptx.ts"),
};

const format = workerData as Format;
const port = parentPort as MessagePort;

function unreadable(cause: unknown): CallError {
  const reason = truncate(messageOf(cause), 120);
  const message = `The file is damaged, protected by a password, or not really ${format.toUpperCase()} (${reason}).`;
  return new CallError("operation_failed", "document_unreadable", message);
}

async function answer(): Promise<ExtractorAnswer> {
  const [{ parse }, [bytes]] = await Promise.all([PARSERS[format](), once(port, "message")]);
  try {
    return await parse(bytes);
  } catch (error) {
    const { kind, code, message } = error instanceof CallError ? error : unreadable(error);
    return { failure: { kind, code, message } };
  }
}

port.postMessage(JSON.stringify(await answer()));
