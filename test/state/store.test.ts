import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { defaultHome } from "../../host/node/home/folder.ts";
import { fileNameFor } from "../../host/node/home/private-file.ts";
import { createMemoryStore } from "../../host/state/store/memory.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import type { Collection, Store } from "../../host/state/store/store.ts";
import { temporaryFolder } from "../support/cli.ts";
import { testDurableAudit, testStoreContract } from "../support/store-contract.ts";
import { filesUnder, KEY, textUnder } from "./fixtures.ts";

const SECRETS: Collection<string> = { name: "secrets", version: 1, secret: true };
const open = (home: string, key = "") => openStore({ home, env: { TOOLCELL_SECRET_KEY: key } });

async function inMemory(): Promise<[Store, Store]> {
  const store = createMemoryStore();
  return [store, store];
}

async function inFiles(key = ""): Promise<[Store, Store]> {
  const home = temporaryFolder();
  return [await open(home, key), await open(home, key)];
}

afterEach(() => vi.useRealTimers());

describe("memory", () => testStoreContract(inMemory));
describe("files", () => testStoreContract(inFiles));
describe("the audit in files", () => testDurableAudit(() => open(temporaryFolder())));
describe("encrypted files", () => testStoreContract(() => inFiles(KEY)));

test.each([
  ["memory", inMemory],
  ["files", inFiles],
])("in %s, no minute has more slots than the limit, and none is withheld", async (_kind, openPair) => {
  const gaps = fc.array(fc.oneof(fc.nat(300), fc.nat(20_000), fc.integer({ min: 59_000, max: 61_000 })), {
    minLength: 40,
    maxLength: 60,
  });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 6 }), gaps, async (limit, steps) => {
    vi.useFakeTimers({ now: 1_800_000_000_000, toFake: ["Date", "performance"] });
    const stores = await openPair();
    const taken: number[] = [];
    const within = (ms: number) => taken.filter((time) => Date.now() - time <= ms).length;
    for (const [index, gap] of steps.entries()) {
      vi.advanceTimersByTime(gap);
      if ((await stores[index % 2]!.rateLimiter.take("k", limit)) === 0) taken.push(Date.now());
      else expect(within(60_250)).toBeGreaterThanOrEqual(limit);
      expect(within(60_000)).toBeLessThanOrEqual(limit);
    }
    for (const store of stores) await store.close();
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
});

describe("state in files", () => {
  test("reading makes nothing", async () => {
    const home = join(temporaryFolder(), "home");
    const store = await open(home);
    expect([await store.read(SECRETS, "k"), (await store.list(SECRETS)).size]).toEqual([undefined, 0]);
    expect(existsSync(home)).toBe(false);
  });

  test.skipIf(process.platform === "win32")("only the owner can read files and folders", async () => {
    const home = join(temporaryFolder(), "home");
    const store = await open(home);
    await store.update(SECRETS, "k", () => "secret");
    await store.offer("t", "v", 1000);
    await store.rateLimiter.take("k", 1);
    await store.appendAudit({});
    await store.close();
    expect(filesUnder(home).length).toBeGreaterThanOrEqual(4);
    for (const path of ["", ...readdirSync(home, { recursive: true, encoding: "utf8" })]) {
      expect(statSync(join(home, path)).mode & 0o077, path).toBe(0);
    }
  });

  test("a record that has long been cached is read again once another process changes it", async () => {
    const [writer, reader] = await inFiles();
    await writer.update(SECRETS, "k", () => "old");
    vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ["Date"] });
    expect(await reader.read(SECRETS, "k")).toBe("old");
    await writer.update(SECRETS, "k", () => "new");
    expect(await reader.read(SECRETS, "k")).toBe("new");
  });

  test("with a key, no secret is on disk in clear, even one that was saved before", async () => {
    const home = temporaryFolder();
    await (await open(home)).update(SECRETS, "before", () => "first-secret");
    const store = await open(home, ` ${KEY.toUpperCase()}\r\n`);
    await store.update(SECRETS, "after", () => "second-secret");
    await store.seal(SECRETS);
    expect(textUnder(home)).not.toMatch(/(first|second)-secret/);
    expect(await (await open(home, KEY)).read(SECRETS, "before")).toBe("first-secret");
  });

  test.each([
    ["a wrong key", "f".repeat(64)],
    ["no key", ""],
  ])("%s is named as the cause, and loses nothing", async (_kind, key) => {
    const home = temporaryFolder();
    await (await open(home, KEY)).update(SECRETS, "k", () => "secret");
    await expect((await open(home, key)).update(SECRETS, "k", () => "other")).rejects.toThrow("TOOLCELL_SECRET_KEY");
    expect(await (await open(home, KEY)).read(SECRETS, "k")).toBe("secret");
  });

  test("one user's record cannot be passed off as another's", async () => {
    const home = temporaryFolder();
    const store = await open(home, KEY);
    for (const user of ["ops", "sales"]) await store.update(SECRETS, user, () => `secret of ${user}`);
    const [ops, sales] = filesUnder(home).sort() as [string, string];
    copyFileSync(ops, sales);
    await expect(store.read(SECRETS, "sales")).rejects.toThrow("belongs under another key");
    writeFileSync(sales, readFileSync(ops, "utf8").replace('"ops"', '"sales"'));
    await expect(store.read(SECRETS, "sales")).rejects.toMatchObject({ code: "store_unreadable" });
  });

  test("a holder whose lock has lapsed does not undo a later change", async () => {
    const home = temporaryFolder();
    const [stalled, other] = [await open(home), await open(home)];
    await other.update(SECRETS, "k", () => "signed in");
    const late = stalled.update(SECRETS, "k", async () => {
      for (const claim of filesUnder(join(home, "locks"))) utimesSync(claim, 0, 0);
      await other.update(SECRETS, "k", () => undefined);
      return "refreshed";
    });
    await expect(late).rejects.toMatchObject({ code: "store_busy" });
    expect(await other.read(SECRETS, "k")).toBeUndefined();
  });

  test("a damaged record is named, not quoted and not overwritten", async () => {
    const home = temporaryFolder();
    const store = await open(home);
    await store.update(SECRETS, "k", () => "x");
    const [path] = filesUnder(home) as [string];
    writeFileSync(path, "top-secret{");
    await expect(store.update(SECRETS, "k", () => "y")).rejects.toThrow(
      /^The stored record \S+ is damaged\. [\w ]+\.$/,
    );
    expect(readFileSync(path, "utf8")).toBe("top-secret{");
  });

  test.each(["", KEY])("a list leaves out what it cannot read, and reports each once (key %#)", async (key) => {
    const home = temporaryFolder();
    const texts: Collection<string> = { ...SECRETS, isValid: (value) => typeof value === "string" };
    const damages: Record<string, (path: string) => void> = {
      cut: (path) => writeFileSync(path, '{"version":1,"key":"cut","val'),
      empty: (path) => writeFileSync(path, "null"),
      folder: (path) => [rmSync(path), mkdirSync(path)],
      misplaced: (path) => writeFileSync(path, '{"version":1,"key":"good","value":"forged"}'),
      newer: (path) => writeFileSync(path, '{"version":2,"key":"newer","value":"x"}'),
      shape: (path) => writeFileSync(path, '{"version":1,"key":"shape","value":[]}'),
      ...(key && { sealed: (path) => writeFileSync(path, '{"version":1,"key":"sealed","sealed":"AAAA"}') }),
    };
    const store = await open(home, key);
    for (const name of ["good", ...Object.keys(damages)]) await store.update(texts, name, () => "fine");
    for (const [name, damage] of Object.entries(damages)) damage(join(home, "secrets", `${fileNameFor(name)}.json`));
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    await store.seal(texts);
    expect([await store.list(texts), await store.list(texts)]).toEqual(Array(2).fill(new Map([["good", "fine"]])));
    const named = warn.mock.calls.map(([message]) => /secrets.(\w+)-/.exec(message)?.[1]);
    expect(named.sort()).toEqual(Object.keys(damages).sort());
  });

  test("a list with the wrong key fails, and is not taken for an empty one", async () => {
    const home = temporaryFolder();
    await (await open(home, KEY)).update(SECRETS, "k", () => "secret");
    await expect((await open(home, "f".repeat(64))).list(SECRETS)).rejects.toThrow("TOOLCELL_SECRET_KEY");
  });

  test("a home that is not a folder fails with its path", async () => {
    const home = join(temporaryFolder(), "file");
    writeFileSync(home, "");
    const failure = { code: "store_unavailable", message: expect.stringContaining(home) };
    await expect((await open(home)).update(SECRETS, "k", () => "x")).rejects.toMatchObject(failure);
    await expect((await open(home)).rateLimiter.take("k", 1)).rejects.toMatchObject(failure);
  });
});

test("a malformed key or store is refused, without being quoted", async () => {
  await expect(open(temporaryFolder(), "hunter2")).rejects.toThrow(/^TOOLCELL_SECRET_KEY must be 64 hex digits/);
  await expect(openStore({ store: "http://:hunter2@127.0.0.1", env: {} })).rejects.toThrow(/^(?!.*hunter2).*redis:/);
});

test("TOOLCELL_HOME moves the home folder", () => {
  expect(defaultHome({ TOOLCELL_HOME: "state " })).toBe(join(process.cwd(), "state"));
  expect(defaultHome({ TOOLCELL_HOME: "" })).toMatch(/toolcell/);
});
