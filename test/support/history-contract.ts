import { randomUUID } from "node:crypto";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Change } from "../../host/core/model/review.ts";
import { createHistory } from "../../host/state/history/history.ts";
import type { Store } from "../../host/state/store/store.ts";

export const DAY_MS = 86_400_000;
let sequence = 0;

export function changeOf(user: string, more: Partial<Change> & { ageMs?: number } = {}): Change {
  const { ageMs = 0, ...rest } = more;
  const time = new Date(Date.now() - ageMs).toISOString();
  const fixed = { tool: "acme.run", text: 'Rename "Salaries"', within: [], ids: [], unconfirmed: false, steps: [] };
  return { id: randomUUID(), time, sequence: sequence++, user, account: "work", batch: "b", ...fixed, ...rest };
}

/** What the history must do in any store. `open` gives a new handle on one state, as another process would have. */
export function testHistory(open: () => Promise<Store>) {
  let stores: Store[];
  let user: string;
  const historyIn = (at: number, limits?: { changes: number; bytes: number }) =>
    createHistory(stores[at]?.expiring ?? expect.unreachable(), limits);

  beforeEach(async () => {
    stores = [await open(), await open()];
    user = `../${randomUUID()}`;
  });
  afterEach(() => Promise.all(stores.map((store) => store.close())));

  test("two hosts that each put every change twice, side by side, lose nothing", async () => {
    const [a, b] = [historyIn(0), historyIn(1)];
    const changes = Array.from({ length: 64 }, () => changeOf(user));
    await Promise.all(
      changes.map(async (change, at) => {
        await (at % 2 ? a : b).put({ ...change, unconfirmed: true });
        await (at % 2 ? a : b).put(change);
      }),
    );
    await a.remove(changes.pop() as Change);
    expect(await b.list(user)).toEqual(changes.reverse());
    expect(await b.list(user.toUpperCase())).toEqual([]);
  });

  test("a change is listed for 30 days", async () => {
    const [old, young] = [changeOf(user, { ageMs: 30 * DAY_MS }), changeOf(user, { ageMs: 29.9 * DAY_MS })];
    for (const change of [young, old]) await historyIn(0).put(change);
    expect(await historyIn(1).list(user)).toEqual([young]);
  });

  test.each([
    ["number", { changes: 20, bytes: 1e9 }, "short"],
    ["size", { changes: 1e9, bytes: 100_000 }, "x".repeat(4000)],
  ])("a user's oldest changes go when they are too great in %s, and nobody else's", async (_, limits, text) => {
    const history = historyIn(0, limits);
    const other = changeOf(`${user} 2`);
    const changes = Array.from({ length: 50 }, () => changeOf(user, { text }));
    for (const change of [other, ...changes]) await history.put(change);
    const kept = await history.list(user);
    expect(kept.length).toBeGreaterThan(15);
    expect(kept.length).toBeLessThan(27);
    expect(kept).toEqual(changes.reverse().slice(0, kept.length));
    expect(await history.list(other.user)).toEqual([other]);
  });

  test("a put seldom looks at the rest of the history", async () => {
    const records = stores[0]?.expiring ?? expect.unreachable();
    const [sizes, list] = [vi.spyOn(records, "sizes"), vi.spyOn(records, "list")];
    const history = createHistory(records);
    await Promise.all(Array.from({ length: 100 }, () => history.put(changeOf(user))));
    expect(sizes.mock.calls.length + list.mock.calls.length).toBeLessThanOrEqual(1);
  });
}
