// All state that outlives a call. Any method rejects with a `CallError` when the store cannot answer.
import type { RateLimiter } from "../../core/model/state.ts";

/** A kind of record, whose values are JSON of type `T`. */
export interface Collection<T> {
  /** Lower-case letters and hyphens. */
  readonly name: string;
  /** Of the format. A record of another version is refused, and never overwritten. */
  readonly version: number;
  /** Encrypted when the store has a key. */
  readonly secret?: boolean;
  /** Never set: it only carries the type. */
  readonly type?: T;
}

export type Change<T> = (current: T | undefined) => T | undefined | Promise<T | undefined>;

/** The part of a store that its backend provides as it stands. */
export interface Coordination {
  /** Keeps `value` for one `take`. */
  offer(ticket: string, value: string, ttlMs: number): Promise<void>;
  /** The value, for exactly one caller in any process. Undefined once it is taken or has expired. */
  take(ticket: string): Promise<string | undefined>;
  /** Runs `work` while no other caller, in any process, holds `name`. Not re-entrant. */
  withLock<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** No span of 60 seconds has more slots than the limit. */
  readonly rateLimiter: RateLimiter;
  appendAudit(record: object): void | Promise<void>;
  /** Oldest first. */
  readAudit(): AsyncIterable<object>;
  close(): Promise<void>;
}

export interface Store extends Coordination {
  /** Sees every write that any process has finished. Callers share the value, so they must not change it. */
  read<T>(collection: Collection<T>, key: string): Promise<T | undefined>;
  /** By key. */
  list<T>(collection: Collection<T>): Promise<Map<string, T>>;
  /**
   * Replaces a record with what `change` returns, or deletes it for undefined, while holding the record's lock.
   * Nothing is written if `change` throws or returns the value it was given.
   */
  update<T>(collection: Collection<T>, key: string, change: Change<T>): Promise<void>;
  /** Encrypts the records of a secret collection that were saved before the store had a key. */
  seal(collection: Collection<unknown>): Promise<void>;
}

/** A place that holds records as text. `createStore` adds their format. */
export interface Backend extends Coordination {
  get(collection: string, key: string): string | undefined | Promise<string | undefined>;
  /** Atomic and durable. Deletes for undefined. */
  set(collection: string, key: string, text: string | undefined): void | Promise<void>;
  /** The text of every record, by where a person would find it. */
  all(collection: string): Map<string, string> | Promise<Map<string, string>>;
  /** Where a person would find a record. */
  locate(collection: string, key: string): string;
}
