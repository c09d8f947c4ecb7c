import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangeView } from "../protocol.ts";
import { request } from "./client.ts";
import { useLoaded } from "./hooks.ts";
import { Disclosure, Empty, When, WhenLoaded } from "./parts.tsx";
import { UndoDialog } from "./undo.tsx";

const GROUPS_AT_A_TIME = 50;

type Undo = (changes: readonly ChangeView[]) => void;

export function HistoryView(): VNode {
  const loaded = useLoaded(() => request("history", {}));
  const [shown, setShown] = useState(GROUPS_AT_A_TIME);
  const [undoing, setUndoing] = useState<readonly ChangeView[]>();
  const groups = byBatch(loaded.value ?? []);
  return (
    <>
      <WhenLoaded loaded={loaded}>
        {(changes) =>
          changes.length === 0 ? (
            <Empty title="No changes yet">
              What agents change is listed here for 30 days, and you can take it back.
            </Empty>
          ) : (
            <ul class="card rows">
              {groups
                .slice(0, shown)
                .map(([first, ...others]) =>
                  others.length === 0 ? (
                    <ChangeRow key={first.id} change={first} undo={setUndoing} />
                  ) : (
                    <BatchRow key={first.batch} changes={[first, ...others]} undo={setUndoing} />
                  ),
                )}
            </ul>
          )
        }
      </WhenLoaded>
      {groups.length > shown && (
        <div class="actions">
          <button type="button" onClick={() => setShown(shown + GROUPS_AT_A_TIME)}>
            Show older changes
          </button>
        </div>
      )}
      {undoing && <UndoDialog changes={undoing} onRun={loaded.reload} onClose={() => setUndoing(undefined)} />}
    </>
  );
}

function BatchRow({ changes, undo }: { changes: [ChangeView, ...ChangeView[]]; undo: Undo }): VNode {
  const left = changes.filter((change) => !change.undone);
  const undone = changes.length - left.length;
  return (
    <li>
      <div class="row">
        <div>
          <h2>Batch of {changes.length} changes</h2>
          <p class="lines">
            {changes[0].text}, and {changes.length - 1} more
          </p>
          <p class="meta">
            <When time={changes[0].time} />
            {undone > 0 && <span class="tag">{left.length === 0 ? "Undone" : `${undone} undone`}</span>}
          </p>
        </div>
        {left.some((change) => change.undoable) && (
          <button type="button" onClick={() => undo(left)}>
            Undo batch
          </button>
        )}
      </div>
      <Disclosure label="See each change">
        <ul class="rows nested">
          {changes.map((change) => (
            <ChangeRow key={change.id} change={change} undo={undo} />
          ))}
        </ul>
      </Disclosure>
    </li>
  );
}

function ChangeRow({ change, undo }: { change: ChangeView; undo: Undo }): VNode {
  const { id, text, time, undoable, undone, unconfirmed } = change;
  return (
    <li class="row">
      <div>
        <p id={`change-${id}`} class={undone ? "muted" : ""}>
          {text}
        </p>
        <p class="meta">
          <When time={time} />
          {unconfirmed && <span class="tag warn">May not have happened</span>}
          {undone ? <span class="tag">Undone</span> : !undoable && <span class="tag danger">Cannot be undone</span>}
        </p>
      </div>
      {undoable && !undone && (
        <button type="button" aria-describedby={`change-${id}`} onClick={() => undo([change])}>
          Undo
        </button>
      )}
    </li>
  );
}

function byBatch(changes: readonly ChangeView[]): [ChangeView, ...ChangeView[]][] {
  const groups = new Map<string, [ChangeView, ...ChangeView[]]>();
  for (const change of changes) {
    const key = change.batch ?? change.id;
    if (!groups.get(key)?.push(change)) groups.set(key, [change]);
  }
  return [...groups.values()];
}
