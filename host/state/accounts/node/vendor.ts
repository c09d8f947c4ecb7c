// Requests that the host itself makes to a vendor. They pass the same address checks and proxy as a tool's, and no
// redirect is followed.
import { Deadline } from "../../../core/common/deadline.ts";
import { CallError, messageOf } from "../../../core/common/failure.ts";
import { type Json, tryParseJson, valueAt } from "../../../core/common/json.ts";
import { MIB } from "../../../core/common/limits.ts";
import { decodeText, encodeText } from "../../../core/common/text.ts";
import type { HeaderMap, HostTransport } from "../../../core/egress/egress.ts";
import { type Endpoints, sentUrl } from "../../../core/egress/endpoints.ts";
import { readBody } from "../../../core/egress/reply.ts";
import { inflate } from "../../../node/transport/inflate.ts";
import { createNodeTransport } from "../../../node/transport/transport.ts";

const TIMEOUT_MS = 20_000;

interface VendorRequest {
  readonly url: URL;
  readonly headers: HeaderMap;
  /** Makes it a POST. */
  readonly form?: URLSearchParams;
  /** Given for a request to a person's own site: the hosts that may have a private address. */
  readonly privateSites?: readonly string[] | undefined;
}

export interface VendorReply {
  readonly status: number;
  /** Undefined if the body is not JSON. */
  readonly json: Json | undefined;
}

export async function sendToVendor(
  { url, headers, form, privateSites }: VendorRequest,
  endpoints: Endpoints,
  transport?: HostTransport,
): Promise<VendorReply> {
  const network = createNodeTransport({ endpoints, privateSites });
  const deadline = new Deadline(TIMEOUT_MS);
  try {
    const reply = await (transport ?? network.transport)({
      method: form ? "POST" : "GET",
      url: sentUrl(url, endpoints),
      headers: { accept: "application/json", ...headers, "user-agent": "toolcell" },
      body: form && encodeText(form.toString()),
      isSite: privateSites !== undefined,
      deadline,
    });
    return { status: reply.status, json: tryParseJson(decodeText(await readBody(reply, MIB, inflate))) };
  } catch (error) {
    throw vendorUnavailable(url, deadline.reason ? "no reply came in time" : messageOf(error));
  } finally {
    deadline.finish();
    await network.close();
  }
}

export function vendorUnavailable(url: URL, reason: string): CallError {
  const message = `The sign-in request to ${url.host} failed: ${reason.replace(/\.$/, "")}. Try again.`;
  return new CallError("operation_failed", "sign_in_unavailable", message);
}

/** The text or number at a JSON pointer (RFC 6901). */
export function textAt(json: Json | undefined, pointer: string | undefined): string | undefined {
  if (pointer === undefined) return undefined;
  const value = valueAt(json, pointer);
  return (typeof value === "string" && value !== "") || typeof value === "number" ? String(value) : undefined;
}
