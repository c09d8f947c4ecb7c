// Turns changes from the history into one ordinary batch of their inverses, newest first.
import type { HistoryEntry, Result } from "../call/host.ts";
import { CallError } from "../common/failure.ts";
import { canonicalJson, type JsonObject } from "../common/json.ts";
import { truncate } from "../common/text.ts";
import type { Within } from "../model/call.ts";
import type { Change, History, UndoStep } from "../model/review.ts";
import { isNotFound } from "../resources/lookups.ts";
import type { Resolver } from "../resources/resolver.ts";

/** What sets a call apart as a step of an undo. */
export interface Inverse {
  readonly account: string | undefined;
  /** The resources that the undone call named. */
  readonly ids: readonly string[];
  /** False if there is nothing left to do. Rejects if someone has made a change since. */
  isNeeded(resolver: Resolver): Promise<boolean>;
  /** Hears the step's result, before any later step on the same resource starts. */
  end(result: Result): Promise<void>;
}

export interface UndoPlan {
  readonly calls: readonly { readonly id: string; readonly params: JsonObject; readonly inverse: Inverse }[];
  /** From the results of `calls`, one for each id. */
  resultsOf(results: readonly Result[]): Result[];
}

interface Viewer {
  readonly user: string;
  readonly account: string | undefined;
  readonly within: Within;
}

const CHANGED_SINCE = new CallError(
  "operation_failed",
  "changed_since",
  "It has been changed since, so it was left as it is.",
);
const BLOCKED = new CallError(
  "operation_failed",
  "undo_blocked",
  "A later change to it could not be undone first. Undo both again.",
);

/** A confined caller sees only what was done under its own limits, since a change's text names files. */
export async function changesFor(history: History, { user, account, within }: Viewer): Promise<Change[]> {
  const isAsConfined = (change: Change): boolean =>
    within.every((folders) => change.within.some((own) => own.every((id) => folders.includes(id))));
  return (await history.list(user)).filter(
    (change) => isAsConfined(change) && (account ?? change.account) === change.account,
  );
}

export function entryOf({ id, time, tool, text, steps, unconfirmed, account, batch }: Change): HistoryEntry {
  const undone = !!steps?.length && steps.every((step) => step.undone);
  return { id, time, tool, text, undoable: steps !== undefined && !undone, undone, unconfirmed, account, batch };
}

/** `changes` are newest first. */
export function planUndo(history: History, changes: readonly Change[], ids: readonly string[]): UndoPlan {
  const wanted = new Set(ids);
  const failed = new Set<string>();
  const picked = changes.filter(({ id }) => wanted.has(id));
  const calls = picked.flatMap((change) => {
    const steps = [...(change.steps ?? [])];
    return steps.flatMap((step, at) => {
      if (step.undone) return [];
      const subject = canonicalJson(Object.values(step.args)[0]);
      const inverse: Inverse = {
        account: change.account,
        ids: change.ids,
        async isNeeded(resolver) {
          const needed = await isNeeded(step, resolver);
          // A value that was set twice can look restored while the later change stands, and be left wrong by its undo.
          if (!needed && failed.has(subject)) throw BLOCKED;
          return needed;
        },
        async end(result) {
          if (!result.ok) return void (result.error.code === CHANGED_SINCE.code || failed.add(subject));
          steps[at] = { ...step, undone: true };
          // If this is lost, the next undo finds the step done.
          await history.put({ ...change, steps }).catch(() => {});
        },
      };
      return [{ id: step.tool, params: step.args, inverse, change }];
    });
  });
  const resultFor = (id: string, results: readonly Result[]): Result => {
    const change = picked.find((each) => each.id === id);
    if (!change)
      return failure(
        "input",
        "unknown_change",
        `The history has no change ${JSON.stringify(truncate(String(id), 80))}.`,
      );
    if (!change.steps)
      return failure(
        "operation_failed",
        "not_undoable",
        `${change.text}: ${change.unconfirmed ? "the host never learnt what came of it, so it cannot undo it." : "this cannot be undone."}`,
      );
    const own = results.filter((_, at) => calls[at]?.change === change);
    const error = own.find((result) => !result.ok)?.error;
    if (!error) return { ok: true, output: { undone: true, text: change.text } };
    return failure(
      error.kind,
      error.code,
      `${change.text}: ${own.some(({ ok }) => ok) ? "undone only in part" : "not undone"}. ${error.message}`,
    );
  };
  return { calls, resultsOf: (results) => ids.map((id) => resultFor(id, results)) };
}

async function isNeeded({ done, expect, removes }: UndoStep, resolver: Resolver): Promise<boolean> {
  try {
    if (Object.keys(done).length > 0 && (await resolver.holds(done))) return false;
    if (await resolver.holds(expect)) return true;
  } catch (error) {
    if (!isNotFound(error)) throw error;
    if (removes) return false;
  }
  throw CHANGED_SINCE;
}

function failure(kind: CallError["kind"], code: string, message: string): Result {
  return { ok: false, error: { kind, code, message } };
}
