// Approvals through elicitation. None of them can answer "always": nothing reachable over MCP may grant.
import { randomUUID } from "node:crypto";
import {
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { canonicalJson, isJsonObject } from "../../core/common/json.ts";
import type { Approval, ApprovalRequest } from "../../core/gate/approval.ts";
import { sha256 } from "../../node/sha256.ts";
import { approvalQuestion } from "../../state/grants/question.ts";
import type { Store } from "../../state/store/store.ts";

export const ANSWER_WITHIN_MS: number = 10 * 60_000;

/** Bounds the open tickets that one user can pile up in the store. */
const TICKETS_PER_MINUTE = 600;

const STALE =
  "This approval was used already, has expired or belongs to another call, so this request ran nothing. " +
  "If the call is still needed, make it anew.";

/** Before revision 2026-07-28 the call waits for its answer, so there is nothing that could be replayed. */
export async function askInCall({ mcpReq }: ServerContext, request: ApprovalRequest): Promise<Approval> {
  const options = { timeout: ANSWER_WITHIN_MS, signal: request.signal };
  return mcpReq
    .send({ method: "elicitation/create", params: question(request) }, options)
    .then(approvalOf, () => "unasked");
}

/**
 * Since revision 2026-07-28 the question ends the call, and the client repeats the call with the answer and our
 * ticket, perhaps to another host. Resolves to the answer, or else to what the client gets in place of a result.
 */
export async function askByTicket(
  { mcpReq }: ServerContext,
  request: ApprovalRequest,
  store: Store,
): Promise<Approval | InputRequiredResult | ProtocolError> {
  const ticket = mcpReq.requestState();
  const answer = mcpReq.inputResponses?.approval;
  if (typeof ticket === "string") {
    const isOpen = await store.take(bind(ticket, request));
    if (!isOpen) return new ProtocolError(ProtocolErrorCode.InvalidParams, STALE, { reason: "invalid_request_state" });
    if (answer) return approvalOf(answer);
  }
  if ((await store.rateLimiter.take(`tickets ${request.user}`, TICKETS_PER_MINUTE)) > 0) return "unasked";
  const requestState = randomUUID();
  await store.offer(bind(requestState, request), "open", ANSWER_WITHIN_MS);
  return inputRequired({ requestState, inputRequests: { approval: inputRequired.elicit(question(request)) } });
}

/** Whether a repeated call brings a person's no, which must stand even if the tool has been granted since. */
export function bringsRefusal({ mcpReq }: ServerContext): boolean {
  return [false, "unconfirmed"].includes(approvalOf(mcpReq.inputResponses?.approval));
}

/** A ticket is stored under all that was approved, so any other call can neither use it nor spend it. */
function bind(ticket: string, request: ApprovalRequest): string {
  const approved = [ticket, request.user, request.packageDigest, request.tool, request.account, request.arguments];
  return sha256(canonicalJson(approved));
}

function question(request: ApprovalRequest): ElicitRequestFormParams {
  // Indented text stays literal in clients that render Markdown.
  const message = approvalQuestion(request)
    .replace("\n", "\n\n")
    .replace(/\n(?=.)/g, "\n    ");
  // A required box, because some clients accept an empty form without showing it.
  const approve = { type: "boolean", title: "Run this call once", default: false } as const;
  return { message, requestedSchema: { type: "object", properties: { approve }, required: ["approve"] } };
}

function approvalOf(answer: unknown): Approval {
  if (!isJsonObject(answer) || answer.action === "cancel") return "unasked";
  // Some clients offer elicitation, and then decline without showing the question.
  if (answer.action !== "accept") return "unconfirmed";
  return isJsonObject(answer.content) && answer.content.approve === true;
}
