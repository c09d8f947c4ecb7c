// An upload session: the address that a server gives out for the bytes of one file. It stays in the host.
import { CallError } from "../../core/common/failure.ts";
import type { Admitted } from "../../core/egress/admission.ts";
import type { Body, Egress, HeaderMap, Reply } from "../../core/egress/egress.ts";
import { refusal } from "../../core/egress/refusal.ts";
import { isSuccess } from "../../core/egress/reply.ts";
import { ErrorReply } from "../error-reply.ts";

export interface Session {
  /** The server's reply to the opening request. */
  readonly reply: Reply;
  /** Sends one PUT, once: only the caller knows where to resume. */
  put(headers: HeaderMap, body: Body, length?: number): Promise<Reply>;
}

/** Sends the opening request of an admitted upload. It may be sent again for a session that the server has lost. */
export async function openSession(egress: Egress, opening: Admitted): Promise<Session> {
  const { location, ...reply } = await egress.announce(opening);
  if (!isSuccess(reply.status)) throw new ErrorReply(reply);
  if (!location) throw badReply("opened no upload session");
  let open = true;
  return {
    reply,
    async put(headers, body, length) {
      if (!open) throw refusal("route_already_used", "its upload is over");
      const answer = await egress.followUp(opening, { location, method: "PUT", headers, body, length });
      open = !isSuccess(answer.status);
      return answer;
    },
  };
}

export function badReply(problem: string): CallError {
  return new CallError("operation_failed", "upload_failed", `The server ${problem}. Try again later.`);
}
