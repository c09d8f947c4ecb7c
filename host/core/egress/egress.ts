// The one way out to the network, as guests and host services see it.
import type { Deadline } from "../common/deadline.ts";

/** Lower-case names. */
export type HeaderMap = Record<string, string>;

export type Body = Uint8Array | AsyncIterable<Uint8Array>;

export interface OutboundRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: HeaderMap;
  readonly body?: Uint8Array | undefined;
  /** For each attempt. The call's deadline holds regardless. */
  readonly timeoutMs?: number | undefined;
}

export interface Reply<B extends Body = Uint8Array> {
  readonly status: number;
  /** Has `toolcell-resent: true` if an earlier attempt of this write may have taken effect. */
  readonly headers: HeaderMap;
  readonly body: B;
}

/** An upload that a server has opened. Its address stays in the host. */
export interface UploadSession {
  /** Whether its route says that sending it twice makes one change. */
  readonly repeatable: boolean;
  /** Sends one PUT, once: only the caller knows where to resume. */
  put(headers: HeaderMap, body: Body): Promise<Reply>;
  /** For a session that the server has lost: sends the same opening request again. The guest's route stays spent. */
  reopen(): Promise<OpenedUpload>;
}

/** A 2xx reply with a `Location` on the same origin is a session. */
export interface OpenedUpload {
  readonly reply: Reply;
  readonly session?: UploadSession;
}

/**
 * One call's requests. Each is matched to a route, rate limited, given its credential and retried where that is
 * safe. Any status resolves; a refused or failed request rejects with a `CallError`.
 */
export interface Egress {
  /** The whole reply, decompressed, within `messageBytes` and scrubbed. */
  send(request: OutboundRequest): Promise<Reply>;
  /**
   * For host services. A 2xx body streams as it is, with no cap and no scrubbing; any other is as from `send`.
   * `fromByte` asks for the rest of a body that was cut. Iterating rejects with a `CallError` if it is cut again.
   */
  download(request: OutboundRequest, fromByte?: number): Promise<Reply<AsyncIterable<Uint8Array>>>;
  /** For host services. Sends the request that opens an upload. */
  openUpload(request: OutboundRequest): Promise<OpenedUpload>;
  /** Throws as `send` would if no route allows the request, but sends nothing. For answering from a cache. */
  check(request: OutboundRequest): void;
  /** Waits before the next try (`attempt` counts from 1), with jitter. False if the deadline leaves no room. */
  backOff(attempt: number): Promise<boolean>;
}

/** The last hop: DNS, address checks and the socket. It neither follows redirects nor decompresses. */
export type Hop = (request: HopRequest) => Promise<TransportReply>;

/** Undoes gzip or deflate. Undefined once the result passes `maxBytes`; throws if the bytes are broken. */
export type Inflate = (bytes: Uint8Array, maxBytes: number) => Uint8Array | undefined;

export interface HopRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: HeaderMap;
  readonly body: Body | undefined;
  /** The request is to be aborted when this ends. */
  readonly deadline: Deadline;
}

/** A caller's own last hop. */
export type Transport = (
  request: Omit<HopRequest, "deadline"> & { readonly signal: AbortSignal },
) => Promise<TransportReply>;

export interface TransportReply {
  readonly status: number;
  readonly headers: HeaderMap;
  readonly body: Body;
}
