import { hostRequest } from "../abi";
import { spanOf } from "../bytes";
import { caught, Failure } from "../failure";
import { fillRoute } from "../generated";
import { Empty, Json } from "../json/value";
import { Draft, HttpRequest } from "./draft";
import { RequestValues } from "./request-values";
import { Response } from "./response";

/** What `route(…)` gives. It takes no memory: its address is the route's number. */
@unmanaged
export class Route<Reply> {
  /** The request, with nothing given yet. */
  request(): Request<Reply> {
    return changetype<Request<Reply>>(new RequestValues(changetype<i32>(this)));
  }

  /** Gives a value that the route leaves open. Null leaves it out. */
  with<T>(name: string, value: T): Request<Reply> {
    return this.request().with<T>(name, value);
  }

  /** For a route with `forEach`: the request for one element of its list. */
  at(index: i32): Request<Reply> {
    return this.request().at(index);
  }

  /** Sends the request and decodes the reply. A status outside 2xx is a failure. */
  send(): Reply {
    return this.request().send();
  }

  /** Sends the request and returns the reply, whatever its status. */
  fetch(): Response {
    return this.request().fetch();
  }

  /** The request as data, unsent. */
  describe(): HttpRequest {
    return this.request().describe();
  }
}

/** A route with some of its open values given. */
export class Request<Reply> extends RequestValues {
  /** Gives a value that the route leaves open. Null leaves it out. */
  with<T>(name: string, value: T): Request<Reply> {
    this.set<T>(name, value);
    return this;
  }

  /** For a route with `forEach`: chooses the element of its list. */
  at(index: i32): Request<Reply> {
    this.index = index;
    return this;
  }

  /** Sends the request and decodes the reply. A status outside 2xx is a failure. */
  send(): Reply {
    const response = exchangeChecked(this);
    if (nameof<Reply>() === "Empty") return changetype<Reply>(new Empty());
    else return response.json<Reply>();
  }

  /** Sends the request and returns the reply, whatever its status. */
  fetch(): Response {
    return exchange(this);
  }

  /** Like `fetch`, but the call goes on if the host refuses the request or gets no reply. */
  tryFetch(): Fetched {
    return tryExchange(this);
  }

  /** The request as data, unsent. */
  describe(): HttpRequest {
    return draftOf(this).describe();
  }
}

/** What `tryFetch` gives: a reply, or else the failure that `fetch` would have thrown. */
export class Fetched {
  constructor(
    readonly response: Response | null,
    readonly failure: Failure | null,
  ) {}
}

function draftOf(given: RequestValues): Draft {
  const draft = new Draft(given);
  fillRoute(given.route, draft);
  return draft;
}

function exchange(given: RequestValues): Response {
  const draft = draftOf(given);
  const reply = hostRequest(spanOf(draft.method), draft.closeUrl(), draft.closeHeaders(), draft.body);
  const body = reply.body;
  const bytes = body.size ? Uint8Array.wrap(changetype<ArrayBuffer>(body.start), 0, <i32>body.size) : new Uint8Array(0);
  return new Response(reply.status, bytes, changetype<Json>(reply.headers));
}

function tryExchange(given: RequestValues): Fetched {
  const response = exchange(given);
  const failure = caught();
  return new Fetched(failure ? null : response, failure);
}

function exchangeChecked(given: RequestValues): Response {
  return exchange(given).check();
}
