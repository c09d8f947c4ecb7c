import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../core/common/failure.ts";
import type { ChangeView, Outcome, UndoView } from "../protocol.ts";
import { request } from "./client.ts";
import { count, Disclosure, Problem } from "./parts.tsx";
import { PreviewLines } from "./preview.tsx";

interface Props {
  readonly changes: readonly ChangeView[];
  onRun(): void;
  onClose(): void;
}

/** Shows what an undo would do, runs it on a yes, and then says what came of each change. */
export function UndoDialog({ changes, onRun, onClose }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [view, setView] = useState<UndoView>();
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(true);

  async function send(digest?: string): Promise<void> {
    setBusy(true);
    try {
      const next = await request("undo", { ids: changes.map((change) => change.id), digest });
      setView(next);
      setProblem(digest && "preview" in next ? "Things have changed, so nothing ran. Read this again." : undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
    setBusy(false);
    if (digest) onRun();
  }

  useEffect(() => {
    dialog.current?.showModal();
    send();
  }, []);

  const offer = view && "preview" in view ? view : undefined;
  return (
    <dialog ref={dialog} class="card" aria-labelledby="undo-title" onClose={onClose}>
      <div class="scrolls" aria-live="polite">
        {view && "outcomes" in view ? (
          <Outcomes changes={changes} outcomes={view.outcomes} />
        ) : (
          <>
            <h2 id="undo-title">Undo {count(changes.length, "change")}?</h2>
            {offer && <PreviewLines lines={offer.preview.text.replace(/^To undo:\s/, "").split("\n")} />}
            {!offer && isBusy && <p class="muted">Looking at how things stand now…</p>}
            {offer && changes.length > 1 && (
              <Disclosure label="The changes to undo">
                <ul class="rows nested">
                  {changes.map((change) => (
                    <li>{change.text}</li>
                  ))}
                </ul>
              </Disclosure>
            )}
          </>
        )}
      </div>
      {problem && <Problem>{problem}</Problem>}
      <div class="actions">
        <button type="button" onClick={() => dialog.current?.close()}>
          {offer && !isBusy ? "Cancel" : "Close"}
        </button>
        {offer && (
          <button type="button" class="primary" aria-disabled={isBusy} onClick={() => isBusy || send(offer.digest)}>
            {isBusy ? "Undoing…" : "Undo"}
          </button>
        )}
      </div>
    </dialog>
  );
}

/** What was not undone comes first, with its reason. */
function Outcomes({ changes, outcomes }: { changes: readonly ChangeView[]; outcomes: readonly Outcome[] }): VNode {
  const rows = outcomes.map((outcome, at) => {
    const text = changes[at]?.text ?? "";
    // A reason starts by naming its change, which the row does already.
    const reason = outcome.reason?.replace(`${text}: `, "").replace(/^not undone\. /, "");
    return { undone: outcome.undone, text, reason: reason?.replace(/^./, (letter) => letter.toUpperCase()) };
  });
  const left = rows.filter((row) => !row.undone);
  const done = rows.filter((row) => row.undone);
  const share = left.length > 0 ? `${done.length} of ` : "";
  return (
    <>
      <h2 id="undo-title">
        {done.length > 0 ? `Undid ${share}${count(rows.length, "change")}` : "Nothing was undone"}
      </h2>
      <ul class="rows nested">
        {[...left, ...done].map(({ undone, text, reason }) => (
          <li class="row">
            <div>
              <p>{text}</p>
              {reason && <p class="lines">{reason}</p>}
            </div>
            <span class={undone ? "tag good" : "tag danger"}>{undone ? "Undone" : "Not undone"}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
