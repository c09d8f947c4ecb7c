import { CallError } from "../common/failure.ts";
import { truncate } from "../common/text.ts";
import type { Call } from "../model/call.ts";
import type { Permit, Permits } from "../routes/permits.ts";
import { routesOf } from "../routes/tree.ts";
import type { FollowUp, ListingReader, OutboundRequest, Oversight } from "./egress.ts";
import { refuseFormulas } from "./formulas.ts";
import { refusal } from "./refusal.ts";
import { checkRequest, checkUrl } from "./request.ts";
import type { Scrubber } from "./scrubber.ts";
import type { Attempt } from "./wire.ts";

const MAX_REDIRECTS = 3;

export interface Admitted {
  readonly attempt: Attempt;
  readonly permit: Permit;
}

/** Decides whether one call may send a request or follow a redirect. A refusal is audited, then thrown. */
export class Admission {
  readonly #call: Call;
  readonly #permits: Permits;
  readonly #scrubber: Scrubber;
  #used = 0;

  constructor(call: Call, permits: Permits, scrubber: Scrubber) {
    this.#call = call;
    this.#permits = permits;
    this.#scrubber = scrubber;
  }

  /** Counts one request or service call, and ends a call that has made too many. */
  charge(): void {
    const { deadline, limits } = this.#call;
    if (++this.#used > limits.requestsPerCall) {
      deadline.end(refusal("too_many_requests", `one call may make only ${limits.requestsPerCall}`));
    }
    deadline.throwIfEnded();
  }

  request(request: OutboundRequest, stream: boolean): Admitted {
    return this.#auditingRefusal(request, () => {
      const checked = checkRequest(request);
      this.#refuseSecrets([checked.url.href, ...Object.values(checked.headers)]);
      this.#checkBody(checked.body);
      const permit = this.#permits.admit(checked);
      const { method, url, headers, body } = this.#permits.fill(permit, checked);
      if (body !== checked.body) this.#checkBody(body);
      if (permit.noFormulas && body) this.#refuseFormulas(permit, headers["content-type"] ?? "", body);
      const { timeoutMs } = request;
      return {
        attempt: { method, url, headers, body, route: permit.name, withCredential: true, stream, timeoutMs },
        permit,
      };
    });
  }

  /** Holds an admitted request to the call's folders. */
  async confine({ attempt }: Admitted, oversight: Oversight | undefined): Promise<ListingReader | undefined> {
    try {
      return await oversight?.admit(attempt);
    } catch (error) {
      const { method, url, route } = attempt;
      if (error instanceof CallError)
        this.#call.emit({ type: "request", method, url: url.origin + url.pathname, route, failure: error.code });
      throw error;
    }
  }

  /** The route of a write also covers the address that the server named for its rest, if that is on the same origin. */
  followUp({ attempt, permit }: Admitted, request: Omit<FollowUp, "location"> & { readonly url: string }): Attempt {
    return this.#auditingRefusal(request, () => {
      const { method, url, headers } = checkRequest({ ...request, body: undefined });
      this.#refuseSecrets([url.origin + url.pathname, ...Object.values(headers)]);
      if (!permit.writes || url.origin !== attempt.url.origin) {
        throw refusal("redirect_not_allowed", "only a write may go on at another address, and only on its own origin");
      }
      if (request.length !== undefined) headers["content-length"] = String(request.length);
      return { ...attempt, method, url, headers, body: request.body };
    });
  }

  /** The credential and the guest's headers stay behind once a redirect leaves the origin. */
  redirect(from: Attempt, target: string, hops: number): Attempt {
    const { method } = from;
    return this.#auditingRefusal({ method, url: target }, () => {
      // First, and on any origin: the address goes into the audit log, and in part into a refusal's message.
      this.#refuseSecrets([target]);
      if (hops > MAX_REDIRECTS)
        throw refusal("too_many_redirects", `it was redirected more than ${MAX_REDIRECTS} times`);
      const url = checkUrl(target);
      const sameOrigin = url.origin === from.url.origin;
      const { range, ...own } = from.headers;
      const next = { method, url, headers: sameOrigin ? own : {}, body: undefined };
      const withCredential = this.#permits.admitRedirect(next) === "route" && sameOrigin && from.withCredential;
      return { ...from, url, headers: range ? { ...next.headers, range } : next.headers, withCredential };
    });
  }

  #auditingRefusal<T>({ method, url }: Pick<OutboundRequest, "method" | "url">, admit: () => T): T {
    try {
      this.charge();
      return admit();
    } catch (error) {
      const safe = (text: string): string => truncate(this.#scrubber.text(text), 300);
      const refused = { method: safe(method), url: safe(url.replace(/[?#].*/s, "")) };
      if (error instanceof CallError) this.#call.emit({ type: "request", ...refused, failure: error.code });
      throw error;
    }
  }

  #checkBody(body: Uint8Array | undefined): void {
    if (!body) return;
    const { tool, limits } = this.#call;
    const maxBytes = Math.min(limits.messageBytes, tool.maxRequestBytes ?? Infinity);
    if (body.length > maxBytes) throw refusal("request_too_large", `its body passes ${maxBytes} bytes`);
    this.#refuseSecrets([body]);
  }

  /** A body of another kind only opens an upload, whose service checks the file. */
  #refuseFormulas({ name }: Permit, type: string, body: Uint8Array): void {
    const kind = routesOf(this.#call.tool).find((route) => route.name === name)?.body.kind;
    if (kind === "text" || kind === "parts") refuseFormulas(kind, type, body);
  }

  #refuseSecrets(contents: readonly (string | Uint8Array)[]): void {
    if (contents.some((content) => this.#scrubber.holdsSecret(content))) {
      throw refusal("secret_in_request", "it holds the account's own credential");
    }
  }
}
