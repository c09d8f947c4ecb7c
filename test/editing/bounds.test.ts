// What holds of every editing action, whatever its code does.
import { expect, test } from "vitest";
import { checkRequest } from "../../host/core/egress/request.ts";
import { Permits } from "../../host/core/routes/permits.ts";
import { loadBundled } from "../../host/node/packages/bundled.ts";
import { withSiblingAudiences } from "../../host/state/accounts/audiences.ts";
import { ANYONE, codeOf } from "../resources/support.ts";
import { useEditors } from "./support.ts";

const { tools } = loadBundled("google-drive").definition;
const edits = [
  { find: "March", replace: "VALUE" },
  { find: "VALUE", replace: "VALUE 2" },
];

/** The arguments of each write, with VALUE in those that its route must bind. */
const WRITES = [
  ["edit_document", { file_id: "doc", edits }],
  ["insert_in_document", { file_id: "doc", markdown: "- a" }],
  ["format_document", { file_id: "doc", find: "March", link: "https://example.com/VALUE" }],
  ["write_cells", { file_id: "sheet", range: "Costs!A1", values: [["VALUE"]] }],
  ["write_formulas", { file_id: "sheet", range: "Costs!A1", values: [["=VALUE"]] }],
  ["append_rows", { file_id: "sheet", sheet: "Costs", values: [["VALUE"]] }],
  ["format_cells", { file_id: "sheet", range: "Costs!A1", number_format: '0"VALUE"' }],
  ["add_sheet", { file_id: "sheet", name: "VALUE" }],
  ["rename_sheet", { file_id: "sheet", sheet: "Costs", name: "VALUE" }],
  ["delete_sheet", { file_id: "sheet", sheet: "Costs" }],
  ["edit_slides", { file_id: "deck", edits }],
  ["add_slide", { file_id: "deck", title: "VALUE", body: "VALUE 2" }],
  ["set_speaker_notes", { file_id: "deck", slide_id: "slide1", notes: "VALUE" }],
  ["delete_slide", { file_id: "deck", slide_id: "slide1" }],
];
const READS = [
  ["read_cells", { file_id: "sheet", range: "A1" }],
  ["summarize_cells", { file_id: "sheet", sheet: "Costs", columns: ["Amount"] }],
  ["read_slides", { file_id: "deck" }],
];
const API = { doc: "docs", sheet: "sheets", deck: "slides" };

const HARMFUL = [
  { deleteContentRange: { range: { startIndex: 1, endIndex: 5 } } },
  { insertInlineImage: { uri: "https://example.com/a.png", location: { index: 1 } } },
  { replaceAllText: { containsText: { text: "e", matchCase: true }, replaceText: "" } },
  { deleteSheet: { sheetId: 1 } },
  { repeatCell: { range: { sheetId: 0 }, cell: { userEnteredFormat: {} }, fields: "userEnteredValue" } },
  { deleteObject: { objectId: "slide2" } },
  { deleteText: { objectId: "slide2_body", textRange: { type: "ALL" } } },
  { createImage: { url: "https://example.com/a.png" } },
];
const SWAPS = [
  [/VALUE/g, "OTHER"],
  [/\/(doc|sheet|deck)(?=[:/])/g, "/other"],
  [/Costs/g, "Other"],
  [/=RAW/g, "=USER_ENTERED"],
  [/INSERT_ROWS/g, "OVERWRITE"],
  [/"sheetId":0/g, '"sheetId":1'],
  [/"slide1/g, '"slide2'],
  [/"matchCase":true/g, '"matchCase":false'],
  [/,"writeControl":\{.*?\}/g, ""],
];

/** The text once for each match of each swap, with that match alone swapped. */
function swapped(text) {
  return SWAPS.flatMap(([pattern, other]) =>
    [...text.matchAll(pattern)].map(
      ({ 0: found, index }) => text.slice(0, index) + other + text.slice(index + found.length),
    ),
  );
}

test("every action that writes to an editor is listed here, or is only for undo", () => {
  const writesToEditor = ({ routes }) =>
    Object.values(routes).some(({ method, url }) => method !== "GET" && !url.includes("//www."));
  const offered = tools.filter((tool) => writesToEditor(tool) && tool.visibility === "model");
  expect(offered.map(({ id }) => id.split(".")[1]).sort()).toEqual(WRITES.map(([action]) => action).sort());
});

test.each(WRITES)("a subverted %s can send no other value, target or kind of request", async (action, params) => {
  const { ok, drive } = await useEditors({ host: { history: false } });
  const untouched = await useEditors({ host: { history: false } });
  await ok(action, params);
  const origin = `https://${API[params.file_id]}.googleapis.com`;
  const sent = drive.requests.map(({ method, path, query, body }) => ({
    method,
    url: `${origin}${path}?${new URLSearchParams(query)}`,
    body,
  }));
  const write = sent.pop();
  const replies = await Promise.all(sent.map(({ url }) => untouched.api(`GET ${url.slice(origin.length)}`)));

  function admits(request) {
    const permits = new Permits(
      tools.find(({ id }) => id.endsWith(`.${action}`)),
      params,
    );
    const admit = ({ body, ...rest }) =>
      permits.admit(
        checkRequest({
          ...rest,
          headers: body ? { "content-type": "application/json" } : {},
          body: body ? Buffer.from(body) : undefined,
        }),
      );
    for (const [at, read] of sent.entries()) permits.noteReply(admit(read), Buffer.from(JSON.stringify(replies[at])));
    try {
      return Boolean(admit(request));
    } catch (error) {
      expect(error.kind).toBe("network_denied");
      return false;
    }
  }

  const json = JSON.parse(write.body);
  const lists = json.requests ? HARMFUL.map((more) => [...json.requests, more]) : [];
  if (params.edits) lists.push(json.requests.slice(1), json.requests.toReversed());
  const variants = [
    ...swapped(write.url).map((url) => ({ ...write, url })),
    ...[...swapped(write.body), ...lists.map((requests) => JSON.stringify({ ...json, requests }))].map((body) => ({
      ...write,
      body,
    })),
  ];
  expect(admits(write)).toBe(true);
  expect(variants.length).toBeGreaterThan(2);
  expect(variants.filter(admits)).toEqual([]);
});

test.each([...WRITES, ...READS])(
  "%s obeys a folder, and names the link that enables its API",
  async (action, params) => {
    const { call, folder, drive, writes } = await useEditors();
    folder("other");
    expect(codeOf(await call(action, params, { within: ["other"] }))).toBe("outside_folder");
    drive.settings.disabledApis = [API[params.file_id]];
    expect(writes()).toEqual([]);
    const { error } = await call(action, params);
    expect(error.message).toMatch(
      new RegExp(`https://console\\S+/${API[params.file_id]}\\.googleapis\\.com/overview\\?project=\\d+$`),
    );
    drive.settings.disabledApis = [];
    expect(codeOf(await call(action, params, { within: ["work"] }))).toBe("ok");
  },
);

test.each(WRITES.filter(([action]) => !/^delete_|formulas/.test(action)))(
  "a wildcard grant covers %s only while no outsider can read the file",
  async (action, params) => {
    const { call, grantAll, drive, preview } = await useEditors({ host: { approve: undefined } });
    await grantAll();
    const { permissions } = drive.file("work");
    permissions.push({ id: "anyone", ...ANYONE });
    expect(codeOf(await call(action, params))).toBe("approval_required");
    expect(await preview(action, params)).toMatchObject({ exposes: true, undoable: true });
    permissions.pop();
    expect(codeOf(await call(action, params))).toBe("ok");
  },
);

test("a run that redirects only Drive's host takes the editors' hosts along", () => {
  const local = "http://127.0.0.1:1";
  const endpoints = withSiblingAudiences({ "https://www.googleapis.com": local }, [loadBundled("google-drive")]);
  expect(Object.values(API).map((api) => endpoints[`https://${api}.googleapis.com`])).toEqual([local, local, local]);
});

test("no model can call an action that restores", async () => {
  const { call } = await useEditors();
  for (const action of ["restore_document", "restore_slides", "restore_cells", "remove_rows"]) {
    expect(codeOf(await call(action, { file_id: "doc" }))).toBe("unknown_capability");
  }
});
