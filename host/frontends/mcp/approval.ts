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
import type { Batch } from "../../core/call/batch.ts";
import { canonicalJson, isJsonObject } from "../../core/common/json.ts";
import { printable } from "../../core/common/text.ts";
import type { Approval, ApprovalRequest } from "../../core/gate/approval.ts";
import type { Preview, Shown } from "../../core/model/review.ts";
import { sha256 } from "../../node/sha256.ts";
import type { Store } from "../../state/store/store.ts";

export const ANSWER_WITHIN_MS: number = 10 * 60_000;

/** No person reads a question and declines it faster than this. */
const READING_MS = 1000;
/** Bounds the open tickets that one user can pile up in the store. */
const TICKETS_PER_MINUTE = 600;
/** Longer arguments would bury the preview. */
const MAX_ARGUMENTS_SHOWN = 300;

const STALE =
  "This approval was used already, has expired or belongs to another call, so this request ran nothing. " +
  "If the call is still needed, make it anew.";

/** What came of putting one question about a batch. */
export interface Answer {
  readonly approval: Approval;
  /** False if no person can have decided: the form was dismissed, or declined at once. */
  readonly isDecided: boolean;
  /** By `digestOf`, what was shown of each call that the question was about. Absent if this very batch showed it. */
  readonly shown?: readonly (readonly [digest: string, shown: Shown])[];
}

export const UNASKED: Answer = { approval: "unasked", isDecided: false };

interface Ticket {
  readonly askedAt: number;
  readonly shown: NonNullable<Answer["shown"]>;
}

/** Before revision 2026-07-28 the call waits for its answer, so there is nothing that could be replayed. */
export async function askInCall({ mcpReq }: ServerContext, batch: Batch): Promise<Answer> {
  const params = await questionAbout(batch);
  const askedAt = Date.now();
  const options = { timeout: ANSWER_WITHIN_MS, signal: batch.questions[0]?.signal };
  return mcpReq.send({ method: "elicitation/create", params }, options).then(
    (reply) => answerIn(reply, askedAt),
    () => UNASKED,
  );
}

/**
 * Since revision 2026-07-28 the question ends the call, and the client repeats the call with the answer and our
 * ticket, perhaps to another host. Resolves to the answer, or else to what the client gets in place of a result.
 * A ticket is stored under `request`, all that the client sent, so any other call can neither use it nor spend it.
 */
export async function askByTicket(
  { mcpReq }: ServerContext,
  batch: Batch,
  request: object,
  store: Store,
): Promise<Answer | InputRequiredResult | ProtocolError> {
  const bind = (ticket: string): string => sha256(canonicalJson([ticket, request]));
  const brought = mcpReq.requestState();
  if (typeof brought === "string") {
    const { askedAt, shown }: Ticket = JSON.parse((await store.take(bind(brought))) ?? '{"shown":[]}');
    const digests = new Set(batch.questions.map(digestOf));
    if (!shown.some(([digest]) => digests.has(digest))) {
      return new ProtocolError(ProtocolErrorCode.InvalidParams, STALE, { reason: "invalid_request_state" });
    }
    const reply = mcpReq.inputResponses?.approval;
    if (reply) return { ...answerIn(reply, askedAt), shown };
  }
  if ((await store.rateLimiter.take(`tickets ${batch.questions[0]?.user}`, TICKETS_PER_MINUTE)) > 0) return UNASKED;
  const question = await questionAbout(batch);
  const digests = batch.questions.map(digestOf);
  const ticket: Ticket = { askedAt: Date.now(), shown: batch.shown().map((each, at) => [digests[at] as string, each]) };
  const requestState = randomUUID();
  await store.offer(bind(requestState), JSON.stringify(ticket), ANSWER_WITHIN_MS);
  return inputRequired({ requestState, inputRequests: { approval: inputRequired.elicit(question) } });
}

/** Hands an answer to the batch. A yes counts only for the calls that were shown, each once. */
export function applyTo(batch: Batch, { approval, shown }: Answer): void {
  if (approval !== true || !shown) {
    batch.answer(batch.questions.map(() => approval));
    return;
  }
  const left = [...shown];
  const found = batch.questions.map(digestOf).map((digest) => {
    const at = left.findIndex(([each]) => each === digest);
    return at < 0 ? undefined : left.splice(at, 1)[0]?.[1];
  });
  batch.answer(
    found.map((each) => (each ? true : "unasked")),
    found.map((each) => each ?? { readers: [] }),
  );
}

/** Whether a repeated call brings a person's no, which must stand even if the tool has been granted since. */
export function bringsRefusal({ mcpReq }: ServerContext): boolean {
  return [false, "unconfirmed"].includes(approvalOf(mcpReq.inputResponses?.approval));
}

function digestOf(request: ApprovalRequest): string {
  return sha256(canonicalJson([request.packageDigest, request.tool, request.account, request.arguments]));
}

/** Rejects if every call turns out sure to fail, so that there is nothing to ask. */
async function questionAbout(batch: Batch): Promise<ElicitRequestFormParams> {
  const preview = await batch.preview();
  const { questions } = batch;
  const title = questions.length === 1 ? "Run this call once" : `Run these ${questions.length} calls once`;
  // A required box, because some clients accept an empty form without showing it.
  const approve = { type: "boolean", title, default: false } as const;
  const requestedSchema = { type: "object", properties: { approve }, required: ["approve"] };
  return { message: messageFor(preview, questions), requestedSchema } as ElicitRequestFormParams;
}

function messageFor({ text }: Preview, [first, ...others]: readonly ApprovalRequest[]): string {
  const call = printable(`${first?.tool} ${JSON.stringify(first?.arguments)}`);
  const details =
    others.length === 0 && call.length <= MAX_ARGUMENTS_SHOWN
      ? call
      : "Dismiss this to see every argument on the review page.";
  // Indented text stays literal in clients that render Markdown.
  return `Allow this?\n\n${`${text}\n${details}`.replace(/^/gm, "    ")}`;
}

function answerIn(reply: unknown, askedAt: number): Answer {
  const approval = approvalOf(reply);
  const wasRead = approval === "unconfirmed" && Date.now() - askedAt >= READING_MS;
  return { approval, isDecided: typeof approval === "boolean" || wasRead };
}

function approvalOf(reply: unknown): Approval {
  if (!isJsonObject(reply) || reply.action === "cancel") return "unasked";
  // Some clients offer elicitation, and then decline without showing the question.
  if (reply.action !== "accept") return "unconfirmed";
  return isJsonObject(reply.content) && reply.content.approve === true;
}
