import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { AuditEntry } from "../../host/core/model/state.ts";
import { createAudit } from "../../host/state/audit/audit.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import type { Collection } from "../../host/state/store/store.ts";
import { KEY } from "../state/fixtures.ts";
import { auditOf, testDurableAudit, testStoreContract } from "../support/store-contract.ts";
import { startValkey, type Valkey } from "../support/valkey.ts";

const SECRETS: Collection<string> = { name: "secrets", version: 1, secret: true };
let valkey: Valkey;
const open = (key = KEY, url = valkey.url) => openStore({ store: url, env: { TOOLCELL_SECRET_KEY: key } });

async function connect(key?: string) {
  const store = await open(key);
  onTestFinished(() => store.close());
  return store;
}

function rawClient() {
  const redis = new Redis(valkey.url);
  onTestFinished(() => redis.disconnect());
  return redis;
}

beforeAll(async () => {
  valkey = await startValkey();
});
afterAll(() => valkey.close());

describe("the contract", () => testStoreContract(async () => [await open(), await open()]));
describe("the audit", () => testDurableAudit(open));

test("a secret never reaches the server in clear", async () => {
  await expect((await connect("")).update(SECRETS, "k", () => "top-secret")).rejects.toThrow("TOOLCELL_SECRET_KEY");
  await (await connect()).update(SECRETS, "k", () => "top-secret");
  expect(await rawClient().hget("toolcell:records:secrets", "k")).toMatch(/^(?!.*top-secret).*"sealed"/);
});

test("the rate window slides: only the slots that are a minute old are freed", async () => {
  const { rateLimiter } = await connect();
  await rawClient().rpush("toolcell:rate:sliding", Date.now() - 61_000, Date.now() - 30_000);
  expect(await rateLimiter.take("sliding", 2)).toBe(0);
  const wait = await rateLimiter.take("sliding", 2);
  expect(wait).toBeGreaterThan(10_000);
  expect(wait).toBeLessThanOrEqual(30_001);
});

test("a lock outlasts its lease while its holder lives, and lapses when it is gone", async () => {
  const [holder, vanished, waiter] = [await connect(), await connect(), await connect()];
  await new Promise<void>((held) => vanished.withLock("left", () => new Promise(() => held())));
  await vanished.close();
  const events: string[] = [];
  await holder.withLock("kept", async () => {
    void waiter.withLock("kept", async () => events.push("second"));
    await Promise.all([sleep(11_000), waiter.withLock("left", async () => events.push("freed"))]);
    events.push("first");
  });
  await expect.poll(() => events, { timeout: 10_000 }).toEqual(["freed", "first", "second"]);
});

test("a long audit stream is read in full", async () => {
  const store = await connect();
  await Promise.all(Array.from({ length: 2500 }, (_, long) => store.appendAudit({ long })));
  expect((await auditOf(store)).filter((record) => "long" in record)).toHaveLength(2500);
});

test("no flood of one user's calls pushes out another's writes, and the streams stay bounded", async () => {
  const server = await startValkey("--appendonly", "no");
  const [store, redis] = [await open(KEY, server.url), new Redis(server.url)];
  onTestFinished(() => Promise.all([store.close(), redis.quit()]).then(server.close));
  const audit = createAudit(store);
  const call = (user: string, id: string) => ({ id, user, requests: [] }) as unknown as AuditEntry;
  await audit.recordWrite(call("quiet", "write"));
  await audit.record(call("quiet", "write"));
  await audit.record(call("quiet", "read"));
  const fill = `for _ = 1, ARGV[1] do redis.call("xadd", KEYS[1], "*", "json", "{}") end`;
  await redis.eval(fill, 1, "toolcell:audit", 251_000);
  await redis.eval(fill, 1, "toolcell:audit-users:loud", 41_000);
  await audit.recordWrite(call("loud", "flood"));
  await audit.record(call("loud", "flood"));
  expect(await redis.xlen("toolcell:audit")).toBeLessThan(250_200);
  expect(await redis.xlen("toolcell:audit-users:loud")).toBeLessThan(40_200);
  expect((await auditOf(store)).filter(({ user }) => user === "quiet")).toMatchObject([{ id: "write" }]);
});

test("while the server is away every method fails, and when it returns nothing is lost", async () => {
  const before = await connect();
  await before.update(SECRETS, "kept", () => "value");
  await valkey.kill();
  const during = await connect();
  for (const store of [before, during]) {
    const attempts = [
      () => store.read(SECRETS, "kept"),
      () => store.update(SECRETS, "kept", () => "late"),
      () => store.take("ticket"),
      () => store.rateLimiter.take("k", 1),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: "store_unavailable" });
  }
  await valkey.start();
  for (const store of [before, during]) {
    await expect.poll(() => store.read(SECRETS, "kept"), { timeout: 20_000 }).toBe("value");
  }
});

test("a server that stops answering fails a read", async () => {
  const store = await connect();
  await rawClient().call("client", "pause", 5000);
  await expect(store.read(SECRETS, "k")).rejects.toMatchObject({ code: "store_unavailable" });
  await expect.poll(() => store.read(SECRETS, "none"), { timeout: 20_000 }).toBeUndefined();
});

test("a wrong password is named at start, and not quoted", async () => {
  const guarded = await startValkey("--requirepass", "right-password");
  onTestFinished(() => guarded.close());
  const withPassword = (password: string) => open(KEY, guarded.url.replace("//", `//:${password}@`));
  await expect(withPassword("hunter2")).rejects.toThrow(/^(?!.*hunter2).*WRONGPASS/);
  await expect(open(KEY, guarded.url)).rejects.toThrow("NOAUTH");
  const store = await withPassword("right-password");
  expect(await store.read(SECRETS, "k")).toBeUndefined();
  await store.close();
});
