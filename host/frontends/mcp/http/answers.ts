// Before revision 2026-07-28 a client answers a question in a request of its own, which may reach any host.
// The store carries the answer to the host whose call is waiting.
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCResponse } from "@modelcontextprotocol/server";
import type { Store } from "../../../state/store/store.ts";
import { ANSWER_WITHIN_MS } from "../approval.ts";

const POLL_MS = 200;
const COLLECT_WITHIN_MS = 60_000;

/** Records a question as open, so that any host accepts its answer. Call it before the question is sent. */
export function expectAnswer(store: Store, user: string, questionId: string): Promise<void> {
  return store.offer(`question ${questionId} ${user}`, "open", ANSWER_WITHIN_MS);
}

/** Stores an answer for the waiting host, if it is the first to an open question of this user. */
export async function deliverAnswer(store: Store, user: string, answer: JSONRPCResponse): Promise<void> {
  if (await store.take(`question ${answer.id} ${user}`)) {
    await store.offer(`answer ${answer.id}`, JSON.stringify(answer), COLLECT_WITHIN_MS);
  }
}

/** Polls the store for the answer. Once `isWanted` says no, it withdraws the question, so that nothing is left. */
export async function collectAnswer(
  store: Store,
  user: string,
  questionId: string,
  isWanted: () => boolean,
): Promise<JSONRPCResponse | undefined> {
  while (isWanted()) {
    await sleep(POLL_MS);
    const answer = await store.take(`answer ${questionId}`);
    if (answer) return JSON.parse(answer);
  }
  await store.take(`question ${questionId} ${user}`);
  return undefined;
}
