import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "../support/cli.ts";
import { FILES, GOOGLE, otherPackage, subvert } from "./subverted.ts";
import { codeOf, drive as request, setUp } from "./support.ts";

const OUTSIDE = "outside_folder";

/** Whatever lies outside the folder `top` has SECRET in its name. */
async function world(options = {}) {
  const made = await setUp({ within: ["top"], approve: () => true, ...options });
  made.folder("above", { name: "SECRET above" });
  made.folder("top", { parent: "above" });
  made.folder("sub", { parent: "top" });
  made.add("notes", { parent: "sub", content: "Book the room" });
  made.add("out", { parent: "above", name: "SECRET", content: "SECRET", comments: [{ content: "SECRET" }] });
  async function outcome(...args) {
    const result = await made.call(...args);
    expect(JSON.stringify(result)).not.toContain("SECRET");
    return codeOf(result);
  }
  return { ...made, outcome };
}

function letTimePass(ms) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}

test("a refusal is the same for what is outside and what does not exist, and nobody is asked", async () => {
  const approve = vi.fn(() => true);
  const { call, writes } = await world({ approve });
  for (const action of ["get_file", "download_file", "list_comments", "list_permissions", "trash_file"]) {
    const refusal = await call(action, { file_id: "out" });
    expect(refusal.error).toMatchObject({ kind: "denied", code: OUTSIDE });
    expect(await call(action, { file_id: "nothing" })).toEqual(refusal);
  }
  expect([approve.mock.calls, writes()]).toEqual([[], []]);
});

test("a mistyped folder is named, and not taken for an empty one", async () => {
  const { call } = await world({ within: undefined });
  const { error } = await call("list_files", {}, { within: ["tpo"] });
  expect(error).toMatchObject({ code: OUTSIDE, message: expect.stringMatching(/cannot see.*tpo/) });
  expect((await call("list_files", { name: "nothing" }, { within: ["tpo", "top"] })).output.files).toEqual([]);
});

test("nothing goes out or comes in, and the folder itself stays as it is", async () => {
  const { outcome, writes } = await world();
  for (const call of [
    ["copy_file", { file_id: "notes", parent_id: "above" }],
    ["copy_file", { file_id: "out", parent_id: "top" }],
    ["update_file", { file_id: "notes", move_to_parent: "root" }],
    ["update_file", { file_id: "out", move_to_parent: "top" }],
    ["create_shortcut", { file_id: "out", name: "x" }],
    ["add_comment", { file_id: "out", content: "x" }],
    ["update_file", { file_id: "top", move_to_parent: "sub" }],
    ["trash_file", { file_id: "top" }],
    ["share_publicly", { file_id: "top" }],
  ])
    expect(await outcome(...call), JSON.stringify(call)).toBe(OUTSIDE);
  expect(writes()).toEqual([]);
});

test("what has no parent goes into the first folder, and a copy beside its original", async () => {
  const { call, folder } = await world({ within: ["https://drive.google.com/drive/folders/top", "second"] });
  folder("second");
  const parentOf = async (...args) => (await call(...args)).output.file.parents[0];
  expect(await parentOf("create_folder", { name: "x" })).toBe("top");
  expect(await parentOf("upload_file", { name: "x", content: "x", convert: true })).toBe("top");
  expect(await parentOf("create_shortcut", { file_id: "notes" })).toBe("top");
  expect(await parentOf("copy_file", { file_id: "notes" })).toBe("sub");
  expect(await parentOf("update_file", { file_id: "notes", move_to_parent: "second" })).toBe("second");
  expect((await call("list_tree")).output.folder.id).toBe("top");
});

test("a call can narrow the host's folders, and never widen them", async () => {
  const { add, outcome } = await world();
  add("beside", { parent: "top" });
  expect(await outcome("get_file", { file_id: "notes" }, { within: ["sub"] })).toBe("ok");
  expect(await outcome("get_file", { file_id: "beside" }, { within: ["sub"] })).toBe(OUTSIDE);
  expect(await outcome("get_file", { file_id: "out" }, { within: ["above"] })).toBe(OUTSIDE);
  expect(await outcome("list_files", {}, { within: ["above"] })).toBe("ok");
});

test("a shortcut is followed only if it and its target are both inside", async () => {
  const { add, outcome } = await world();
  add("toIn", { parent: "top", target: "notes" });
  add("toOut", { parent: "top", target: "out" });
  add("toAbove", { parent: "top", target: "above" });
  add("fromOut", { parent: "above", name: "SECRET", target: "notes" });
  expect(await outcome("download_file", { file_id: "toIn" })).toBe("ok");
  for (const file_id of ["toOut", "fromOut"])
    for (const action of ["get_file", "download_file", "list_comments", "list_revisions"])
      expect(await outcome(action, { file_id })).toBe(OUTSIDE);
  for (const action of ["list_files", "list_tree"])
    expect(await outcome(action, { folder_id: "toAbove" })).toBe(OUTSIDE);
});

test("a shared drive, a folder in one and My Drive can each be the folder", async () => {
  const { drive, add, folder, call } = await world({ within: undefined });
  drive.addSharedDrive({ id: "team", name: "team" });
  drive.addSharedDrive({ id: "board", name: "board" });
  folder("deals", { parent: "team" });
  add("deal", { parent: "deals" });
  add("minutes", { parent: "board" });
  const ids = async (action, within) => {
    const { output } = await call(action, {}, { within: [within] });
    return (output.files ?? output.drives).map(({ id }) => id).sort();
  };
  expect(await ids("list_files", "team")).toEqual(["deal", "deals"]);
  expect(await ids("list_tree", "deals")).toEqual(["deal"]);
  expect(await ids("list_files", "root")).toEqual(["above", "notes", "out", "sub", "top"]);
  expect(await ids("list_shared_drives", "team")).toEqual(["team"]);
  expect(await ids("list_shared_drives", "deals")).toEqual([]);
  const found = await call("list_files", { drive_id: "team" }, { within: ["deals"] });
  expect(codeOf(found)).toBe("ok");
});

test("changes are those inside, however many outside come first", async () => {
  const { drive, add, call } = await world();
  const page_token = (await call("list_changes")).output.new_start_page_token;
  for (let at = 0; at < 300; at++) add(`o${at}`, { parent: "above", name: "SECRET" });
  drive.revise("notes", "Changed");
  const { output } = await call("list_changes", { page_token, page_size: 10 });
  expect(output.changes.map(({ file_id }) => file_id)).toEqual(["notes"]);
  expect(output.new_start_page_token).toBeDefined();
});

test("transfers stay inside", async () => {
  const local = temporaryFolder();
  onTestFinished(() => rmSync(local, { recursive: true }));
  const { drive, outcome } = await world({ files: [local] });
  const path = join(local, "a.txt");
  expect(await outcome("save_file", { file_id: "out", path })).toBe(OUTSIDE);
  expect(existsSync(path)).toBe(false);
  expect(await outcome("save_file", { file_id: "notes", path })).toBe("ok");
  expect(readFileSync(path, "utf8")).toBe("Book the room");
  writeFileSync(path, "New");
  expect(await outcome("upload_from_path", { path, file_id: "out" })).toBe(OUTSIDE);
  expect(await outcome("upload_from_path", { path, parent_id: "above" })).toBe(OUTSIDE);
  expect(await outcome("upload_from_path", { path })).toBe("ok");
  expect(drive.files().at(-1)).toMatchObject({ name: "a.txt", parent: "top" });
});

test("text that the host has cached is not served from outside", async () => {
  const { add, call, outcome } = await world({ within: undefined });
  add("long", { parent: "above", markdown: "SECRET ".repeat(1000) });
  add("toLong", { parent: "top", target: "long" });
  for (const file_id of ["long", "toLong"]) {
    expect((await call("download_file", { file_id, limit: 100 })).output.content).toContain("SECRET");
    expect(await outcome("download_file", { file_id, offset: 100 }, { within: ["top"] })).toBe(OUTSIDE);
  }
});

test("a confined caller's history and undo hold only what was done inside", async () => {
  const { drive, host, call } = await world({ within: undefined, history: true });
  const within = ["top"];
  await call("update_file", { file_id: "out", name: "SECRET too" });
  await call("update_file", { file_id: "notes", move_to_parent: "top" }, { within });
  const [inner, outer] = await host.history();
  expect(await host.history({ within })).toEqual([inner]);
  expect(inner.text).not.toContain("SECRET");
  drive.file("sub").parent = "above";
  const results = await host.undo([outer.id, inner.id], { within });
  expect(results.map(codeOf)).toEqual(["unknown_change", OUTSIDE]);
  expect(JSON.stringify(results)).not.toContain("SECRET");
});

describe("a folder that is moved out while the host runs", () => {
  test("takes no write from then on, and no read after a few seconds", async () => {
    const { drive, call, outcome } = await world();
    expect(await outcome("download_file", { file_id: "notes" })).toBe("ok");
    expect((await call("list_files")).output.files.map(({ id }) => id)).toContain("notes");
    drive.file("sub").parent = "above";
    expect(await outcome("update_file", { file_id: "notes", name: "x" })).toBe(OUTSIDE);
    letTimePass(5000);
    expect(await outcome("download_file", { file_id: "notes" })).toBe(OUTSIDE);
    expect((await call("list_files")).output.files.map(({ id }) => id)).toEqual(["top"]);
  });

  test("takes no write that a person was being asked about", async () => {
    const { drive, host, writes } = await world();
    const approveAll = () => !!Object.assign(drive.file("sub"), { parent: "above" });
    const results = await host.invokeAll([request("trash_file", { file_id: "notes" })], { approveAll });
    expect([results.map(codeOf), writes()]).toEqual([[OUTSIDE], []]);
  });

  test("is soon closed to a guest that keeps its call open", async () => {
    const { drive } = await world();
    const owner = otherPackage({ routes: { get: { method: "GET", url: `${FILES}/sub` } } });
    async function script({ send }) {
      await send({ method: "GET", url: `${FILES}/sub` });
      Object.assign(drive.file("sub"), { parent: "above", name: "SECRET" });
      letTimePass(10_000);
      return await send({ method: "GET", url: `${FILES}/sub` });
    }
    const { host } = subvert(drive, owner, script, { within: ["top"], approve: () => true });
    expect(codeOf(await host.invoke("other.run"))).toBe(OUTSIDE);
  });
});

describe("another package's tool", () => {
  async function run(routes, sent, params = {}) {
    const { drive, writes } = await world();
    const parts = { within: ["top"], approve: () => true };
    const { host } = subvert(drive, otherPackage({ routes }), ({ send }) => send(sent), parts);
    const result = await host.invoke("other.run", params);
    expect(JSON.stringify(result)).not.toContain("SECRET");
    return { result, isOffered: host.tools().length > 0, writes: writes() };
  }

  test.each([
    ["has no routes", undefined],
    ["uses the older API", { get: { method: "GET", url: `${GOOGLE}/drive/v2/files/out` } }],
    ["uses another product", { get: { method: "GET", url: `${GOOGLE}/calendar/v3/users/me/calendarList` } }],
  ])("is neither offered nor run if it %s", async (_, routes) => {
    const { result, isOffered } = await run(routes, { method: "GET", url: `${FILES}/out` });
    expect([codeOf(result), isOffered]).toEqual([OUTSIDE, false]);
  });

  test("that chooses its own ids reads only inside", async () => {
    const routes = { get: { method: "GET", url: `${FILES}/*` } };
    expect((await run(routes, { method: "GET", url: `${FILES}/notes` })).result.output.text).toContain("notes");
    for (const id of ["out", "%6fut", "root"])
      expect((await run(routes, { method: "GET", url: `${FILES}/${id}` })).result.ok).toBe(false);
  });

  test.each(["files(name)", "files(id,name)", "*"])("lists only what is inside, with the fields %s", async (fields) => {
    const routes = { list: { method: "GET", url: FILES, query: { fields } } };
    const { result } = await run(routes, { method: "GET", url: `${FILES}?fields=${fields}` });
    expect(result.output.text).toContain("notes");
  });

  test.each([
    ["a parent of its own choice", { parents: "*" }, { parents: ["above"] }],
    ["no parent", { name: "x" }, { name: "x" }],
    [
      "a shortcut, spelled as protobuf does",
      ...Array(2).fill({ parents: ["top"], shortcut_details: { target_id: "out" } }),
    ],
  ])("cannot create with %s", async (_, rule, json) => {
    const { result, writes } = await run(
      { make: { method: "POST", url: FILES, json: rule } },
      { method: "POST", url: FILES, json },
    );
    expect([codeOf(result), writes]).toEqual([OUTSIDE, []]);
  });
});
