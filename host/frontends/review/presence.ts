// Whether a user has the review page open, whichever process serves it. An open page keeps renewing a short lease.
import type { Collection, Store } from "../../state/store/store.ts";

/** This long after its server is killed, a page still counts as open. A browser has as long to start. */
const LEASE_MS = 20_000;

/** By user, when the lease ends. */
const LEASES: Collection<number> = { name: "review-pages", version: 1, isValid: Number.isFinite };

export async function isPageOpen(store: Store, user: string): Promise<boolean> {
  return ((await store.read(LEASES, user)) ?? 0) > Date.now();
}

/** True for the one caller, in any process, that should now open a page. */
export async function claimOpening(store: Store, user: string): Promise<boolean> {
  let claimed = false;
  await store.update(LEASES, user, (endsAt) => {
    claimed = (endsAt ?? 0) <= Date.now();
    return claimed ? Date.now() + LEASE_MS : endsAt;
  });
  return claimed;
}

export async function markOpen(store: Store, user: string): Promise<void> {
  if (((await store.read(LEASES, user)) ?? 0) - Date.now() > LEASE_MS / 4) return;
  await store.update(LEASES, user, () => Date.now() + LEASE_MS);
}

/** Another page that is still open takes a new lease at its next look. */
export function markClosed(store: Store, user: string): Promise<void> {
  return store.update(LEASES, user, () => undefined);
}
