// What `approve` and `deny` share.
import { SetupError } from "../../core/common/failure.ts";
import { LOCAL_USER } from "../../core/model/call.ts";
import type { WaitingRequest } from "../../state/waiting/records.ts";
import { type AnsweredBy, Waiting } from "../../state/waiting/waiting.ts";
import { type StoredFlags, withStore } from "./stored.ts";

export function withWaiting<T>(flags: StoredFlags, work: (waiting: Waiting) => Promise<T>): Promise<T> {
  return withStore(flags, (store) => work(new Waiting(store)));
}

export async function findRequest(waiting: Waiting, user: string, typed: string): Promise<WaitingRequest> {
  const id = typed.trim().toLowerCase();
  return (await waiting.find(user, id)) ?? gone(user, id);
}

/** Stores the answer, and says what happens next. */
export async function giveAnswer(
  waiting: Waiting,
  user: string,
  request: WaitingRequest,
  approved: readonly boolean[],
  by: AnsweredBy,
): Promise<void> {
  if (!(await waiting.answer(user, request, approved, by))) gone(user, request.id);
  const count = approved.filter(Boolean).length;
  if (count === 0) return console.log(`Denied ${request.id}.`);
  const part = count < approved.length ? `${count} of the ${approved.length} calls of ` : "";
  console.log(`Approved ${part}${request.id}. If the agent has stopped waiting, tell it to try again within an hour.`);
}

export function userFlag(user: string): string {
  return user === LOCAL_USER ? "" : ` --user ${user}`;
}

function gone(user: string, id: string): never {
  const causes = "It was answered, has expired, was replaced by a newer one, or is another user's";
  throw new SetupError(`No request ${id} waits. ${causes}. To see what waits: toolcell approve${userFlag(user)}`);
}
