import { member } from "../core/common/json.ts";
import type { Hop } from "../core/egress/egress.ts";
import type { Package } from "../core/model/definition.ts";
import type { State } from "../core/model/state.ts";
import { ACCOUNTS } from "./accounts/account.ts";
import { type ReadyTokens, tokenVariable } from "./accounts/ready.ts";
import { Refresher } from "./accounts/refresh.ts";
import { loadPolicy } from "./policy/node/load.ts";
import { createState, type StateParts } from "./state.ts";
import { openStore, type StoreOptions } from "./store/node/open.ts";
import type { Store } from "./store/store.ts";

const KEEP_ALIVE_EVERY_MS = 10 * 60_000;

export interface StateOptions extends StoreOptions, Pick<StateParts, "credentials" | "packagesNamed"> {
  readonly packages: readonly Package[];
  /** Replaces the last hop of requests to token endpoints. */
  readonly transport?: Hop | undefined;
}

export interface OpenState extends State {
  readonly store: Store;
  close(): Promise<void>;
}

export async function openState(options: StateOptions): Promise<OpenState> {
  const { home, packages, packagesNamed, transport } = options;
  const policy = home === undefined ? undefined : await loadPolicy(home, packages);
  const store = await openStore(options);
  if (options.store === undefined) await store.seal(ACCOUNTS);
  const refresher = new Refresher(store, async (account) =>
    (await import("./accounts/node/oauth.ts")).refreshTokens(account, transport),
  );
  // A store that is away is reported by calls, and tried again at the next round.
  const keepAlive = setInterval(() => refresher.keepAlive().catch(() => {}), KEEP_ALIVE_EVERY_MS).unref();
  return {
    ...createState({ store, credentials: readyTokens(options), packagesNamed, policy, refresher }),
    async close() {
      clearInterval(keepAlive);
      await refresher.settle();
      await store.close();
    },
  };
}

/** `credentials` wins over the environment. */
function readyTokens({ packages, credentials = {}, env = process.env }: StateOptions): ReadyTokens {
  const needs = packages.flatMap(({ definition }) => definition.tools.flatMap((tool) => tool.credentials));
  const vendors = [...new Set(needs.map((need) => need.vendor))];
  return Object.fromEntries(
    vendors.map((vendor) => [vendor, member(credentials, vendor) ?? (env[tokenVariable(vendor)]?.trim() || undefined)]),
  );
}
