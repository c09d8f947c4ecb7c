// The other side of one call: what its requests and service calls are answered with. It opens no socket.
import { CallError } from "../../core/common/failure.ts";
import { isJsonObject, type Json, member } from "../../core/common/json.ts";
import { DEFAULT_LIMITS, MIB } from "../../core/common/limits.ts";
import type { HeaderMap, TransportReply } from "../../core/egress/egress.ts";
import { ErrorReply } from "../../services/error-reply.ts";
import { type Case, choose, type Fault } from "./case.ts";
import { placesIn, withStrings, withValueAt } from "./tree.ts";

/** The credential of every call. It has characters that JSON and URLs escape. */
export const SECRET = "fz/Qm7Kx2Vw9Lp4Tz8Rn5Hc+3=";

const SECRET_SPELLINGS = [
  `Bearer ${SECRET}`,
  encodeURIComponent(SECRET),
  ...["", "a", "ab"].map((padding) => Buffer.from(padding + SECRET).toString("base64")),
];
export const STATUSES = [400, 401, 403, 404, 409, 429, 500, 503, 201, 204, 206, 304, 308, 412, 416, 422, 599];
const NOT_JSON = ["", "<html><body>Sign in</body></html>", "null", "\uFEFF{}", "{}{}", '{"a":"\\ud800"}', "[]"];
const PAGING = /next|cursor|more/i;
/** After this many replies all are 404, so a tool that stops at an error always stops. */
const MAX_REPLIES = 40;

export class Server {
  /** The name of each reply so far, in order. */
  readonly answered: string[] = [];
  readonly #case: Case;

  constructor(fuzzCase: Case) {
    this.#case = fuzzCase;
  }

  reply(name: string, url: string): TransportReply {
    const { body, fault } = this.#next(name);
    if (this.answered.length > MAX_REPLIES) return replyOf(404, errorBody(404, "Not found."));
    return fault ? damaged(body, fault, url) : replyOf(200, JSON.stringify(body));
  }

  serviceResult(alias: string): Json {
    const { body, fault } = this.#next(alias);
    if (this.answered.length <= MAX_REPLIES) {
      if (!fault) return body;
      if (fault.kind === "status") return refusedService(choose(STATUSES, fault.pick), "It went wrong.");
      if (fault.kind === "echo_secret") return withStrings(body, choose(SECRET_SPELLINGS, fault.pick));
    }
    const code = choose(["service_failed", "service_unavailable", "transport_error"], fault?.pick ?? 0);
    throw new CallError("operation_failed", code, "The fuzzer made this service fail.");
  }

  #next(name: string): { body: Json; fault: Fault | undefined } {
    const { replies, fault } = this.#case;
    const isLastPage = this.answered.includes(name);
    const at = this.answered.push(name) - 1;
    const body = member(replies, name) ?? {};
    return {
      body: isLastPage ? lastPageOf(body) : body,
      fault: fault && (at === fault.at || (fault.lasting && at > fault.at)) ? fault : undefined,
    };
  }
}

/** The reply without whatever may say that more follows. */
export function lastPageOf(body: Json): Json {
  return isJsonObject(body) ? Object.fromEntries(Object.entries(body).filter(([key]) => !PAGING.test(key))) : body;
}

/** What a service gives the guest when a server has refused its request. */
export function refusedService(status: number, message: string): Json {
  return new ErrorReply({ status, headers: {}, body: Buffer.from(errorBody(status, message)) }).result;
}

function damaged(body: Json, { kind, pick }: Fault, url: string): TransportReply {
  const bytes = Buffer.from(JSON.stringify(body));
  const { path, value } = choose(placesIn(body), pick);
  switch (kind) {
    case "status": {
      const status = choose(STATUSES, pick);
      return replyOf(status, choose([errorBody(status, "It went wrong."), bytes, ...NOT_JSON.slice(0, 3)], pick));
    }
    case "cut":
      throw Object.assign(new Error("cut by the fuzzer"), { code: choose(["ECONNRESET", "ECONNREFUSED"], pick) });
    case "truncated":
      return replyOf(200, bytes.subarray(0, pick % bytes.length));
    case "corrupt":
      bytes[pick % bytes.length] = choose([0xff, 0xc3, 0xed, 0x00, 0x22, 0x5c, 0x7b, 0x2c, 0x0a], pick >> 4);
      return replyOf(200, bytes);
    case "not_json":
      return replyOf(200, choose(NOT_JSON, pick), { "content-type": "text/html" });
    case "redirect":
      return replyOf(choose([302, 307], pick), "", {
        location: choose([url, "https://elsewhere.example.com/", "/elsewhere"], pick),
      });
    case "echo_secret": {
      const echo = choose(SECRET_SPELLINGS, pick);
      const text = pick % 2 === 0 ? JSON.stringify(withStrings(body, echo)) : errorBody(400, echo);
      return replyOf(pick % 2 === 0 ? 200 : 400, pick % 3 === 0 ? text.replaceAll("/", "\\/") : text, { etag: echo });
    }
    case "deep": {
      const nest = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
      return replyOf(200, JSON.stringify(withValueAt(body, path, "\0deep")).replace('"\\u0000deep"', nest));
    }
    case "huge": {
      const copies = Math.ceil(MIB / JSON.stringify(value).length);
      const grown = Array.isArray(value) ? Array<Json>(copies).fill(value[0] ?? 0) : "é".repeat(MIB / 2);
      return replyOf(200, JSON.stringify(withValueAt(body, path, grown)));
    }
    case "past_limit":
      return replyOf(200, new Uint8Array(DEFAULT_LIMITS.messageBytes + 1));
  }
}

function errorBody(status: number, message: string): string {
  return JSON.stringify({ message, error: { code: status, message, errors: [{ reason: message, message }] } });
}

function replyOf(status: number, body: string | Uint8Array, headers: HeaderMap = {}): TransportReply {
  return {
    status,
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? Buffer.from(body) : body,
  };
}
