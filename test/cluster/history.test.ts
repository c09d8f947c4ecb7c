import { Redis } from "ioredis";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createHost } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { openState } from "../../host/state/open.ts";
import { openStore } from "../../host/state/store/node/open.ts";
import { KEY } from "../state/fixtures.ts";
import { changeOf, DAY_MS, testHistory } from "../support/history-contract.ts";
import { startValkey, type Valkey } from "../support/valkey.ts";

let valkey: Valkey;
beforeAll(async () => {
  valkey = await startValkey();
});
afterAll(() => valkey.close());

async function open(key?: string) {
  const state = await openState({ store: valkey.url, packages: [], env: { TOOLCELL_SECRET_KEY: key } });
  onTestFinished(() => state.close());
  return state;
}

describe("in Redis", () => testHistory(() => openStore({ store: valkey.url, env: { TOOLCELL_SECRET_KEY: KEY } })));

test("changes reach the server encrypted, and it expires each 30 days after it was made", async () => {
  const { history } = await open(KEY);
  for (const days of [1, 20]) await history?.put(changeOf("away", { ageMs: days * DAY_MS }));
  const redis = new Redis(valkey.url);
  onTestFinished(() => redis.disconnect());
  const keys = (await redis.keys("*away*")).sort();
  const days = await Promise.all(keys.map(async (key) => Math.round((await redis.pttl(key)) / DAY_MS)));
  expect(days).toEqual([29, 10, 29]);
  for (const text of await redis.mget(keys.slice(1))) expect(text).toMatch(/^(?!.*Salaries).*"sealed"/);
});

test("a shared store with no key keeps no history, and writes still work there", async () => {
  const drive = await startDriveSimulator();
  vi.stubEnv("TOOLCELL_SECRET_KEY", undefined);
  const host = await createHost({
    store: valkey.url,
    credentials: { google: drive.token },
    endpoints: drive.endpoints,
  });
  onTestFinished(async () => void (await Promise.all([host.close(), drive.close(), vi.unstubAllEnvs()])));
  const approve = async (request) => (await request.preview()).text.includes("keeps no history");
  expect(await host.invoke("google-drive.trash_file", { file_id: "notes" }, { approve })).toMatchObject({ ok: true });
  await expect(host.history()).rejects.toThrow("TOOLCELL_SECRET_KEY");
});
