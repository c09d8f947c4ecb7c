// A yes holds only while the preview is true.
import { expect, test } from "vitest";
import { Waiting } from "../../host/state/waiting/waiting.ts";
import { ANYONE, codeOf, drive as driveCall, setUp } from "./support.ts";

const move = (file_id, move_to_parent) => driveCall("update_file", { file_id, move_to_parent });
const readAndApprove = async ({ preview }) => !!(await preview());

test.each([
  ["is left alone", false, ["ok", "ok"], "mine"],
  ["is edited meanwhile", true, ["ok", "version_conflict"], "theirs"],
])("a diff that follows another change of its batch, if the file %s", async (_, isEdited, codes, content) => {
  const { add, host, drive } = await setUp();
  add("notes", { content: "one" });
  const approveAll = async ({ preview }) => {
    await preview();
    if (isEdited) drive.revise("notes", "theirs");
    return true;
  };
  const calls = [
    driveCall("update_file", { file_id: "notes", starred: true }),
    driveCall("replace_content", { file_id: "notes", content: "mine" }),
  ];
  const results = await host.invokeAll(calls, { approveAll });
  expect([results.map(codeOf), String(drive.content("notes"))]).toEqual([codes, content]);
});

async function emptyFolder(options) {
  const world = await setUp(options);
  world.folder("public", { permissions: [ANYONE] });
  world.folder("box");
  world.add("secret");
  return world;
}

const RISKY = [
  move("box", "public"),
  driveCall("share_publicly", { file_id: "box" }),
  driveCall("delete_file", { file_id: "box" }),
];

test.each(RISKY)("a yes to $id of an empty folder does not cover what a granted call puts in", async (risky) => {
  const { host, grantAll, writes } = await emptyFolder();
  await grantAll();
  let text;
  const approveAll = async ({ preview }) => !!({ text } = await preview());
  const results = await host.invokeAll([move("secret", "box"), risky], { approveAll });
  expect(text).toContain('"box" (a folder with 0 items)');
  expect([results.map(codeOf), writes().length]).toEqual([["ok", "approval_required"], 1]);
  expect(results[1].error.message).toContain("holds more than the person was shown");
});

test("nor what is put in while the person reads", async () => {
  const { host, call, drive } = await emptyFolder();
  const approve = async ({ preview }) => {
    await preview();
    return (await call("update_file", move("secret", "box").params, { approve: () => true })).ok;
  };
  const { id, params } = move("box", "public");
  expect(codeOf(await host.invoke(id, params, { approve }))).toBe("approval_required");
  expect(drive.file("box").parent).not.toBe("public");
});

test("nor what is put in while the request waits", async () => {
  const { open, call, drive } = await emptyFolder({ history: true });
  const waiting = new Waiting((await open()).state.store);
  const remove = () => call("delete_file", { file_id: "box" });
  const [, id] = /approve (\w{12})/.exec((await remove()).error.message);
  await call("update_file", move("secret", "box").params, { approve: () => true });
  await waiting.answer("local", await waiting.find("local", id), [true], "page");
  expect((await remove()).error.message).toContain("holds more than the person was shown");
  expect(drive.file("secret").parent).toBe("box");
});

test("it does cover what the same yes puts in", async () => {
  const { host } = await emptyFolder();
  const results = await host.invokeAll([move("secret", "box"), move("box", "public")], { approveAll: readAndApprove });
  expect(results.map(codeOf)).toEqual(["ok", "ok"]);
});
