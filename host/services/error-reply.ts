import type { JsonObject } from "../core/common/json.ts";
import { decodeText } from "../core/common/text.ts";
import type { Reply } from "../core/egress/egress.ts";

/** Ends a service's work and hands the server's reply to the guest, which alone knows what it means. */
export class ErrorReply extends Error {
  readonly status: number;
  readonly result: JsonObject;

  constructor(reply: Reply) {
    super(`The server answered ${reply.status}.`);
    this.status = reply.status;
    this.result = { error_reply: { status: reply.status, body: decodeText(reply.body) } };
  }
}
