// Models often send "" for an argument that they mean to leave out.
import { expect, test } from "vitest";
import { useDrive } from "./support.ts";

const { drive, ok } = await useDrive();
const file_id = "launch-plan";
const permission_id = drive.file(file_id).permissions[1].id;

test.each([
  ["list_files", {}, ["page_token"]],
  ["list_changes", {}, ["page_token"]],
  ["list_shared_drives", {}, ["page_token"]],
  ["list_comments", { file_id }, ["page_token"]],
  ["list_revisions", { file_id }, ["page_token"]],
  ["share_file", { file_id, email: "guest@example.com" }, ["message", "expires_at"]],
  ["update_permission", { file_id, role: "reader" }, ["expires_at"]],
  ["reply_to_comment", { file_id, resolution: "resolve" }, ["content"]],
  ["add_comment", { file_id, content: "Hm" }, ["quote"]],
  ["create_folder", { name: "New" }, ["description"]],
  ["upload_file", { name: "New", content: "a" }, ["description"]],
  ["replace_content", { file_id: "notes", content: "a" }, ["mime_type", "expected_version"]],
])("%s sends nothing for a blank optional", async (action, params, blanks) => {
  const ids = {
    update_permission: { permission_id },
    reply_to_comment: { comment_id: drive.file(file_id).comments[0].id },
  }[action];
  for (const blank of ["", " "]) {
    await ok(action, { ...params, ...ids, ...Object.fromEntries(blanks.map((name) => [name, blank])) });
  }
  expect(JSON.stringify(drive.requests.map(({ query, body }) => [query, body.replace(/"/g, "'") || null]))).not.toMatch(
    /" ?"|' ?'/,
  );
});

test("a blank description still clears a file's own", async () => {
  await ok("update_file", { file_id, description: "Old" });
  await ok("update_file", { file_id, description: "" });
  expect(drive.file(file_id).description).toBe("");
});
