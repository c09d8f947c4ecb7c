import { readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cached } from "../../host/node/home/cache.ts";
import { temporaryFolder } from "../support/cli.ts";

const [A, B, C] = ["a", "b", "c"].map((digit) => `${digit.repeat(64)}.v1`);

function age(path: string, days: number) {
  const then = new Date(Date.now() - days * 86_400_000);
  utimesSync(path, then, then);
}

test("a new entry removes those unused for a month, and no file of anyone else", async () => {
  const folder = temporaryFolder();
  for (const name of [A, B]) await cached(folder, name, async () => "first");
  writeFileSync(join(folder, "notes.txt"), "");
  for (const name of readdirSync(folder)) age(join(folder, name), 31);
  expect(await cached(folder, A, async () => "second")).toBe("first");
  await cached(folder, C, async () => "new");
  expect(readdirSync(folder).sort()).toEqual([A, C, "notes.txt"]);
});

test("past its size, the cache loses the entries that were used longest ago", async () => {
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, days] of Object.entries({ [A]: 2, [B]: 1 })) {
    writeFileSync(join(folder, name), "");
    truncateSync(join(folder, name), 150 * 2 ** 20);
    age(join(folder, name), days);
  }
  await cached(folder, C, async () => "new");
  expect(readdirSync(folder).sort()).toEqual([B, C]);
});

test("a cache that cannot be written still gives the value", async () => {
  const file = join(temporaryFolder(), "cache");
  writeFileSync(file, "");
  expect(await cached(file, A, async () => "made")).toBe("made");
});
