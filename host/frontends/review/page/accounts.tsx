import type { VNode } from "preact";
import { request } from "./client.ts";
import { useLoaded } from "./hooks.ts";
import { Disclosure, Empty, WhenLoaded } from "./parts.tsx";

export function AccountsView(): VNode {
  return (
    <WhenLoaded loaded={useLoaded(() => request("accounts", {}))}>
      {(accounts) =>
        accounts.length === 0 ? (
          <Empty title="No stored accounts">
            Accounts are added with <code>toolcell login</code>. A token that is set in the environment is not listed.
          </Empty>
        ) : (
          <ul class="card rows">
            {accounts.map(({ vendor, name, identity, needsSignIn, details }) => (
              <li>
                <h2>{identity ?? name}</h2>
                <p class="meta">
                  <span class="tag">{vendor}</span>
                  <span>Account “{name}”</span>
                  {needsSignIn && <span class="tag danger">Sign in again</span>}
                </p>
                <Disclosure label="Access and details">
                  <pre>{details.join("\n")}</pre>
                </Disclosure>
              </li>
            ))}
          </ul>
        )
      }
    </WhenLoaded>
  );
}
