import { createQueues } from "./queue.ts";
import { createStore } from "./records.ts";
import type { Store } from "./store.ts";
import { MINUTE_MS, SlidingWindow } from "./window.ts";

const AUDIT_RECORDS_KEPT = 256;

/** State that ends with the process. */
export function createMemoryStore(): Store {
  const collections = new Map<string, Map<string, string>>();
  const tickets = new Map<string, { readonly value: string; readonly expiresAt: number }>();
  const windows = new Map<string, SlidingWindow>();
  const audit: object[] = [];
  let sweptAt = performance.now();

  function sweep(now: number): void {
    if (now - sweptAt < MINUTE_MS) return;
    sweptAt = now;
    for (const [ticket, { expiresAt }] of tickets) if (expiresAt <= now) tickets.delete(ticket);
    for (const [key, window] of windows) if (window.wait(1, now) === 0) windows.delete(key);
  }

  async function takeSlot(key: string, perMinute: number): Promise<number> {
    const now = performance.now();
    sweep(now);
    const window = windows.get(key) ?? new SlidingWindow();
    windows.set(key, window);
    const wait = window.wait(perMinute, now);
    if (wait === 0) window.add(now);
    return wait;
  }

  return createStore({
    get: (collection, key) => collections.get(collection)?.get(key),
    set(collection, key, text) {
      const records = collections.get(collection) ?? new Map<string, string>();
      collections.set(collection, records);
      if (text === undefined) records.delete(key);
      else records.set(key, text);
    },
    all: (collection) => collections.get(collection) ?? new Map(),
    locate: (_collection, key) => key,
    async offer(ticket, value, ttlMs) {
      sweep(performance.now());
      tickets.set(ticket, { value, expiresAt: performance.now() + ttlMs });
    },
    async take(ticket) {
      const offered = tickets.get(ticket);
      tickets.delete(ticket);
      return offered && offered.expiresAt > performance.now() ? offered.value : undefined;
    },
    withLock: createQueues(),
    rateLimiter: { take: takeSlot },
    appendAudit(record, own) {
      // Own logs are for after a crash or a flood, and this store is read after neither.
      if (!own && audit.push(record) > AUDIT_RECORDS_KEPT) audit.shift();
    },
    auditLogs: async () => ({
      async *shared() {
        yield* [...audit];
      },
      own: [],
    }),
    close: async () => {},
  });
}
