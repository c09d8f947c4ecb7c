import { expect, test, vi } from "vitest";
import { DOCX } from "../../host/simulator/render.ts";
import { reply } from "../support/puppet.ts";
import { source, withServices } from "./harness.ts";
import { paragraph, word } from "./office.ts";

// Room for three text files of 1 MiB, of which one user gets two.
vi.mock("../../host/services/documents/limits.ts", async (original) => ({
  ...(await original()),
  MEMORY_FOR_ALL_READS: 25 * 2 ** 20,
  MEMORY_FOR_ONE_USER: 17 * 2 ** 20,
}));

const ONE_MIB = Buffer.alloc(2 ** 20, "a");

/** A server that sends `body`, and ends it only after `release`. */
function held(body, options?) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  async function* chunks({ deadline }) {
    yield body;
    await deadline.race(released);
  }
  const { call, sent } = withServices((request) => ({ status: 200, headers: {}, body: chunks(request) }), options);
  const read = (more?, ...rest) =>
    call("documents", { source: source(), mime_type: "text/plain", version: "1", limit: 1, ...more }, ...rest);
  const requests = (count) => vi.waitFor(() => expect(sent).toHaveLength(count), 30_000);
  return { read, sent, release, requests };
}

const settle = () => new Promise((resolve) => setTimeout(resolve, 50));

test("32 slices at once share one download", async () => {
  const letters = [..."abcdefghijklmnopqrstuvwxyzABCDEF"];
  const { read, sent, release } = held(Buffer.from(letters.join("")));
  const slices = Promise.all(letters.map((_, offset) => read({ offset })));
  await settle().then(release);
  expect((await slices).map(({ content }) => content)).toEqual(letters);
  expect(sent).toHaveLength(1);
});

test("a file that cannot be read fails all who wait for it, after one download", async () => {
  const { read, sent, release } = held(Buffer.from([0x61, 0xc3]));
  const slices = Promise.all([read(), read(), read()]);
  await settle().then(release);
  expect((await slices).map(({ code }) => code)).toEqual(["not_text", "not_text", "not_text"]);
  expect(sent).toHaveLength(1);
});

test("a download is not shared with another user or account, without a version, or past a call's routes", async () => {
  const { read, release, requests } = held(Buffer.from("private"));
  const first = read();
  await requests(1);
  expect(await read({}, { id: "b" })).toMatchObject({ code: "route_not_allowed" });
  const others = [
    read({}, {}, { user: "other" }),
    read({}, {}, { account: "work" }),
    read({ version: null }),
    read({ version: null }),
  ];
  await requests(5);
  release();
  for (const result of await Promise.all([first, ...others])) expect(result.content).toBe("p");
});

test.each([
  ["the call that downloads", 0, 2],
  ["a call that waits", 1, 1],
])("cancelling %s does not fail the others", async (_, cancelled, downloads) => {
  const { read, sent, release, requests } = held(Buffer.from("abc"));
  const controller = new AbortController();
  const calls = [];
  for (const index of [0, 1, 2, 3]) {
    calls.push(read({}, {}, index === cancelled ? { signal: controller.signal } : {}));
    await requests(1);
  }
  await settle();
  controller.abort();
  expect((await calls.splice(cancelled, 1)[0]).code).toBe("cancelled");
  await settle().then(release);
  expect((await Promise.all(calls)).map(({ content }) => content)).toEqual(["a", "a", "a"]);
  expect(sent).toHaveLength(downloads);
});

test("past the memory budget a read is refused at once, one user leaves room for another, and room comes back", async () => {
  const { read, sent, release, requests } = held(ONE_MIB);
  const sized = (version, user) => read({ version, source: source({ size: ONE_MIB.length }) }, {}, { user });
  const busy = { code: "documents_busy", message: expect.stringContaining("Try again") };
  const running = [sized("1", "greedy"), sized("2", "greedy")];
  await requests(2);
  expect(await sized("3", "greedy")).toMatchObject(busy);
  running.push(sized("1", "quiet"));
  await requests(3);
  expect(await sized("1", "late")).toMatchObject(busy);
  expect(sent).toHaveLength(3);
  release();
  expect((await Promise.all(running)).map(({ content }) => content)).toEqual(["a", "a", "a"]);
  expect((await sized("3", "greedy")).content).toBe("a");
});

test("a file of unknown or understated size is counted as it arrives", async () => {
  const { read } = held(Buffer.concat([ONE_MIB, ONE_MIB, ONE_MIB]));
  expect((await read()).code).toBe("documents_busy");
  expect((await read({ source: source({ size: 1 }) })).code).toBe("documents_busy");
});

test("a parser's memory counts too", async () => {
  const { call } = withServices(() => reply(200, word(paragraph("Text").repeat(200_000))));
  expect((await call("documents", { source: source(), mime_type: DOCX, limit: 1 })).code).toBe("documents_busy");
});
