import { describe, expect, test, vi } from "vitest";
import { Order } from "../../host/core/call/order.ts";
import { selectChanges } from "../../host/frontends/functions/selection.ts";
import { puppet } from "../support/puppet.ts";
import { ANYONE, codeOf, drive as driveCall, setUp } from "./support.ts";

const range = (count) => Array.from({ length: count }, (_, n) => n);
const trash = (file_id) => driveCall("trash_file", { file_id });

test("60 moves are one question, with one short summary and few lookups of their folders", async () => {
  const { add, folder, host, drive } = await setUp();
  folder("inbox", { name: "Inbox" });
  for (const n of range(4)) folder(`q${n}`, { name: `Q${n + 1}` });
  const moves = range(60).map((n) =>
    driveCall("update_file", { file_id: add(`f${n}`, { parent: "inbox" }).id, move_to_parent: `q${n % 4}` }),
  );
  const previews = [];
  const results = await host.invokeAll(moves, {
    approveAll: async ({ preview }) => previews.push(await preview()) > 0,
  });
  expect(results.map(codeOf)).toEqual(Array(60).fill("ok"));
  expect(range(60).map((n) => drive.file(`f${n}`).parent)).toEqual(range(60).map((n) => `q${n % 4}`));
  expect(previews.map(({ text }) => text.split("\n"))).toEqual([
    [
      "Move 60 files into 4 folders",
      ...range(4).map((n) => `  Move 15 files into Q${n + 1}/: "f${n}", "f${n + 4}" and 13 more`),
      "As owner@example.com. Can be undone. This host keeps no history, so only by hand.",
    ],
  ]);
  // Once for the summary and once after the answer, and again only if the batch takes many seconds.
  expect(drive.requests.filter(({ path }) => path.endsWith("/q0/permissions")).length).toBeLessThan(8);
});

test("each exposing or lasting call has a line of its own, before the groups", async () => {
  const { add, folder, host } = await setUp();
  folder("public", { name: "Public", permissions: [ANYONE] });
  for (const id of "abcd") add(id);
  let summary;
  const calls = [
    trash("a"),
    trash("b"),
    driveCall("copy_file", { file_id: "c", parent_id: "public" }),
    driveCall("delete_file", { file_id: "d" }),
  ];
  await host.invokeAll(calls, { approveAll: async ({ preview }) => !(summary = await preview()) });
  expect([summary.exposes, summary.undoable, ...summary.text.split("\n")]).toEqual([
    true,
    false,
    'Copy "c" into Public/',
    "! Anyone with the link will be able to read it.",
    'Delete "d" for good',
    "! This cannot be undone.",
    "Move 2 files to the trash",
    '  Move "a" to the trash',
    '  Move "b" to the trash',
    "As owner@example.com. 1 of 4 calls cannot be undone.",
  ]);
});

async function summaryLines(host, calls) {
  let summary;
  await host.invokeAll(calls, { approveAll: async ({ preview }) => !(summary = await preview()) });
  return summary.text.split("\n");
}

test("a folder cannot hide among many files", async () => {
  const { add, folder, host } = await setUp();
  folder("Projects");
  add("plan", { parent: "Projects" });
  const ids = [...range(9).map((n) => add(`f${n}`).id), "Projects"];
  expect((await summaryLines(host, ids.map(trash))).slice(0, 3)).toEqual([
    "Move 10 files to the trash",
    "  Among them is 1 folder, with all that it holds",
    '  Move "Projects" (a folder with 1 item) to the trash',
  ]);
});

test("copies that go beside their originals are not said to go into one folder", async () => {
  const { add, folder, host } = await setUp();
  for (const parent of "ab") folder(parent);
  const copies = range(8).map((n) => driveCall("copy_file", { file_id: add(`f${n}`, { parent: "ab"[n % 2] }).id }));
  expect((await summaryLines(host, copies))[0]).toBe("Copy 8 files into 2 folders");
});

test("a list with holes or an id that is no text fails those calls, and the host still closes", async () => {
  const { host } = puppet(() => 1);
  const calls = Object.assign(Array(3), { 0: { id: "puppet.run" }, 2: { id: Object.create(null) } });
  expect((await host.invokeAll(calls)).map(codeOf)).toEqual(["ok", "unknown_capability", "unknown_capability"]);
  await host.close();
});

test("each call keeps its own result, and the approver gets only those that need it", async () => {
  const { add, host, drive } = await setUp();
  for (const id of "abc") add(id);
  const calls = [
    driveCall("get_file", { file_id: "a" }),
    trash("a"),
    trash("missing"),
    driveCall("trash_file", { action: "x" }),
    { id: "nothing" },
    trash("b"),
    trash("c"),
  ];
  let asked;
  const approveAll = async ({ requests, preview }) => {
    asked = [requests.map((request) => request.arguments.file_id), (await preview()).text.split("\n")[0]];
    return [true, true, false, true];
  };
  const results = await host.invokeAll(calls, { approveAll });
  expect(asked).toEqual([["a", "missing", "b", "c"], "Move 3 files to the trash"]);
  expect(results.map(codeOf)).toEqual([
    "ok",
    "ok",
    "api_status_404",
    "invalid_parameters",
    "unknown_capability",
    "approval_declined",
    "ok",
  ]);
  expect([..."abc"].map((id) => drive.file(id).trashed)).toEqual([true, false, true]);
});

test("an approver that stumbles over one call's failure does not hand that failure to the others", async () => {
  const { add, host } = await setUp();
  add("a");
  const approveAll = ({ requests }) => Promise.all(requests.map(async ({ preview }) => !!(await preview())));
  const results = await host.invokeAll([trash("a"), trash("missing")], { approveAll });
  expect(results.map(codeOf)).toEqual(["approval_required", "api_status_404"]);
});

test("history takes null for its options, and undo takes an id as it was pasted", async () => {
  const { add, host, drive } = await setUp({ history: true, approve: () => true });
  await host.invokeAll([trash(add("a").id), trash(add("b").id)]);
  const changes = await host.history(null);
  expect(selectChanges(changes, { ids: [` ${changes[0].batch}\r`] })).toEqual(changes.map(({ id }) => id));
  expect((await host.undo(changes.map(({ id }) => ` ${id}\r`))).map(codeOf)).toEqual(["ok", "ok"]);
  expect(drive.file("a").trashed).toBe(false);
});

test.each([[[true]], ["yes"], [[1, "yes"]], [undefined]])("%j does not approve a second call", async (answer) => {
  const { host } = puppet(() => 1);
  const results = await host.invokeAll([{ id: "puppet.run" }, { id: "puppet.run" }], { approveAll: () => answer });
  expect(codeOf(results[1])).toBe("approval_declined");
});

test("without approveAll, approve is asked about each, and each has its own audit line", async () => {
  const approve = vi.fn(({ arguments: { n } }) => n !== 1);
  const { host, audit } = puppet(() => 1, { approve });
  const results = await host.invokeAll(range(3).map((n) => ({ id: "puppet.run", params: { n } })));
  expect([results.map(codeOf), approve.mock.calls.length]).toEqual([["ok", "approval_declined", "ok"], 3]);
  expect(audit.map(({ decision }) => decision).sort()).toEqual(["approval_declined", "approved", "approved"]);
});

test("a batch may be empty or hold 500 calls, and past that none runs", async () => {
  const guest = vi.fn(() => 1);
  const { host } = puppet(guest);
  const calls = (count) => range(count).map(() => ({ id: "puppet.run" }));
  expect(await host.invokeAll([])).toEqual([]);
  expect(new Set((await host.invokeAll(calls(501))).map(codeOf))).toEqual(new Set(["batch_too_large"]));
  expect(guest).not.toHaveBeenCalled();
  expect((await host.invokeAll(calls(500))).filter(({ ok }) => ok)).toHaveLength(500);
});

test("a call's clock does not run while it waits for its turn", async () => {
  const { host } = puppet(() => new Promise((resolve) => setTimeout(resolve, 300, 1)), { limits: { timeoutMs: 1500 } });
  expect((await host.invokeAll(range(7).map(() => ({ id: "puppet.run" })))).map(codeOf)).toEqual(Array(7).fill("ok"));
});

test("cancelling ends the calls that have not run, also while a person is asked", async () => {
  const cancel = new AbortController();
  const { host } = puppet(() => 1);
  const approveAll = () => new Promise(() => cancel.abort());
  const results = await host.invokeAll([{ id: "puppet.run" }, { id: "puppet.run" }], {
    approveAll,
    signal: cancel.signal,
  });
  expect(results.map(codeOf)).toEqual(["cancelled", "cancelled"]);
});

test("calls on one file run in order, and the others beside them", async () => {
  const { add, host, drive, writes } = await setUp({ approve: () => true });
  add("a");
  add("b");
  drive.inject({ on: "files.update", delayMs: 300 });
  const rename = (file_id, name) => driveCall("update_file", { file_id, name });
  const results = await host.invokeAll([
    rename("a", "first"),
    driveCall("get_file", { file_id: "a" }),
    rename("a", "second"),
    rename("b", "other"),
  ]);
  expect([results[1].output.file.name, drive.file("a").name]).toEqual(["first", "second"]);
  expect(writes().at(-1).path).toBe("/drive/v3/files/a");
});

describe("the order of claims", () => {
  const started = async (place) =>
    Promise.race([place.turn.then(() => true), new Promise((resolve) => setImmediate(resolve, false))]);

  test("shared claims go together, and an exclusive one waits for them all", async () => {
    const order = new Order();
    const [first, second] = [1, 2].map(() => order.enter({ exclusive: [], shared: ["a"] }));
    const writer = order.enter({ exclusive: ["a"], shared: [] });
    const [later, other] = ["a", "b"].map((key) => order.enter({ exclusive: [], shared: [key] }));
    second.leave();
    expect(await Promise.all([first, writer, later, other].map(started))).toEqual([true, false, false, true]);
    first.leave();
    expect(await Promise.all([writer, later].map(started))).toEqual([true, false]);
  });

  test("a call that leaves before its turn lets nobody overtake", async () => {
    const order = new Order();
    const [first, second, third] = [1, 2, 3].map(() => order.enter({ exclusive: ["a"], shared: [] }));
    second.leave();
    expect(await started(third)).toBe(false);
    first.leave();
    expect(await started(third)).toBe(true);
  });
});

test.each([
  [
    [true, true],
    ["ok", "ok"],
  ],
  [
    [false, true],
    ["approval_declined", "ok"],
  ],
])("a yes to sharing a file covers a comment on it in the same batch: %j", async (answers, codes) => {
  const { add, host } = await setUp();
  add("plan");
  const calls = [
    driveCall("share_file", { file_id: "plan", email: "guest@other.example" }),
    driveCall("add_comment", { file_id: "plan", content: "Welcome" }),
  ];
  const results = await host.invokeAll(calls, { approveAll: async ({ preview }) => (await preview()) && answers });
  expect(results.map(codeOf)).toEqual(codes);
});

test("the grant that a confined call's refusal suggests is held to its folder", async () => {
  const { add, folder, call } = await setUp();
  add("a", { parent: folder("work").id });
  const { error } = await call("trash_file", { file_id: "a" }, { within: ["work"] });
  expect(error.message).toContain("grant google-drive.trash_file --within work ");
});
