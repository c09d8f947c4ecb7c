import type { TransportReply, TransportRequest } from "../../../core/egress/egress.ts";
import { requirePublic } from "../../../core/egress/public-address.ts";
import { refusal } from "../../../core/egress/refusal.ts";

/** Sends a request from a browser, which shows neither the address behind a name nor where a redirect leads. */
export async function fetchTransport({
  method,
  url,
  headers,
  body,
  deadline,
}: TransportRequest): Promise<TransportReply> {
  const { protocol, hostname } = new URL(url);
  if (protocol !== "https:") throw refusal("target_not_allowed", "only HTTPS is allowed");
  const address = /(^|\.)localhost\.?$/.test(hostname) ? "127.0.0.1" : hostname.replace(/^\[|\]$/g, "");
  if (/^[\d.]+$|:/.test(address)) await requirePublic(hostname, [address]);
  // The browser sets these two itself, and decompresses the reply.
  const { "user-agent": _agent, "accept-encoding": _accepted, ...sent } = headers;
  const reply = await fetch(url, {
    method,
    headers: sent,
    body: body as BodyInit | undefined,
    signal: deadline.signal,
    credentials: "omit",
    referrerPolicy: "no-referrer",
    redirect: "manual",
  });
  if (reply.type === "opaqueredirect") throw refusal("redirect_not_allowed", "a browser hides where a redirect leads");
  const { "content-encoding": _encoding, ...received } = Object.fromEntries(reply.headers);
  return { status: reply.status, headers: received, body: reply.body ? readAll(reply.body) : new Uint8Array() };
}

/** Iterates over a stream, which Chromium cannot do itself before version 124. */
async function* readAll(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}
