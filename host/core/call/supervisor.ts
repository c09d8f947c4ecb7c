// Watches over one call from its turn to its end: what the gate decided must still hold, and each write is recorded.
import { CallError } from "../common/failure.ts";
import type { Oversight, Reply, Written } from "../egress/egress.ts";
import type { Attempt } from "../egress/wire.ts";
import { coverageOf } from "../gate/coverage.ts";
import type { WriteEvent } from "../model/call.ts";
import type { State } from "../model/state.ts";
import { digestOf } from "../preview/preview.ts";
import { Confinement } from "../resources/confinement.ts";
import { exposuresOf } from "../resources/exposure.ts";
import { ConfinedListing } from "../resources/listing.ts";
import type { Resolver } from "../resources/resolver.ts";
import type { Permit } from "../routes/permits.ts";
import { Recorder } from "../undo/recorder.ts";
import type { Job } from "./job.ts";

/** The calls of a batch share a fact for this long, unless one of them changes it. */
const FRESH_MS = 5000;

export class Supervisor implements Oversight {
  written: Written = "nothing";
  readonly #job: Job;
  readonly #state: State;
  /** When the call was decided on. No older fact counts. */
  readonly #decidedAt: number;
  readonly #recorder: Recorder | undefined;
  #confinement: Confinement | undefined;

  constructor(job: Job, state: State, decidedAt: number, batch: string | undefined) {
    this.#job = job;
    this.#state = state;
    this.#decidedAt = decidedAt;
    const isKept = state.history && !job.readOnly && !job.inverse;
    this.#recorder = isKept ? new Recorder(state.history, { id: job.id, batch }) : undefined;
  }

  /** Rejects if the call may no longer run. False if it is a step of an undo that has nothing left to do. */
  async check(maxAgeMs: number = FRESH_MS): Promise<boolean> {
    const { inverse, call, grant, shown } = this.#job;
    if (!inverse && !grant && !shown && !this.#recorder && call.within.length === 0) return true;
    const resolver = this.#job.resolver.since(Math.max(this.#decidedAt, performance.now() - maxAgeMs));
    const [isNeeded = true, granted] = await Promise.all([
      inverse?.isNeeded(resolver),
      this.#job.decision === "granted" ? this.#checkGrant(resolver) : undefined,
      this.#checkApproval(resolver),
      this.#recorder?.noteFacts(resolver),
    ]);
    // A call that a folder's grant lets run is held to that folder.
    const within = granted ? [...call.within, granted] : call.within;
    this.#confinement = within.length > 0 ? new Confinement(within, resolver) : undefined;
    if (this.#confinement && !(await this.#confinement.allowsPlan())) throw this.#confinement.refusal();
    return isNeeded;
  }

  async recheck(maxAgeMs?: number): Promise<void> {
    if ((await this.check(maxAgeMs)) && this.#recorder) await this.#recorder.writeAhead();
  }

  async admit(attempt: Attempt): ReturnType<Oversight["admit"]> {
    const confinement = this.#confinement;
    const listing = (await confinement?.admit(attempt))?.operation.lists;
    if (!confinement || !listing) return undefined;
    return <R extends Reply>(get: (url: URL) => Promise<R>) =>
      new ConfinedListing(confinement, listing, attempt.url, get).read();
  }

  beforeWrite(write: WriteEvent): Promise<unknown> {
    const audited = this.#job.recordWrite(write);
    return this.#job.call.deadline.race<unknown>(
      this.#recorder ? Promise.all([audited, this.#recorder.writeAhead()]) : audited,
    );
  }

  noteReply(permit: Permit, body: Uint8Array): void {
    this.#recorder?.noteReply(permit, body);
  }

  async finish(succeeded: boolean): Promise<void> {
    await this.#recorder?.finish(succeeded, this.written);
  }

  /** Gives the grant's folders, if it has any. */
  async #checkGrant(resolver: Resolver): Promise<readonly string[] | undefined> {
    const { grant } = this.#job;
    // Only facts can have changed. A revocation holds from the next call on.
    if (!grant?.within && !resolver.plan.writes.some(isPlacedOrWritten)) return undefined;
    const coverage = await coverageOf(resolver, this.#state.grants);
    if (coverage.grant) return coverage.grant.within;
    throw this.#askAgain("Its grant no longer covers it");
  }

  async #checkApproval(resolver: Resolver): Promise<void> {
    const { shown, followsChange } = this.#job;
    if (!shown) return;
    const [exposures, digest] = await Promise.all([
      exposuresOf(resolver),
      shown.digest && !followsChange && digestOf(resolver),
    ]);
    if (digest && digest !== shown.digest) {
      const message = "It has changed since the person was shown the difference. Read it again, and redo your change.";
      throw new CallError("operation_failed", "version_conflict", message);
    }
    const wasShown = (reader: string): boolean =>
      shown.readers.includes(reader) || shown.readers.includes("public") || shown.readers.includes("unknown");
    if (!exposures.every(({ readers }) => readers.every(wasShown)))
      throw this.#askAgain("People may now gain access whom the person was not shown");
  }

  #askAgain(why: string): CallError {
    return new CallError(
      "denied",
      "approval_required",
      `${why}, so ${this.#job.call.tool.id} changed nothing. Make the call again to ask.`,
    );
  }
}

function isPlacedOrWritten({ hasText, parents, lacksParent }: Resolver["plan"]["writes"][number]): boolean {
  return hasText || lacksParent || parents.length > 0;
}
