import type { VNode } from "preact";
import { messageOf } from "../../../core/common/failure.ts";
import type { GrantView } from "../protocol.ts";
import { request } from "./client.ts";
import { useLoaded } from "./hooks.ts";
import { Empty, localTime, type Say, WhenLoaded } from "./parts.tsx";

export function GrantsView({ say }: { say: Say }): VNode {
  const loaded = useLoaded(() => request("grants", {}));

  async function revoke(grants: readonly GrantView[], what: string): Promise<void> {
    await request("revoke", { ids: grants.map((grant) => grant.id) }).then(
      () => say(`Revoked ${what}.`),
      (error: unknown) => say(messageOf(error)),
    );
    loaded.reload();
  }

  return (
    <WhenLoaded loaded={loaded}>
      {(grants) =>
        grants.length === 0 ? (
          <Empty title="No grants">
            A grant lets a tool run without asking. With none, every change waits for you.
          </Empty>
        ) : (
          <>
            <div class="row intro">
              <p class="muted">These tools may run without asking you.</p>
              {grants.length > 1 && (
                <button type="button" onClick={() => revoke(grants, `all ${grants.length} grants`)}>
                  Revoke all
                </button>
              )}
            </div>
            <ul class="card rows">
              {grants.map((grant) => (
                <li key={grant.id} class="row">
                  <div id={`grant-${grant.id}`}>
                    <h2>{grant.tool}</h2>
                    <p class="lines">{grant.terms.replace(/(?<=until )\d\S+Z$/, localTime)}</p>
                  </div>
                  <button
                    type="button"
                    aria-describedby={`grant-${grant.id}`}
                    onClick={() => revoke([grant], grant.tool)}
                  >
                    Revoke
                  </button>
                </li>
              ))}
            </ul>
          </>
        )
      }
    </WhenLoaded>
  );
}
