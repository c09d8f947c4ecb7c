// The only place where a request is sent again.

import type { Deadline } from "../common/deadline.ts";
import { CallError } from "../common/failure.ts";
import { decodeText } from "../common/text.ts";
import type { Call } from "../model/call.ts";
import type { PackageDefinition } from "../model/definition.ts";
import type { Reply } from "./egress.ts";

const MAX_ATTEMPTS = 4;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 16_000;
const SERVER_FAULTS: readonly number[] = [500, 502, 503, 504];

interface Steps<R extends Reply> {
  send(): Promise<R>;
  /** After a 401: whether there is a new credential to try. */
  renew(): Promise<boolean>;
  /** Before each attempt but the first. */
  charge(): void;
}

interface Outcome<R extends Reply> {
  readonly last: R | CallError;
  /** Some attempt may have taken effect without saying so. */
  readonly unsure: boolean;
}

/** Tries until a reply is final, or trying again would be unsafe or too late. Rejects only if the call has ended. */
export async function persist<R extends Reply>(call: Call, repeatable: boolean, steps: Steps<R>): Promise<Outcome<R>> {
  const { deadline } = call;
  let unsure = false;
  let renewed = false;
  for (let attempt = 1; ; attempt++) {
    let last: R | CallError;
    try {
      last = await steps.send();
      if (last.status === 401 && !renewed) {
        renewed = true;
        if (await steps.renew()) {
          steps.charge();
          continue;
        }
      }
    } catch (error) {
      deadline.throwIfEnded();
      if (!(error instanceof CallError)) throw error;
      last = error;
    }
    const mayHaveActed = last instanceof CallError ? last.requestSent : last.status >= 500;
    unsure ||= mayHaveActed;
    const again = attempt < MAX_ATTEMPTS && (repeatable || !mayHaveActed) && mayPass(last, call);
    const retryAfter = last instanceof CallError ? undefined : last.headers["retry-after"];
    if (!again || !(await backOff(deadline, attempt, retryAfter))) return { last, unsure };
    steps.charge();
  }
}

function mayPass(last: Reply | CallError, call: Call): boolean {
  if (last instanceof CallError) return last.code === "transport_error";
  return isServerFault(last.status) || isThrottled(last, call.package.definition.throttled);
}

/** The server did nothing and asks for patience, so any request may be sent again. */
export function isThrottled({ status, body }: Reply, throttled: PackageDefinition["throttled"]): boolean {
  if (status === 429) return true;
  const words = throttled[status];
  if (!words) return false;
  const text = decodeText(body);
  return words.some((word) => text.includes(word));
}

/** A fault that may pass. The server may or may not have done what was asked. */
export function isServerFault(status: number): boolean {
  return SERVER_FAULTS.includes(status);
}

/** Waits twice as long after each attempt, with jitter. False, at once, if the deadline leaves no room. */
export async function backOff(deadline: Deadline, attempt: number, retryAfter?: string): Promise<boolean> {
  const ceiling = Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_WAIT_MS);
  const waitMs = Math.max(askedWaitMs(retryAfter), ceiling * (0.5 + Math.random() / 2));
  if (waitMs >= deadline.remainingMs) return false;
  await deadline.sleep(waitMs);
  return true;
}

/** `Retry-After` is a number of seconds or a date. */
function askedWaitMs(retryAfter: string = ""): number {
  return (/^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
}
