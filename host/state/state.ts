import type { State } from "../core/model/state.ts";
import { createCredentials } from "./accounts/credentials.ts";
import type { ReadyTokens } from "./accounts/ready.ts";
import type { Refresher } from "./accounts/refresh.ts";
import { createAudit } from "./audit/audit.ts";
import { createGrants } from "./grants/grants.ts";
import { createPolicy, type PolicyFile } from "./policy/policy.ts";
import { createMemoryStore } from "./store/memory.ts";
import type { Store } from "./store/store.ts";

export interface StateParts {
  /** Default: memory. */
  readonly store?: Store;
  readonly credentials?: ReadyTokens | undefined;
  /** Whether the operator named the packages for this run. If not, no ready token goes to an installed one. */
  readonly packagesNamed?: boolean | undefined;
  readonly policy?: PolicyFile | undefined;
  readonly refresher?: Refresher;
}

/** Runs anywhere, a browser worker included. */
export function createState(parts: StateParts = {}): State & { readonly store: Store } {
  const { store = createMemoryStore(), credentials: ready = {}, packagesNamed = false, policy, refresher } = parts;
  return {
    store,
    policy: createPolicy(policy),
    grants: createGrants(store),
    credentials: createCredentials({ store, ready, packagesNamed, refresher }),
    rateLimiter: store.rateLimiter,
    audit: createAudit(store),
    withLock: store.withLock,
  };
}
