import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "vitest";
import type { AuditEntry } from "../../host/core/model/state.ts";
import { createAudit } from "../../host/state/audit/audit.ts";
import type { Collection, Store } from "../../host/state/store/store.ts";

/** What every store must do. `open` gives two handles on one state, as two processes would have. */
export function testStoreContract(open: () => Promise<[Store, Store]>) {
  let a: Store;
  let b: Store;
  let notes: Collection<unknown>;
  const times = <T>(count: number, work: (store: Store, index: number) => Promise<T>) =>
    Promise.all(Array.from({ length: count }, (_, index) => work(index % 2 ? a : b, index)));

  beforeEach(async () => {
    [a, b] = await open();
    notes = { name: `notes-${randomUUID()}`, version: 1, secret: true };
  });
  afterEach(() => Promise.all([a.close(), b.close()]));

  test("a write or a deletion is seen by the next read of another holder", async () => {
    expect(await b.read(notes, "k")).toBeUndefined();
    for (const value of ["one", "two", { list: [1, null] }, undefined, "six"]) {
      await a.update(notes, "k", () => value);
      expect(await b.read(notes, "k")).toEqual(value);
    }
  });

  test("any text is a key of its own", async () => {
    const keys = ["a", "A", "a b", "a-b", "../../x", "..", "CON", "__proto__", "é", "e\u0301", "", "x".repeat(999)];
    for (const key of keys) await a.update(notes, key, () => `value of ${key}`);
    expect(await b.list(notes)).toEqual(new Map(keys.map((key) => [key, `value of ${key}`])));
    expect(await b.list({ ...notes, name: "others" })).toEqual(new Map());
  });

  test("concurrent updates lose nothing", async () => {
    await times(30, (store) =>
      store.update(notes, "count", async (count) => {
        await sleep(1);
        return Number(count ?? 0) + 1;
      }),
    );
    expect(await a.read(notes, "count")).toBe(30);
  });

  test("a change that throws writes nothing and frees the lock", async () => {
    await a.update(notes, "k", () => "kept");
    await expect(a.update(notes, "k", () => Promise.reject(new Error("no")))).rejects.toThrow("no");
    await b.update(notes, "k", (value) => `${value}!`);
    expect(await a.read(notes, "k")).toBe("kept!");
  });

  test("a record of another format version is refused and not overwritten", async () => {
    const newer = { ...notes, version: 2 };
    await a.update(newer, "k", () => "new");
    await expect(b.update(notes, "k", () => "old")).rejects.toThrow("format version 2, not 1");
    expect(await a.read(newer, "k")).toBe("new");
  });

  test("a ticket is taken once", async () => {
    await a.offer(notes.name, "yes", 60_000);
    expect((await times(10, (store) => store.take(notes.name))).filter(Boolean)).toEqual(["yes"]);
  });

  test("a ticket expires", async () => {
    await a.offer(notes.name, "yes", 20);
    await sleep(50);
    expect(await b.take(notes.name)).toBeUndefined();
  });

  test("one lock does not hold up another", async () => {
    expect(await a.withLock("one", () => b.withLock("two", async () => "both"))).toBe("both");
  });

  test("a rate limit is shared, is kept by key, and is not used up by asking", async () => {
    const waits = await times(20, (store) => store.rateLimiter.take(notes.name, 5));
    // A slot that is taken just as a minute turns is asked for again.
    expect(waits.filter((wait) => wait <= 1)).toHaveLength(5);
    expect(Math.max(...waits)).toBeGreaterThan(30_000);
    expect(Math.max(...waits)).toBeLessThanOrEqual(60_250);
    expect(await a.rateLimiter.take(notes.name, 6)).toBeLessThanOrEqual(1);
    expect(await b.rateLimiter.take(notes.name, 6)).toBeGreaterThan(1);
    expect(await a.rateLimiter.take(`${notes.name} other`, 1)).toBeLessThanOrEqual(1);
  });

  test("the audit stream keeps records in order", async () => {
    const records = Array.from({ length: 20 }, (_, index) => ({ run: notes.name, index, text: "two\nlines" }));
    for (const record of records) await (record.index % 2 ? a : b).appendAudit(record);
    expect((await auditOf(a)).filter((record) => record.run === notes.name)).toEqual(records);
  });
}

/** What the audit must do in a store that outlives its process. `open` gives a new handle on one state. */
export function testDurableAudit(open: () => Promise<Store>) {
  let store: Store;
  let user: string;
  const post = (path: string) => ({ method: "POST", url: `https://api.example.com/${path}` });
  const entryOf = (id: string, ...requests: object[]) =>
    ({ id: `${user} ${id}`, user, tool: id, requests }) as AuditEntry;
  const own = async () => (await auditOf(store)).filter((record) => record.user === user);

  beforeEach(async () => {
    store = await open();
    user = randomUUID();
  });
  afterEach(() => store.close());

  test("a call is read once: its final record, or else every write that it began, in its place in time", async () => {
    const audit = createAudit(store);
    await audit.recordWrite(entryOf("died", post("a")));
    await audit.recordWrite(entryOf("died", { ...post("a"), status: 200 }, post("b")));
    await sleep(5);
    await audit.recordWrite(entryOf("ended", post("c")));
    await audit.record(entryOf("ended", { ...post("c"), status: 200 }));
    await audit.record(entryOf("read"));
    const records = await own();
    expect(records.map(({ tool, unfinished, requests }) => [tool, unfinished, requests])).toEqual([
      ["died", true, [post("a"), post("b")]],
      ["ended", undefined, [{ ...post("c"), status: 200 }]],
      ["read", undefined, []],
    ]);
  });

  test("a record that the store took twice is read once", async () => {
    const record = { ...entryOf("late"), time: new Date().toISOString() };
    for (const log of [undefined, undefined, { user }, { user }]) await store.appendAudit(record, log);
    expect(await own()).toEqual([record]);
  });
}

export async function auditOf(store: Pick<Store, "readAudit">) {
  const records: Record<string, unknown>[] = [];
  for await (const record of store.readAudit()) records.push(record as Record<string, unknown>);
  return records;
}
