import { CallError } from "../common/failure.ts";
import type { Call } from "../model/call.ts";
import { isRead } from "../model/definition.ts";
import { type Permit, Permits } from "../routes/permits.ts";
import { Admission, type Admitted } from "./admission.ts";
import type { Body, Egress, HeaderMap, OpenedUpload, OutboundRequest, Reply, UploadSession } from "./egress.ts";
import { resolveLocation } from "./endpoints.ts";
import type { Keyring } from "./keyring.ts";
import { refusal } from "./refusal.ts";
import { chunksOf, isSuccess } from "./reply.ts";
import { checkHeaders, checkUrl } from "./request.ts";
import { backOff, persist } from "./retry.ts";
import type { Scrubber } from "./scrubber.ts";
import { type Attempt, type Network, Wire, type WireReply } from "./wire.ts";

const REDIRECTS: readonly number[] = [301, 302, 303, 307, 308];
/** For a request that is sent again: if it is refused now, its first sending may still have taken effect. */
const NOTHING_TO_REFUND: Permit = { writes: false, repeatable: true };

/** One call's way out to the network: sees each admitted request through retries and redirects. */
export class Broker implements Egress {
  readonly #call: Call;
  readonly #network: Network;
  readonly #keyring: Keyring;
  readonly #permits: Permits;
  readonly #admission: Admission;
  readonly #wire: Wire;
  #mayHaveWritten = false;

  constructor(call: Call, network: Network, keyring: Keyring, scrubber: Scrubber) {
    this.#call = call;
    this.#network = network;
    this.#keyring = keyring;
    this.#permits = new Permits(call.tool, call.args, call.limits.messageBytes);
    this.#admission = new Admission(call, this.#permits, scrubber);
    this.#wire = new Wire(call, network, keyring, scrubber);
  }

  /** Whether a write has been sent that is not known to have failed. */
  get mayHaveWritten(): boolean {
    return this.#mayHaveWritten;
  }

  /** Counts a service call as one request. */
  charge(): void {
    this.#admission.charge();
  }

  async send(request: OutboundRequest): Promise<Reply> {
    const admitted = this.#admission.request(request, false);
    const reply = await this.#deliver(admitted);
    if (isSuccess(reply.status)) this.#permits.noteReply(admitted.permit, reply.body);
    // On a 200 it is the address of an upload, which is as good as a credential.
    if (reply.status === 200 && reply.location) delete reply.headers.location;
    return reply;
  }

  async download(request: OutboundRequest, fromByte: number = 0): Promise<Reply<AsyncIterable<Uint8Array>>> {
    const admitted = this.#admission.request(request, true);
    if (fromByte > 0) admitted.attempt.headers.range = `bytes=${fromByte}-`;
    const { status, headers, body, stream } = await this.#deliver(admitted);
    return { status, headers, body: stream ?? chunksOf(body) };
  }

  async openUpload(request: OutboundRequest): Promise<OpenedUpload> {
    const admitted = this.#admission.request(request, false);
    // Opening a session changes nothing, so it can be retried even where the upload as a whole cannot.
    return this.#opened(admitted, await this.#deliver(admitted, true));
  }

  check(request: OutboundRequest): void {
    this.#permits.refund(this.#admission.request(request, false).permit);
  }

  backOff(attempt: number): Promise<boolean> {
    return backOff(this.#call.deadline, attempt);
  }

  /** Sends an admitted request, then settles its permit and what the caller may be told. */
  async #deliver({ attempt, permit }: Admitted, repeatable: boolean = permit.repeatable): Promise<WireReply> {
    const wroteBefore = this.#mayHaveWritten;
    this.#mayHaveWritten ||= permit.writes;
    const { last, unsure } = await persist(this.#call, repeatable, {
      send: () => this.#follow(attempt),
      renew: () => this.#renew(attempt),
      charge: () => this.charge(),
    });
    const failed = last instanceof CallError;
    if (permit.writes && unsure) {
      if (failed || !repeatable) throw outcomeUnknown(last);
      last.headers["toolcell-resent"] = "true";
    } else if (failed || last.status >= 400) {
      this.#permits.refund(permit);
      this.#mayHaveWritten = wroteBefore;
    }
    if (failed) throw last;
    return last;
  }

  #renew({ url }: Attempt): Promise<boolean> {
    return this.#call.deadline.race(this.#keyring.renew(url.origin));
  }

  /** Follows the redirects of a read. A write's redirect is its reply. */
  async #follow(first: Attempt): Promise<WireReply> {
    let attempt = first;
    for (let hops = 1; ; hops++) {
      const reply = await this.#wire.send(attempt);
      if (!reply.location || !isRead(attempt.method) || !REDIRECTS.includes(reply.status)) return reply;
      const target = resolveLocation(reply.location, attempt.url, this.#network.endpoints);
      attempt = this.#admission.redirect(attempt, target, hops);
    }
  }

  #opened(opening: Admitted, { status, headers, body, location }: WireReply): OpenedUpload {
    delete headers.location;
    const reply = { status, headers, body };
    if (!isSuccess(status) || !location || !opening.permit.writes) return { reply };
    const from = opening.attempt.url;
    const url = checkUrl(resolveLocation(location, from, this.#network.endpoints));
    if (url.origin !== from.origin) throw refusal("redirect_not_allowed", "its upload lies on another origin");
    return { reply, session: this.#session(opening, url) };
  }

  #session(opening: Admitted, url: URL): UploadSession {
    const { attempt, permit } = opening;
    let open = true;
    return {
      repeatable: permit.repeatable,
      put: async (given: HeaderMap, body: Body): Promise<Reply> => {
        if (!open) throw refusal("route_already_used", "its upload is over");
        // A streamed body has no length that the transport could see.
        const { "content-length": length, ...rest } = given;
        const headers = checkHeaders(rest);
        if (length !== undefined) headers["content-length"] = String(Number(length));
        const reply = await this.#wire.send({ ...attempt, method: "PUT", url, headers, body });
        if (reply.status === 401) await this.#renew(attempt);
        if (isSuccess(reply.status)) this.#permits.noteReply(permit, reply.body);
        open = !isSuccess(reply.status);
        return reply;
      },
      reopen: async (): Promise<OpenedUpload> => {
        this.charge();
        return this.#opened(opening, await this.#deliver({ attempt, permit: NOTHING_TO_REFUND }));
      },
    };
  }
}

function outcomeUnknown(last: Reply | CallError): CallError {
  const cause = last instanceof CallError ? last.message : `The server answered ${last.status}.`;
  const advice = "The change was sent and may have been made. Check before you try again.";
  return new CallError("operation_failed", "outcome_unknown", `${cause} ${advice}`, true);
}
