// The only place where a request is sent again.

import type { Deadline } from "../common/deadline.ts";
import { CallError } from "../common/failure.ts";
import { decodeText } from "../common/text.ts";
import type { Call } from "../model/call.ts";
import type { Reply } from "./egress.ts";

/** Why a request is worth another attempt. */
export type RetryReason = "fault" | "throttled";

/** A fault passes quickly or not at all. A quota is often by the minute, so its waits add up to one. */
const BACKOFF: Readonly<Record<RetryReason, { firstWaitMs: number; retries: number }>> = {
  fault: { firstWaitMs: 200, retries: 3 },
  throttled: { firstWaitMs: 1000, retries: 7 },
};
const LONGEST_WAIT_MS = 16_000;
const SERVER_FAULTS: readonly number[] = [500, 502, 503, 504];

interface Steps<R extends Reply> {
  /** `attempt` counts from 1. `unsure`: an earlier one may have taken effect. */
  send(attempt: number, unsure: boolean): Promise<R>;
  /** After a 401: whether there is a new credential to try. */
  renew(): Promise<boolean>;
}

interface Outcome<R extends Reply> {
  readonly last: R | CallError;
  /** Some attempt may have taken effect without saying so. */
  readonly unsure: boolean;
}

/** Tries until a reply is final, or trying again would be unsafe or too late. Rejects only if the call has ended. */
export async function retry<R extends Reply>(call: Call, repeatable: boolean, steps: Steps<R>): Promise<Outcome<R>> {
  const { deadline } = call;
  const retries = { fault: 0, throttled: 0 };
  let unsure = false;
  let renewed = false;
  for (let attempt = 1; ; attempt++) {
    let last: R | CallError;
    try {
      last = await steps.send(attempt, unsure);
      if (last.status === 401 && !renewed) {
        renewed = true;
        if (await steps.renew()) continue;
      }
    } catch (error) {
      deadline.throwIfEnded();
      if (!(error instanceof CallError)) throw error;
      last = error;
    }
    const mayHaveActed = last instanceof CallError ? last.requestSent : last.status >= 500;
    unsure ||= mayHaveActed;
    const reason = repeatable || !mayHaveActed ? retryReason(last, call) : undefined;
    const retryAfter = last instanceof CallError ? undefined : last.headers["retry-after"];
    const again = reason && ++retries[reason] <= BACKOFF[reason].retries;
    if (!again || !(await backOff(deadline, reason, retries[reason], retryAfter))) return { last, unsure };
  }
}

/** Undefined for a reply or a failure that is final. */
export function retryReason(last: Reply | CallError, call: Call): RetryReason | undefined {
  if (last instanceof CallError) return last.code === "transport_error" ? "fault" : undefined;
  if (SERVER_FAULTS.includes(last.status)) return "fault";
  const words = call.package.definition.throttled[last.status];
  const text = words && decodeText(last.body);
  return last.status === 429 || words?.some((word) => text?.includes(word)) ? "throttled" : undefined;
}

/** Waits twice as long before each retry (counted from 1), with jitter. False, at once, if the deadline leaves no room. */
export async function backOff(
  deadline: Deadline,
  reason: RetryReason,
  retry: number,
  retryAfter?: string,
): Promise<boolean> {
  const least = Math.min(BACKOFF[reason].firstWaitMs * 2 ** (retry - 1), LONGEST_WAIT_MS);
  const waitMs = Math.max(askedWaitMs(retryAfter), least * (1 + Math.random() / 4));
  if (waitMs >= deadline.remainingMs) return false;
  await deadline.sleep(waitMs);
  return true;
}

/** `Retry-After` is a number of seconds or a date. */
function askedWaitMs(retryAfter: string = ""): number {
  return (/^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
}
