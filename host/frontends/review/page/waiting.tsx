import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../core/common/failure.ts";
import type { RequestView } from "../protocol.ts";
import { request } from "./client.ts";
import { type Inbox, useLoaded, useSteady } from "./hooks.ts";
import { count, Disclosure, Empty, type Say, When, WhenLoaded } from "./parts.tsx";
import { footerOf, PreviewLines } from "./preview.tsx";

export function WaitingView({ inbox, say }: { inbox: Inbox; say: Say }): VNode {
  const { requests, departures } = inbox;
  if (requests.length === 0) {
    return (
      <Empty title="Nothing is waiting">
        When an agent wants to change something and cannot ask you itself, the request appears here.
      </Empty>
    );
  }
  const denyAll = (): Promise<void> =>
    Promise.all(requests.map(({ id }) => request("answer", { id, approved: [] }))).then(
      () => say(`Denied ${count(requests.length, "request")}.`),
      (error: unknown) => say(messageOf(error)),
    );
  return (
    <>
      {requests.map((view) => (
        <RequestCard key={view.id} view={view} departures={departures} say={say} />
      ))}
      {requests.length > 2 && (
        <div class="actions">
          <button type="button" onClick={denyAll}>
            Deny all {requests.length}
          </button>
        </div>
      )}
    </>
  );
}

function RequestCard({ view, departures, say }: { view: RequestView; departures: number; say: Say }): VNode {
  const { id, summary, calls } = view;
  const [ticked, setTicked] = useState(calls.map(() => true));
  const [isBusy, setBusy] = useState(false);
  const isSteady = useSteady(departures);
  const chosen = ticked.filter(Boolean).length;
  const canApprove = isSteady && !isBusy && chosen > 0;

  async function answer(approved: readonly boolean[]): Promise<void> {
    setBusy(true);
    try {
      if (!(await request("answer", { id, approved }))) say("That request no longer waits, so nothing was answered.");
      else if (!approved.includes(true)) say("Denied.");
      else say("Approved. If the agent has stopped waiting, tell it to try again within an hour.");
    } catch (error) {
      say(messageOf(error));
      setBusy(false);
    }
  }

  return (
    <article class="card" aria-labelledby={`request-${id}`}>
      <h2 id={`request-${id}`} class="meta">
        <span>{calls.length === 1 ? "Request" : `Batch of ${calls.length} calls`}</span>
        <code>{id}</code>
        <When time={view.postedAt} />
      </h2>
      <PreviewLines lines={summary.text.split("\n")} />
      {calls.length === 1 ? (
        <Arguments view={view} call={0} />
      ) : (
        <Disclosure label={`See and choose among the ${calls.length} calls`}>
          <Calls view={view} ticked={ticked} onChange={setTicked} />
        </Disclosure>
      )}
      <div class="actions">
        <button type="button" aria-disabled={isBusy} onClick={() => isBusy || answer([])}>
          Deny
        </button>
        <button type="button" class="primary" aria-disabled={!canApprove} onClick={() => canApprove && answer(ticked)}>
          Approve{calls.length > 1 && ` ${chosen === calls.length ? "all" : `${chosen} of`} ${calls.length}`}
        </button>
      </div>
    </article>
  );
}

function Calls(props: { view: RequestView; ticked: boolean[]; onChange(ticked: boolean[]): void }): VNode {
  const { view, ticked, onChange } = props;
  // What the summary says of the account need not be repeated under every call.
  const footer = footerOf(view.summary.text);
  const isAll = !ticked.includes(false);
  return (
    <>
      <label class="all">
        <input
          type="checkbox"
          checked={isAll}
          indeterminate={!isAll && ticked.includes(true)}
          onChange={() => onChange(ticked.map(() => !isAll))}
        />
        All calls. Those that you untick are denied.
      </label>
      <ul class="calls">
        {view.calls.map(({ preview }, at) => {
          const [first, ...rest] = preview.text.split("\n");
          return (
            <li class={ticked[at] ? "" : "unticked"}>
              <label>
                <input type="checkbox" checked={ticked[at]} onChange={() => onChange(ticked.with(at, !ticked[at]))} />
                <span>{first}</span>
              </label>
              <PreviewLines lines={rest.filter((line) => line !== footer)} />
              <Arguments view={view} call={at} />
            </li>
          );
        })}
      </ul>
    </>
  );
}

function Arguments({ view, call }: { view: RequestView; call: number }): VNode {
  return (
    <Disclosure label="Arguments">
      <ArgumentsText id={view.id} call={call} tool={view.calls[call]?.tool} />
    </Disclosure>
  );
}

function ArgumentsText({ id, call, tool }: { id: string; call: number; tool: string | undefined }): VNode {
  const loaded = useLoaded(() => request("arguments", { id, call }));
  return (
    <WhenLoaded loaded={loaded}>
      {(json) => <pre>{json === null ? "This request no longer waits." : `${tool} ${json}`}</pre>}
    </WhenLoaded>
  );
}
