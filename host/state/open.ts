import { member } from "../core/common/json.ts";
import type { HostTransport } from "../core/egress/egress.ts";
import type { Package } from "../core/model/definition.ts";
import type { State } from "../core/model/state.ts";
import { ACCOUNTS } from "./accounts/account.ts";
import { type ReadyToken, type ReadyTokens, tokenVariable } from "./accounts/ready.ts";
import { Refresher } from "./accounts/refresh.ts";
import { createHistory, tidyHistory } from "./history/history.ts";
import { loadPolicy } from "./policy/node/load.ts";
import { createState, type StateParts } from "./state.ts";
import { openStore, type StoreOptions } from "./store/node/open.ts";
import type { Store } from "./store/store.ts";
import { Waiting } from "./waiting/waiting.ts";

const UPKEEP_EVERY_MS = 10 * 60_000;

export interface StateOptions extends StoreOptions, Pick<StateParts, "credentials" | "packagesNamed"> {
  readonly packages: readonly Package[];
  /** Replaces the last hop of requests to token endpoints. */
  readonly transport?: HostTransport | undefined;
}

export interface OpenState extends State {
  readonly store: Store;
  readonly waiting: Waiting | undefined;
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
  const upkeep = setInterval(
    () => Promise.allSettled([refresher.keepAlive(), tidyHistory(store)]),
    UPKEEP_EVERY_MS,
  ).unref();
  await tidyHistory(store).catch(() => {});
  return {
    ...createState({ store, credentials: readyTokens(options), packagesNamed, policy, refresher }),
    history: store.expiring && createHistory(store.expiring),
    waiting: store.expiring && new Waiting(store),
    async close() {
      clearInterval(upkeep);
      await refresher.settle();
      await store.close();
    },
  };
}

/** `credentials` wins over the environment. */
function readyTokens({ packages, credentials = {}, env = process.env }: StateOptions): ReadyTokens {
  const needs = packages.flatMap(({ definition }) => definition.tools.flatMap((tool) => tool.credentials));
  const vendors = [...new Set(needs.map((need) => need.vendor))];
  const inEnvironment = (vendor: string): ReadyToken | undefined => {
    const [token, site, username] = (["TOKEN", "SITE", "USERNAME"] as const).map((it) =>
      env[tokenVariable(vendor, it)]?.trim(),
    );
    return token ? { token, site, username } : undefined;
  };
  return Object.fromEntries(vendors.map((vendor) => [vendor, member(credentials, vendor) ?? inEnvironment(vendor)]));
}
