import { expect, test } from "vitest";
import { setUp } from "./support.ts";

/** `top` has `folders` folders below it, and each a report. Outside are `others` newer reports, five to a folder. */
async function world({ folders, others, fanOut = 6 }) {
  const made = await setUp({ within: ["top"] });
  made.folder("top");
  const inside = [];
  for (let at = 0; at < folders; at++) {
    made.folder(`f${at}`, { parent: at < fanOut ? "top" : `f${Math.floor(at / fanOut) - 1}` });
    inside.unshift(made.add(`in${at}`, { parent: `f${at}`, name: `report ${at}` }).id);
  }
  for (let at = 0; at < others; at++) {
    if (at % 5 === 0) made.folder(`g${at / 5}`);
    made.add(`out${at}`, { parent: `g${Math.floor(at / 5)}`, name: "report SECRET" });
  }
  /** Each page's ids, and the requests that it took. */
  async function search(params) {
    const pages = [];
    let page_token;
    do {
      made.drive.requests.length = 0;
      const result = await made.call("list_files", { ...params, page_token });
      expect(result.error).toBeUndefined();
      pages.push({ ids: result.output.files.map(({ id }) => id), requests: made.drive.requests.length });
      page_token = result.output.next_page_token;
    } while (page_token);
    return pages;
  }
  return { ...made, inside, search };
}

test.each([
  { folders: 3, others: 4, most: 8 },
  { folders: 60, others: 0, most: 8 },
  { folders: 200, others: 300, most: 12 },
  { folders: 30, others: 3000, most: 8 },
  { folders: 200, others: 3000, most: 16 },
])("a search of $folders folders among $others other files", async ({ most, ...size }) => {
  const { inside, search } = await world(size);
  const pages = await search({ name: "report", page_size: 40 });
  expect(pages.flatMap(({ ids }) => ids)).toEqual(inside);
  expect(pages).toHaveLength(Math.ceil(inside.length / 40));
  expect(Math.max(...pages.map(({ requests }) => requests))).toBeLessThanOrEqual(most);
});

test("a search that matches only outside looks like one that matches nothing", async () => {
  const { call } = await world({ folders: 3, others: 300 });
  expect(await call("list_files", { name: "SECRET" })).toEqual(await call("list_files", { name: "nothing" }));
});

test("pages are full even if Drive gives short ones", async () => {
  const { drive, inside, search } = await world({ folders: 20, others: 30 });
  drive.settings.maxPageSize = 7;
  const pages = await search({ name: "report", page_size: 10 });
  expect(pages.map(({ ids }) => ids)).toEqual([inside.slice(0, 10), inside.slice(10)]);
});

test("a folder that is made between two pages loses no file and repeats none", async () => {
  const { call, folder, inside, open } = await world({ folders: 120, others: 0 });
  const params = { name: "report", page_size: 100 };
  const first = (await call("list_files", params)).output;
  folder("late", { parent: "top" });
  const { host } = await open();
  const second = await host.invoke("google-drive.list_files", { ...params, page_token: first.next_page_token });
  expect([...first.files, ...second.output.files].map(({ id }) => id)).toEqual(inside);
});

test("a search still finds everything if Drive answers a search of several folders with nothing", async () => {
  const { drive, inside, open } = await world({ folders: 50, others: 120 });
  async function transport({ url, headers }) {
    const { pathname, search, searchParams } = new URL(url);
    const isMissed = searchParams.get("q")?.includes("in parents or");
    const reply = isMissed ? Response.json({ files: [] }) : await fetch(drive.url + pathname + search, { headers });
    return { status: reply.status, headers: {}, body: new Uint8Array(await reply.arrayBuffer()) };
  }
  const { host } = await open({ transport });
  const { output } = await host.invoke("google-drive.list_files", { name: "report", page_size: 100 });
  expect(output.files.map(({ id }) => id)).toEqual(inside);
});

test("a tree of 200 folders is whole", async () => {
  const { drive, call } = await world({ folders: 200, others: 50 });
  const { output } = await call("list_tree", { max_items: 1000 });
  expect([output.complete, output.files.length]).toEqual([true, 400]);
  expect(drive.requests.length).toBeLessThan(100);
});
