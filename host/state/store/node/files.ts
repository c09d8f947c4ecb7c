import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { tryParseJson } from "../../../core/common/json.ts";
import { fileNameFor, flushFolder, ifPresent, namesIn, writePrivateFile } from "../../../node/home/private-file.ts";
import { storeUnavailable } from "../failure.ts";
import { createQueues } from "../queue.ts";
import type { Backend } from "../store.ts";
import { MINUTE_MS } from "../window.ts";
import { FileAuditLogs } from "./file-audit.ts";
import { createExpiringFiles } from "./file-expiring.ts";
import { FileRateLimiter } from "./file-rate.ts";
import { createFileRecords } from "./file-records.ts";
import { withFileLock } from "./lock.ts";

interface Ticket {
  readonly version: 1;
  readonly value: string;
  readonly expiresAt: number;
}

/** State in files under `home`, which the processes of one machine share. Nothing is made until it is written. */
export function createFileBackend(home: string): Backend {
  const records = createFileRecords(home);
  const rates = new FileRateLimiter(join(home, "rates"));
  const audit = new FileAuditLogs(home);
  const tickets = join(home, "tickets");
  const ticketPath = (ticket: string): string => join(tickets, `${fileNameFor(ticket)}.json`);
  const withLocalLock = createQueues();
  let sweptAt = 0;

  function guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      return fail(error);
    }
  }

  function fail(error: unknown): never {
    throw storeUnavailable(home, error);
  }

  function withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
    return withLocalLock(name, () => withFileLock(home, name, work));
  }

  function offer(ticket: string, value: string, ttlMs: number): void {
    if (Date.now() - sweptAt > MINUTE_MS) {
      sweptAt = Date.now();
      const paths = namesIn(tickets).map((name) => join(tickets, name));
      for (const path of paths)
        if (path.endsWith(".json") && liveValue(path) === undefined) rmSync(path, { force: true });
    }
    const stored: Ticket = { version: 1, value, expiresAt: Date.now() + ttlMs };
    writePrivateFile(ticketPath(ticket), JSON.stringify(stored));
  }

  function take(ticket: string): string | undefined {
    const value = liveValue(ticketPath(ticket));
    if (value === undefined) return undefined;
    rmSync(ticketPath(ticket), { force: true });
    flushFolder(tickets);
    return value;
  }

  return {
    get: (collection, key) => guarded(() => records.get(collection, key)),
    set: (collection, key, text) => guarded(() => records.set(collection, key, text)),
    all: (collection) => guarded(() => records.all(collection)),
    locate: records.locate,
    expiring: createExpiringFiles(join(home, "expiring"), fail),
    offer: async (ticket, value, ttlMs) => guarded(() => offer(ticket, value, ttlMs)),
    take: (ticket) => withLock(`tickets/${ticket}`, async () => guarded(() => take(ticket))),
    withLock,
    rateLimiter: { take: async (key, perMinute) => guarded(() => rates.take(key, perMinute)) },
    appendAudit: (record, own) => guarded(() => audit.append(record, own))?.catch(fail),
    auditLogs: async (user) => guarded(() => audit.readers(user)),
    async close() {
      rates.close();
      audit.close();
    },
  };
}

function liveValue(path: string): string | undefined {
  const ticket = tryParseJson<Ticket>(ifPresent(() => readFileSync(path, "utf8")) ?? "");
  return ticket && ticket.expiresAt > Date.now() ? ticket.value : undefined;
}
