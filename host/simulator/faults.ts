import { DriveError } from "./errors.ts";
import { RawReply } from "./method.ts";
import { digest } from "./store.ts";

/** Something that goes wrong with the next requests that match. */
export interface Fault {
  /** The operations that it applies to, such as `"files.update"` or `/^upload/`. Default: all. */
  readonly on?: string | RegExp;
  /** How many matching requests pass first. Default: none. */
  readonly skip?: number;
  /** How many requests it applies to. Default: one. `Infinity` lasts until `clearFaults`. */
  readonly times?: number;
  readonly delayMs?: number;
  /** Answers with this error instead. */
  readonly status?: number;
  readonly reason?: string;
  readonly message?: string;
  readonly headers?: Record<string, string>;
  /** With `status`: the request takes effect all the same. */
  readonly applied?: boolean;
  /** Closes the connection: before or after the request takes effect, or `afterBytes` into either body. */
  readonly cut?: "before" | "after" | "request-body" | "reply-body";
  /** Default: half of the body. */
  readonly afterBytes?: number;
}

const STANDARD_ERRORS: Record<number, [reason: string, message: string]> = {
  401: ["authError", "Invalid Credentials"],
  403: ["userRateLimitExceeded", "User rate limit exceeded."],
  404: ["notFound", "Not Found"],
  429: ["rateLimitExceeded", "Rate Limit Exceeded"],
};

/** The transient faults that a client should survive. */
const TRANSIENT_FAULTS: readonly Fault[] = [
  { status: 429 },
  { status: 403 },
  { status: 500 },
  { status: 503 },
  { status: 502, applied: true },
  { cut: "before" },
  { cut: "after" },
  { cut: "reply-body" },
];

export interface RandomFaults {
  /** The share of requests that fail, from 0 to 1. */
  readonly rate: number;
  /** The same seed fails the same requests in the same way. Default: 1. */
  readonly seed?: number;
  /** What to choose from. Default: throttling, server errors and cut connections, some after the write. */
  readonly faults?: readonly Fault[];
}

export class Faults {
  #planned: { readonly fault: Fault; seen: number }[] = [];
  #random: RandomFaults | undefined;
  #draws = 0;

  add(fault: Fault): void {
    this.#planned.push({ fault, seen: 0 });
  }

  setRandom(random: RandomFaults): void {
    this.#random = random;
    this.#draws = 0;
  }

  clear(): void {
    this.#planned = [];
    this.#random = undefined;
  }

  /** The first planned fault that is due, or else perhaps a random one. */
  take(operation: string): Fault | undefined {
    for (const entry of this.#planned) {
      const { skip = 0, times = 1 } = entry.fault;
      if (appliesTo(entry.fault, operation) && ++entry.seen > skip && entry.seen <= skip + times) return entry.fault;
    }
    if (!this.#random) return undefined;
    const { rate, seed = 1, faults = TRANSIENT_FAULTS } = this.#random;
    const draw = Buffer.from(digest(`${seed}/${this.#draws++}`), "base64url");
    const candidates = faults.filter((fault) => appliesTo(fault, operation));
    return draw.readUInt32BE(0) / 2 ** 32 < rate ? candidates[draw.readUInt32BE(4) % candidates.length] : undefined;
  }
}

function appliesTo({ on }: Fault, operation: string): boolean {
  return on instanceof RegExp ? operation.search(on) >= 0 : on === undefined || on === operation;
}

export function errorReply(status: number, fault: Fault): RawReply {
  const [reason, message] = STANDARD_ERRORS[status] ?? ["backendError", "Backend Error"];
  const error = new DriveError(status, fault.reason ?? reason, fault.message ?? fault.reason ?? message);
  return RawReply.json(status, error, fault.headers);
}
