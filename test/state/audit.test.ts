import { readdirSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import type { AuditEntry } from "../../host/core/model/state.ts";
import { createAudit, recordChange } from "../../host/state/audit/audit.ts";
import { createMemoryStore } from "../../host/state/store/memory.ts";
import { FileAudit } from "../../host/state/store/node/file-audit.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import { temporaryFolder } from "../support/cli.ts";
import { auditOf } from "../support/store-contract.ts";
import { filesUnder } from "./fixtures.ts";

const entry = (tool: string) => ({ tool }) as AuditEntry;

test("the log is rotated, and keeps its newest records with no gap", async () => {
  const folder = temporaryFolder();
  const writers = [new FileAudit(folder, 200), new FileAudit(folder, 200)];
  for (let index = 0; index < 1000; index++) writers[index % 2]!.append({ index });
  for (const writer of writers) writer.close();
  expect(readdirSync(folder)).toHaveLength(10);
  const kept = (await auditOf({ readAudit: () => writers[0]!.read() })).map(({ index }) => index);
  expect(kept.length).toBeLessThan(400);
  expect(kept).toEqual(expect.arrayContaining(Array.from({ length: 100 }, (_, index) => 900 + index)));
});

test.each([
  ["rejects", () => Promise.reject(new Error("away"))],
  ["throws", () => JSON.parse("")],
])("records wait in memory while the store %s, and the operator is told once", async (_how, fail) => {
  const store = createMemoryStore();
  const audit = createAudit(store);
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const append = vi.spyOn(store, "appendAudit").mockImplementation(fail);
  for (const tool of ["a", "b"]) await audit.record(entry(tool));
  append.mockRestore();
  await audit.record(entry("c"));
  expect(await auditOf(store)).toMatchObject(["a", "b", "c"].map((tool) => ({ version: 1, event: "call", tool })));
  expect(warn).toHaveBeenCalledTimes(1);
  warn.mockRestore();
});

test("a store that hangs does not hold back a result", async () => {
  const audit = createAudit({ ...createMemoryStore(), appendAudit: () => new Promise(() => {}) });
  await expect(audit.record(entry("a"))).resolves.toBeUndefined();
}, 20_000);

test("each record has its time to the millisecond, and a store in memory keeps the last 256", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const store = createMemoryStore();
  const audit = createAudit(store);
  const times = Array.from({ length: 700 }, (_, index) => new Date(index * 7).toISOString());
  for (const time of times) {
    vi.setSystemTime(time);
    await audit.record(entry("tool"));
  }
  expect((await auditOf(store)).map(({ time }) => time)).toEqual(times.slice(-256));
});

async function inFiles() {
  const home = temporaryFolder();
  const store = await openStore({ home, env: {} });
  onTestFinished(async () => {
    await store.close();
    rmSync(home, { recursive: true });
  });
  return { home, store, audit: createAudit(store) };
}

test("no flood of one user's calls pushes out another's writes, and the files stay bounded", async () => {
  const { home, store, audit } = await inFiles();
  const call = (user: string, id: string, tool = "") => ({ id, user, tool, requests: [] }) as unknown as AuditEntry;
  await recordChange(store, { event: "grant", user: "quiet", tool: "share" });
  await audit.recordWrite(call("quiet", "kept", "share"));
  await audit.record(call("quiet", "kept", "share"));
  await audit.record(call("quiet", "dropped", "read"));
  const large = "x".repeat(1 << 20);
  for (let index = 0; index < 150; index++) {
    const flood = call("loud", `flood ${index}`, large);
    if (index % 5 === 0) await audit.recordWrite(flood);
    await audit.record(flood);
  }
  const quiet = (await auditOf({ readAudit: () => store.readAudit("quiet") })).filter(({ user }) => user === "quiet");
  expect(quiet.map(({ event, tool }) => `${event} ${tool}`)).toEqual(["grant share", "call share"]);
  expect(filesUnder(home).reduce((bytes, path) => bytes + statSync(path).size, 0)).toBeLessThan(121 << 20);
});

test("writes that begin together share a flush, and one that is not flushed is refused", async () => {
  const { audit } = await inFiles();
  const handle = await open(import.meta.filename);
  await handle.close();
  const flush = vi.spyOn(Object.getPrototypeOf(handle), "datasync");
  onTestFinished(() => flush.mockRestore());
  const write = (id: number) => audit.recordWrite({ id: `${id}`, user: "ops", requests: [] } as unknown as AuditEntry);
  await Promise.all(Array.from({ length: 64 }, (_, id) => write(id)));
  expect(flush).toHaveBeenCalledTimes(1);
  flush.mockRejectedValueOnce(new Error("EIO"));
  await expect(write(64)).rejects.toMatchObject({ code: "store_unavailable" });
  await write(65);
  expect(flush).toHaveBeenCalledTimes(3);
});
