import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { fileNameFor } from "../../host/node/home/private-file.ts";
import { saveAccount } from "../../host/state/accounts/manage.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import { temporaryFolder } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import { auditOf } from "../support/store-contract.ts";
import { accountOf, EXPIRED } from "./fixtures.ts";

const COUNTS = { name: "counts", version: 1 };
const outdir = temporaryFolder();
const child = join(outdir, "child.mjs");
const run = async (program: string, args: string[]) => (await promisify(execFile)(program, args)).stdout.trim();
const together = (count: number, ...args: string[]) =>
  Promise.all(Array.from({ length: count }, () => run(process.execPath, [child, ...args])));
/** The system refuses to grow a file past one block, as a full disk would. */
const onFullDisk = (...args: string[]) =>
  run("sh", ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, child, ...args]);

async function newHome() {
  const home = temporaryFolder();
  const store = await openStore({ home, env: {} });
  onTestFinished(() => store.close());
  return { home, store };
}

beforeAll(async () => {
  symlinkSync(resolve("node_modules"), join(outdir, "node_modules"), "junction");
  const format = { bundle: true, splitting: true, format: "esm", platform: "node", packages: "external" } as const;
  await build({ ...format, entryPoints: ["test/state/child.ts"], outdir, outExtension: { ".js": ".mjs" } });
});

test("processes that update one record at once lose nothing", async () => {
  const { home, store } = await newHome();
  await together(4, "count", home);
  expect(await store.read(COUNTS, "k")).toMatchObject({ count: 100 });
});

test("kill -9 at any moment loses no finished write and leaves no draft behind", async () => {
  const { home, store } = await newHome();
  let saved = 0;
  for (let round = 0; round < 8; round++) {
    const writer = spawn(process.execPath, [child, "countForever", home]);
    writer.stdout.on("data", (chunk) => (saved += String(chunk).split("saved").length - 1));
    await once(writer.stdout, "data");
    // A reader never meets half a record either.
    for (let read = 0; read < round * 5; read++) await store.read(COUNTS, "k");
    writer.kill("SIGKILL");
    await once(writer, "close");
    const { count } = (await store.read(COUNTS, "k")) as { count: number };
    expect([saved, saved + 1]).toContain(count);
    saved = count;
  }
  await store.update(COUNTS, "k", () => undefined);
  expect([...readdirSync(join(home, "counts")), ...readdirSync(join(home, "locks"))]).toEqual([]);
});

test("a lock is kept by a live holder, and goes to one waiter at a time when it is killed", async () => {
  const { home } = await newHome();
  const holder = spawn(process.execPath, [child, "hold", home]);
  onTestFinished(() => void holder.kill("SIGKILL"));
  await once(holder.stdout, "data");
  const events: string[] = [];
  const waiters = Array.from({ length: 5 }, async () =>
    (await openStore({ home, env: {} })).withLock("lock", async () => {
      events.push("in");
      await sleep(10);
      events.push("out");
    }),
  );
  await sleep(200);
  expect(events).toEqual([]);
  holder.kill("SIGKILL");
  await expect.poll(() => events.join(), { timeout: 20_000 }).toBe(Array(5).fill("in,out").join());
  await Promise.all(waiters);
});

test("a claim from another machine is respected until its heartbeat stops", async () => {
  const { home, store } = await newHome();
  mkdirSync(join(home, "locks"));
  const claim = join(home, "locks", `${fileNameFor("lock")}.elsewhere.99999999.1`);
  writeFileSync(claim, "");
  const waiter = store.withLock("lock", async () => "held");
  expect(await Promise.race([waiter, sleep(200, "waiting")])).toBe("waiting");
  utimesSync(claim, 0, 0);
  expect(await waiter).toBe("held");
});

test.skipIf(process.platform === "win32")("a full disk keeps the old record and the audit log readable", async () => {
  const { home, store } = await newHome();
  await store.update(COUNTS, "k", () => ({ count: 7 }));
  expect(await onFullDisk("countLarge", home)).toBe("store_unavailable");
  expect(await store.read(COUNTS, "k")).toEqual({ count: 7 });
  expect(readdirSync(join(home, "counts"))).toHaveLength(1);
  expect(await onFullDisk("audit", home)).toBe("store_unavailable");
  await store.appendAudit({ after: true });
  const records = await auditOf(store);
  expect([records[0]?.index, records.at(-1)]).toEqual([0, { after: true }]);
});

test("processes share one rate limit", async () => {
  const slots = (await together(4, "takeSlots", temporaryFolder())).reduce((sum, each) => sum + Number(each), 0);
  expect(slots).toBeLessThanOrEqual(3000);
  expect(slots).toBeGreaterThan(2990);
});

test("processes append to one audit log without losing a line", async () => {
  const { home, store } = await newHome();
  await together(3, "audit", home);
  expect(new Set((await auditOf(store)).map(({ pid, index }) => `${pid} ${index}`)).size).toBe(900);
});

async function expiredAccount() {
  const { home, store } = await newHome();
  const vendor = { refreshes: 0 };
  const { url } = await serve(async (_request, response) => {
    const access_token = `access-${++vendor.refreshes}`;
    response.end(await sleep(500, JSON.stringify({ access_token, expires_in: 3600 })));
  });
  const endpoints = { "https://auth.example.com": url };
  await saveAccount(store, accountOf({ endpoints, identity: "x".repeat(2000) }, EXPIRED));
  return { home, vendor };
}

test("processes refresh an expired token once between them, and then exit", async () => {
  const { home, vendor } = await expiredAccount();
  expect(await together(4, "secret", home)).toEqual(Array(4).fill("access-1"));
  expect(vendor.refreshes).toBe(1);
});

test.skipIf(process.platform === "win32")("a refresh token is not spent when the disk is full", async () => {
  const { home, vendor } = await expiredAccount();
  expect(await onFullDisk("secret", home)).toBe("store_unavailable");
  expect(vendor.refreshes).toBe(0);
});
