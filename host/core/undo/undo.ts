// Turns changes from the history into one ordinary batch of their inverses, newest first.
import type { HistoryEntry, Result } from "../call/host.ts";
import { CallError } from "../common/failure.ts";
import type { Json, JsonObject } from "../common/json.ts";
import { truncate } from "../common/text.ts";
import type { Within } from "../model/call.ts";
import type { Change, History, UndoStep } from "../model/review.ts";
import { isNotFound, isTransient } from "../resources/lookups.ts";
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
const UNKNOWN_OUTCOME = "the host never learnt what came of it, so it cannot undo it.";
/** Besides a transient fault, the failures after which the same undo may well succeed. */
const MAY_PASS: readonly string[] = [BLOCKED.code, "outcome_unknown", "version_unknown", "approval_required"];

/** A step that has failed, other than because of someone else's change. */
interface FailedStep {
  /** Its place in the batch. */
  readonly order: number;
  readonly subject: Json | undefined;
  readonly change: Change;
  readonly mayPass: boolean;
}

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
  const failed: FailedStep[] = [];
  const picked = changes.filter(({ id }) => wanted.has(id));
  let count = 0;
  const calls = picked.flatMap((change) => {
    const steps = [...(change.steps ?? [])];
    return steps.flatMap((step, at) => {
      if (step.undone) return [];
      const [order, subject] = [count++, Object.values(step.args)[0]];
      const isInTheWay = (other: FailedStep): boolean =>
        other.order < order &&
        other.change !== change &&
        (other.subject === subject || (step.removes && other.change.ids.includes(subject as string)));
      const inverse: Inverse = {
        account: change.account,
        ids: change.ids,
        async isNeeded(resolver) {
          const inTheWay = failed.filter(isInTheWay);
          // Going on would leave the later step unable to run again.
          if (inTheWay.some(({ mayPass }) => mayPass)) throw BLOCKED;
          const state = await stateOf(step, resolver);
          // While a later change stands, a value that looks restored, or changed by someone else, may be its doing.
          if (state !== "as left" && inTheWay.length > 0) throw BLOCKED;
          if (state === "changed") throw CHANGED_SINCE;
          return state === "as left";
        },
        async end(result) {
          if (!result.ok) {
            const { error } = result;
            const mayPass = MAY_PASS.includes(error.code) || isTransient(new CallError(error.kind, error.code, ""));
            if (error.code !== CHANGED_SINCE.code) failed.push({ order, subject, change, mayPass });
            return;
          }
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
    const own = results.filter((_, at) => calls[at]?.change === change);
    const error = own.find((result) => !result.ok)?.error;
    // With no reply, the host cannot tell what the call left from someone else's change.
    if (!change.steps || (change.unconfirmed && error?.code === CHANGED_SINCE.code)) {
      const why = change.unconfirmed ? UNKNOWN_OUTCOME : "this cannot be undone.";
      return failure("operation_failed", "not_undoable", `${change.text}: ${why}`);
    }
    if (!error) return { ok: true, output: { undone: true, text: change.text } };
    return failure(
      error.kind,
      error.code,
      `${change.text}: ${own.some(({ ok }) => ok) ? "undone only in part" : "not undone"}. ${error.message}`,
    );
  };
  return { calls, resultsOf: (results) => ids.map((id) => resultFor(id, results)) };
}

async function stateOf(step: UndoStep, resolver: Resolver): Promise<"done" | "as left" | "changed"> {
  const { done, expect, removes, args } = step;
  try {
    if (Object.keys(done).length > 0 && (await resolver.holds(done))) return "done";
    return (await resolver.holds(expect)) ? "as left" : "changed";
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
  // A part of something, such as a permission, is only known to be gone if the whole can still be seen.
  const [whole, ...parts] = Object.keys(args).flatMap((name) => resolver.argument(name) ?? []);
  try {
    if (parts.length > 0) await whole?.facts("name");
    return removes ? "done" : "changed";
  } catch (error) {
    if (!isNotFound(error)) throw error;
    return "changed";
  }
}

function failure(kind: CallError["kind"], code: string, message: string): Result {
  return { ok: false, error: { kind, code, message } };
}
