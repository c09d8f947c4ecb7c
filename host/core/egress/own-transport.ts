import { CallError } from "../common/failure.ts";
import { encodeText } from "../common/text.ts";
import type { Body, HeaderMap, HostTransport, Transport, TransportReply } from "./egress.ts";

/** Puts the replies of a caller's own transport into the form that the host relies on, or fails naming the fault. */
export function adoptTransport(given: Transport): HostTransport {
  return async ({ method, url, headers, body, deadline }) => {
    // `fetch` and most other clients inflate a body, yet leave the header that calls it compressed.
    headers["accept-encoding"] = "identity";
    const request = {
      method,
      url,
      headers,
      body,
      get signal(): AbortSignal {
        return deadline.signal;
      },
    };
    const reply: Partial<TransportReply> | undefined = await given(request);
    const status = reply?.status;
    if (status === undefined || !Number.isInteger(status) || status < 100 || status > 999) {
      throw misshapen("status must be a number such as 200");
    }
    return { status, headers: headersOf(reply?.headers ?? {}), body: bodyOf(reply?.body ?? "") };
  };
}

function headersOf(given: HeaderMap | Iterable<[string, string]>): HeaderMap {
  const headers: HeaderMap = {};
  for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given)) {
    if (value !== undefined) headers[name.toLowerCase()] = String(value);
  }
  return headers;
}

function bodyOf(given: unknown): Body {
  if (given instanceof Uint8Array) return given;
  return Symbol.asyncIterator in Object(given) ? chunksAsBytes(given as AsyncIterable<unknown>) : bytesOf(given);
}

async function* chunksAsBytes(chunks: AsyncIterable<unknown>): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) yield bytesOf(chunk);
}

function bytesOf(given: unknown): Uint8Array {
  if (typeof given === "string") return encodeText(given);
  if (given instanceof ArrayBuffer) return new Uint8Array(given);
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  throw misshapen("body must be a Uint8Array, or an async iterable of them");
}

function misshapen(problem: string): CallError {
  return new CallError("operation_failed", "malformed_reply", `In a reply of the host's transport, ${problem}.`, true);
}
