import { messageOf } from "../../core/common/failure.ts";
import type { Audit, AuditEntry } from "../../core/model/state.ts";
import type { Store } from "../store/store.ts";

/** Something that an operator did to accounts or grants. */
interface OperatorAction {
  readonly event: "login" | "logout" | "grant" | "revoke";
  readonly user: string;
  readonly vendor?: string;
  readonly tool?: string;
  readonly account?: string | undefined;
}

/** One line of the audit log. `time` is in ISO 8601, in UTC. */
export type AuditRecord = { readonly version: 1; readonly time: string } & (
  | ({ readonly event: "call" } & AuditEntry)
  | OperatorAction
);

const UNWRITTEN_KEPT = 10_000;
/** A store that hangs must not hold back a result. */
const WAIT_MS = 250;

let second = { startsAt: 0, text: "" };

/** Formatting a date is slow, so it is done once a second. */
function timestamp(): string {
  const now = Date.now();
  const milliseconds = now % 1000;
  const startsAt = now - milliseconds;
  if (startsAt !== second.startsAt) second = { startsAt, text: new Date(startsAt).toISOString().slice(0, -4) };
  return `${second.text}${String(milliseconds).padStart(3, "0")}Z`;
}

/** Records that the store cannot take are kept in memory, and written along with the next one. */
export function createAudit(store: Store): Audit {
  const unwritten: AuditRecord[] = [];
  let failing = false;

  function keep(record: AuditRecord, error: unknown): void {
    if (!failing) console.warn(`The audit log is falling behind. ${messageOf(error)}`);
    failing = true;
    if (unwritten.length < UNWRITTEN_KEPT) unwritten.push(record);
  }

  async function catchUp(): Promise<void> {
    for (let record = unwritten.shift(); record; record = unwritten.shift()) {
      try {
        await store.appendAudit(record);
      } catch {
        unwritten.unshift(record);
        return;
      }
    }
    failing = false;
  }

  function append(record: AuditRecord): void | Promise<void> {
    if (failing) {
      keep(record, undefined);
      return catchUp();
    }
    try {
      return store.appendAudit(record)?.catch((error: unknown) => keep(record, error));
    } catch (error) {
      keep(record, error);
    }
  }

  return {
    async recordWrite(entry) {
      await store.appendAudit({ version: 1, time: timestamp(), event: "call", ...entry, unfinished: true });
    },
    record(entry) {
      const writing = append({ version: 1, time: timestamp(), event: "call", ...entry });
      if (!writing) return undefined;
      return new Promise((resolve) => {
        const timer = setTimeout(resolve, WAIT_MS);
        writing.then(() => resolve(clearTimeout(timer)));
      });
    },
  };
}

export async function recordChange(store: Store, change: OperatorAction): Promise<void> {
  const record: AuditRecord = { version: 1, time: timestamp(), ...change };
  try {
    await store.appendAudit(record);
  } catch (error) {
    // The change is made, and a revocation must go on to its end even on a full disk.
    console.warn(`The ${change.event} is not in the audit log. ${messageOf(error)}`);
  }
}
