// Which changes an undo is for, as a person or a model says it.
import type { HistoryEntry } from "../../core/call/host.ts";

export interface Selection {
  /** Of changes, or of batches. */
  readonly ids?: readonly string[] | undefined;
  readonly last?: number | undefined;
  /** A length of time, in milliseconds. */
  readonly since?: number | undefined;
}

/**
 * The ids to undo, from a history that is newest first. `last` also counts what is undone already, so that an undo
 * that was interrupted can be repeated and goes no further back. An unknown id is kept, for the undo to report.
 */
export function selectChanges(history: readonly HistoryEntry[], { ids, last, since = Infinity }: Selection): string[] {
  if (ids) {
    const batches = new Map<string | undefined, string[]>();
    for (const { id, batch } of history) if (!batches.get(batch)?.push(id)) batches.set(batch, [id]);
    return [...new Set([...new Set(ids.map((id) => id.trim()))].flatMap((id) => batches.get(id) ?? id))];
  }
  const recent = history.slice(0, last).filter((change) => Date.parse(change.time) >= Date.now() - since);
  return recent.filter((change) => !change.undone).map((change) => change.id);
}
