// Waiting requests and the review page, on two hosts that share nothing but a real Valkey or Redis.
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { isPageOpen } from "../../host/frontends/review/presence.ts";
import { openState } from "../../host/state/open.ts";
import { eventually, startHostProcess } from "../mcp/support.ts";
import { answer, ask, callOf, linkFor, openHome, post, signIn, take } from "../review/support.ts";
import { toolcell } from "../support/cli.ts";
import { startValkey } from "../support/valkey.ts";

let valkey;
let env;
let hosts;

beforeAll(async () => {
  valkey = await startValkey();
  env = { TOOLCELL_STORE: valkey.url, TOOLCELL_SECRET_KEY: "5a".repeat(32) };
  hosts = await Promise.all([1, 2].map(() => startHostProcess([], env)));
});

afterAll(async () => {
  await Promise.all(hosts.map((host) => host.stop()));
  await valkey.close();
});

test("a person signs in on one host, and sees and answers on the other", async () => {
  const { store, waiting } = await openHome(env);
  const link = await linkFor("ana", hosts[0].url, env);
  const token = await signIn(link);
  expect((await ask(hosts[1].url, new URL(link).hash.slice(1), "signIn")).status).toBe(401);
  const news = ask(hosts[1].url, token, "waiting", { known: [] });
  await eventually(async () => expect(await isPageOpen(store, "ana")).toBe(true));
  expect(await isPageOpen(store, "bo")).toBe(false);

  await post(waiting, [callOf({}, { user: "bo" })], "Not hers");
  const call = callOf({ name: "Salaries" }, { user: "ana" });
  const id = await post(waiting, [call], "Move Salaries");
  expect((await news).json.added).toMatchObject([{ id, summary: { text: "Move Salaries" } }]);
  const redis = new Redis(valkey.url);
  onTestFinished(() => redis.disconnect());
  expect(await redis.hvals("toolcell:records:waiting-texts")).toEqual(
    Array(2).fill(expect.stringContaining('"sealed"')),
  );

  const settled = waiting.settled("ana", id, AbortSignal.timeout(30_000));
  const answers = await Promise.all(hosts.map(({ url }) => ask(url, token, "answer", { id, approved: [true] })));
  expect(answers.map(({ json }) => json).sort()).toEqual([false, true]);
  expect([await settled, await take(waiting, call, call)]).toEqual([true, [true, undefined]]);

  await toolcell(["review", "--user", "ana", "--sign-out"], { env });
  for (const { url } of hosts) expect((await ask(url, token, "waiting")).status).toBe(401);
});

test("of many hosts that race for one yes, one gets it, also after the store has crashed", async () => {
  const racers = await Promise.all([1, 2, 3, 4].map(async () => (await openHome(env)).waiting));
  const call = callOf({}, { user: "cy" });
  await answer(racers[0], await post(racers[1], [call]), [true], "cy");
  await valkey.kill();
  await valkey.start();
  for (const racer of racers) await eventually(() => racer.ids("cy"));
  expect((await Promise.all(racers.map((racer) => take(racer, call)))).flat().filter(Boolean)).toEqual([true]);
});

test("without a key nothing waits in a shared store", async () => {
  const state = await openState({ store: valkey.url, env: {}, packages: [] });
  onTestFinished(() => state.close());
  expect(state.waiting).toBeUndefined();
});
