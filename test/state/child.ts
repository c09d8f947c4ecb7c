// One of several processes that share a home folder. `processes.test.ts` bundles and runs it.
import { openState } from "../../host/state/open.ts";
import type { Collection } from "../../host/state/store/store.ts";
import { queryOf } from "./fixtures.ts";

const [job = "", home] = process.argv.slice(2);
const COUNTS: Collection<{ count: number; padding: string }> = { name: "counts", version: 1 };
const state = await openState({ home, packages: [], env: {} });
const { store } = state;
const count = (padding: number) =>
  store.update(COUNTS, "k", (old) => ({ count: (old?.count ?? 0) + 1, padding: "x".repeat(padding) }));

const jobs: Record<string, () => Promise<unknown>> = {
  async count() {
    for (let round = 0; round < 25; round++) await count(10);
  },
  async countForever() {
    for (;;) console.log(await count(500_000).then(() => "saved"));
  },
  countLarge: () => count(500_000),
  hold: () => store.withLock("lock", () => new Promise(() => setInterval(() => console.log("held"), 20))),
  async takeSlots() {
    let slots = 0;
    for (let round = 0; round < 2000; round++) if ((await store.rateLimiter.take("k", 3000)) === 0) slots++;
    return slots;
  },
  async audit() {
    for (let index = 0; index < 300; index++) await store.appendAudit({ pid: process.pid, index });
  },
  secret: async () => (await state.credentials.find(queryOf())).secret(),
};

console.log(await jobs[job]?.().catch((error) => error.code));
