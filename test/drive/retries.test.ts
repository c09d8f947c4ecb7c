// Never a duplicate, and never a claim that Drive did not confirm.
import { describe, expect, test } from "vitest";
import { createHost } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";

/** Each test has a Drive of its own, so that their waits overlap. */
async function run(action, params, ...faults) {
  const drive = await startDriveSimulator();
  const credentials = { google: drive.token };
  const host = await createHost({ credentials, endpoints: drive.endpoints, approve: async () => true });
  const before = drive.files().length;
  for (const fault of faults) drive.inject(fault);
  const result = await host.invoke(`google-drive.${action}`, params);
  await host.close();
  await drive.close();
  const writes = drive.requests.filter(({ method }) => method !== "GET").length;
  return { ...result, drive, writes, made: drive.files().slice(before) };
}

const WRITE = /create|copy|update|delete/;
const LOST_REPLIES = [{ cut: "after" }, { cut: "reply-body" }, { status: 503, applied: true }];
const NOT_APPLIED = [{ cut: "before" }, { status: 500 }];
const THROTTLES = [{ status: 429 }, { status: 403, reason: "rateLimitExceeded" }, { status: 403 }];

describe.concurrent.each([
  ["upload_file", { name: "New.txt", content: "a" }],
  ["create_folder", { name: "New" }],
  ["copy_file", { file_id: "notes" }],
])("%s", (action, params) => {
  test.each([...LOST_REPLIES, ...NOT_APPLIED])("makes one file despite %j", async (fault) => {
    const { output, made, writes } = await run(action, params, { on: WRITE, ...fault });
    expect([made.map(({ id }) => id), writes]).toEqual([[output.file.id], 2]);
  });

  test("finds the file though every reply was an error", async () => {
    const { output, made } = await run(action, params, { on: WRITE, status: 500, applied: true, times: 4 });
    expect(made.map(({ id }) => id)).toEqual([output.file.id]);
  });

  test.each([{ status: 404 }, { status: 400 }, { cut: "before", times: Infinity }])(
    "names the id to check when it cannot tell (%j)",
    async (fault) => {
      const faults = [
        { on: WRITE, cut: "after" },
        { on: "files.get", skip: action === "copy_file" ? 1 : 0, ...fault },
      ];
      const { error, made } = await run(action, params, ...faults);
      expect(error.code).toBe("outcome_unknown");
      expect(error.message).toContain(`may exist as ${made[0].id}`);
    },
  );

  test("is not sent without an id", async () => {
    const observed = await run(action, params, { on: "files.generateIds", status: 404 });
    expect(observed).toMatchObject({ error: { code: "api_status_404" }, writes: 0 });
  });
});

describe.concurrent.each([
  ["upload_file", { name: "Doc", content: "a", convert: true }],
  ["copy_file", { file_id: "launch-plan" }],
  ["create_shortcut", { file_id: "notes" }],
  ["add_comment", { file_id: "notes", content: "a" }],
  ["share_file", { file_id: "notes", email: "editor@example.com" }],
  ["share_publicly", { file_id: "notes" }],
])("%s %j cannot take an id", (action, params) => {
  test.each([{ cut: "after" }, { status: 500 }])("so it is not sent again after %j", async (fault) => {
    const observed = await run(action, params, { on: WRITE, ...fault });
    expect(observed).toMatchObject({ error: { code: "outcome_unknown" }, writes: 1 });
  });
});

test.concurrent.each(THROTTLES)("any write waits out %j", async (fault) => {
  const observed = await run("add_comment", { file_id: "notes", content: "a" }, { on: WRITE, ...fault });
  expect([observed.ok, observed.writes, observed.drive.file("notes").comments.length]).toEqual([true, 2, 1]);
});

test.concurrent.each([
  ["trash_file", { file_id: "notes" }, { trashed: true }],
  ["restore_file", { file_id: "scratch" }, { trashed: false }],
  ["update_file", { file_id: "notes", move_to_parent: "archive" }, { parent: "archive" }],
])("%s is sent again after a lost reply", async (action, params, state) => {
  const { ok, writes, drive } = await run(action, params, { on: WRITE, cut: "after" });
  expect([ok, writes, drive.file(params.file_id)]).toMatchObject([true, 2, state]);
});

test.concurrent("replace_content is sent again only while the file is unchanged", async () => {
  const replace = (cut) => run("replace_content", { file_id: "notes", content: "B" }, { on: WRITE, cut });
  expect(await replace("before")).toMatchObject({ ok: true, writes: 2 });
  expect(await replace("after")).toMatchObject({ error: { code: "outcome_unknown" }, writes: 1 });
});

test.concurrent("a resent delete that finds nothing claims neither success nor a wrong id", async () => {
  const remove = (file_id, ...faults) => run("delete_file", { file_id }, ...faults);
  expect((await remove("notes", { cut: "before" })).output.deleted).toBe(true);
  expect((await remove("notes", { cut: "after" })).error.code).toBe("outcome_unknown");
  expect((await remove("wrong", { cut: "after" })).error.code).toBe("outcome_unknown");
  expect((await remove("wrong", { status: 429 })).error.code).toBe("api_status_404");
});

test.concurrent("a move that was made, cut and then throttled does not say to try again", async () => {
  const throttled = { on: "files.update", status: 429, headers: { "retry-after": "3600" } };
  const move = { file_id: "notes", move_to_parent: "archive" };
  const { error, drive } = await run("update_file", move, { on: "files.update", cut: "after" }, throttled);
  expect([error.code, drive.file("notes").parent]).toEqual(["outcome_unknown", "archive"]);
});

test.concurrent("throttling is waited out for 1 second, then 2", async () => {
  const start = performance.now();
  expect((await run("get_file", { file_id: "notes" }, { status: 429, times: 2 })).ok).toBe(true);
  expect(performance.now() - start).toBeGreaterThanOrEqual(3000);
});
