import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { createHarness } from "../../host/authoring/harness.ts";
import { DOCX, PPTX, renderDocx, renderPptx, renderXlsx, XLSX } from "../../host/simulator/render.ts";
import { toolcell } from "../support/cli.ts";
import { useDriveAndFolder } from "./drive.ts";
import { hash, noise } from "./harness.ts";

const { drive, folder, call, add, count, local } = await useDriveAndFolder();
const stored = (id: string) => hash("md5", drive.content(id));
const BYTES = noise(2_000_000);
const MD5 = hash("md5", BYTES);

function upload(path: string, content: string | Uint8Array, more = {}) {
  writeFileSync(local(path), content);
  return call("upload_from_path", { path: local(path), ...more });
}

describe("save_file", () => {
  test("saves a 50 MB archive through a cut, and gives its path and hash", async () => {
    const content = noise(50_000_000);
    const sha256 = hash("sha256", content);
    drive.inject({ on: "files.media", cut: "reply-body" });
    const saved = await call("save_file", { file_id: add({ content }), path: "a.zip" });
    expect(saved).toMatchObject({ path: local("a.zip"), size: content.length, sha256 });
    expect(hash("sha256", readFileSync(local("a.zip")))).toBe(sha256);
    expect(drive.requests.at(-1).status).toBe(206);
  });

  test.each([
    [{ markdown: "Hi" }, "a", {}, DOCX],
    [{ markdown: "Hi" }, "a.PDF", {}, "application/pdf"],
    [{ markdown: "Hi" }, "a.pdf", { export_mime_type: "text/markdown" }, "text/markdown"],
    [{ tabs: { A: [] } }, "a", {}, XLSX],
    [{ slides: ["Hi"] }, "v1.2", {}, PPTX],
  ])("exports %j to %s with %j", async (seed, path, more, type) => {
    expect((await call("save_file", { file_id: add({ target: add(seed) }), path, ...more })).exported_as).toBe(type);
    expect(drive.requests.at(-1).query.mimeType).toBe(type);
  });

  test("follows a redirect to Google's content host, without the credential, and resumes there", async () => {
    drive.settings.redirectDownloads = true;
    drive.inject({ on: "content.get", cut: "reply-body" });
    expect(await call("save_file", { file_id: add({ content: BYTES }), path: "a" })).toMatchObject({
      size: BYTES.length,
    });
    expect((await call("download_file", { file_id: "handbook" })).content).toContain("Ask before");
    expect((await call("restore_revision", { file_id: "notes", revision_id: "1" })).file.id).toBe("notes");
    const redirected = drive.requests.filter(({ operation }) => operation === "content.get");
    expect(redirected.map(({ status }) => status)).toEqual([200, 206, 200, 200]);
    expect(redirected.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test.each([
    [{ markdown: "Hi" }, "a.docx", renderDocx("Hi")],
    [{ markdown: "Hi" }, "a.md", "Hi"],
    [{ tabs: { A: [[1]] } }, "a.csv", "1"],
    [{ slides: ["Hi"] }, "a.txt", "Hi"],
  ])("saves %j as %s though it is too large for files.export", async (seed, path, content) => {
    drive.settings.redirectDownloads = true;
    const id = add({ ...seed, exportTooLarge: true, exports: { [DOCX]: content } });
    for (const file_id of [id, add({ target: id })]) {
      expect(await call("save_file", { file_id, path, overwrite: true })).toMatchObject({
        sha256: hash("sha256", content),
      });
    }
  });

  test("keeps no portal's page as an export", async () => {
    drive.inject({
      on: "files.export",
      status: 200,
      headers: { "content-type": "text/html; charset=utf-8" },
      times: 2,
    });
    expect((await call("save_file", { file_id: "handbook", path: "a.md" })).code).toBe("malformed_reply");
    expect((await call("download_file", { file_id: "handbook" })).code).toBe("malformed_reply");
    expect(readdirSync(folder)).toEqual([]);
    expect((await call("save_file", { file_id: "handbook", path: "a.html" })).exported_as).toBe("text/html");
  });

  test("overwrites only when the call says so", async () => {
    writeFileSync(local("a"), "old");
    const params = { file_id: add({ content: "new" }), path: "a" };
    expect((await call("save_file", params)).code).toBe("file_exists");
    await call("save_file", { ...params, overwrite: true });
    expect(readFileSync(local("a"), "utf8")).toBe("new");
  });

  test("writes nothing without approval, for a conversion that Drive lacks, or when Drive refuses", async () => {
    const params = { file_id: "notes", path: "a.pdf" };
    expect((await call("save_file", params, { approve: () => false })).code).toBe("approval_declined");
    expect((await call("save_file", { ...params, export_mime_type: "application/pdf" })).code).toBe(
      "invalid_parameters",
    );
    drive.inject({ on: "files.media", status: 403, reason: "cannotDownloadAbusiveFile" });
    expect((await call("save_file", params)).code).toBe("api_status_403");
    expect(readdirSync(folder)).toEqual([]);
  });

  test("works from the command line, with a read-only sign-in", async () => {
    const env = { TOOLCELL_GOOGLE_TOKEN: drive.issueToken({ scopes: ["drive.readonly"] }) };
    const params = JSON.stringify({ file_id: "notes", path: "exchange/notes.md" });
    const flags = ["--yes", "--files", "exchange", "--endpoint", `https://www.googleapis.com=${drive.url}`];
    await toolcell(["call", "google-drive.save_file", params, ...flags], { env, cwd: folder });
    expect(readFileSync(local("exchange/notes.md"))).toEqual(drive.content("notes"));
  });
});

describe("upload_from_path", () => {
  test("names and types a file after its path, unless told otherwise", async () => {
    const content = renderXlsx({ A: [[1]] });
    const first = await upload("Q2 'é'.xlsx", content);
    expect(first).toMatchObject({ file: { name: "Q2 'é'.xlsx", mime_type: XLSX }, md5: hash("md5", content) });
    expect(stored(first.file.id)).toBe(first.md5);
    const second = await upload("a", "", { name: "B", parent_id: "projects", mime_type: "text/x-b" });
    expect(second.file).toMatchObject({ name: "B", parents: ["projects"], mime_type: "text/x-b", size: "0" });
  });

  test.each([
    { on: "upload.chunk", cut: "request-body", afterBytes: 600_000, times: 3 },
    { on: "upload.chunk", cut: "after" },
    { on: "upload.chunk", status: 502, applied: true },
    { on: "upload.chunk", status: 403 },
    { on: "upload.create", cut: "after" },
  ])("makes exactly one whole file after %j", async (fault) => {
    drive.inject(fault);
    const { file } = await upload("a.bin", BYTES);
    expect(stored(file.id)).toBe(MD5);
    expect(drive.files().filter(({ name }) => name === "a.bin")).toHaveLength(1);
    expect(drive.requests.length).toBeGreaterThan(2);
  });

  test.each(["after", "before"])("makes one file if the last reply and the session are lost (%s)", async (cut) => {
    drive.inject({ on: "upload.chunk", cut });
    drive.inject({ on: "upload.chunk", status: 404 });
    const { file, md5 } = await upload("a.bin", "abc");
    expect([stored(file.id), md5]).toEqual([hash("md5", "abc"), hash("md5", "abc")]);
    expect(drive.files().filter(({ name }) => name === "a.bin")).toHaveLength(1);
  });

  test("does not repeat a conversion, which can take no id", async () => {
    drive.inject({ on: "upload.chunk", cut: "after" });
    drive.inject({ on: "upload.chunk", status: 404 });
    expect((await upload("a.md", "abc", { convert: true })).code).toBe("outcome_unknown");
    expect([count("upload.create"), count("files.generateIds")]).toEqual([1, 0]);
  });

  test.each([
    ["a.md", { file_id: "launch-plan" }],
    ["a.csv", { file_id: "budget", mime_type: "text/csv" }],
  ])("drops no images or tabs for %s unless that is allowed", async (path, more) => {
    expect((await upload(path, "x", more)).code).toBe("content_would_be_lost");
    expect(count("upload.update")).toBe(0);
    await upload(path, "x", { ...more, allow_loss: true });
    expect(String(drive.content(more.file_id))).toBe("x");
  });

  test.each([
    ["a.md", "x"],
    ["a.docx", renderDocx("x")],
  ])("merges no tabs of a Doc for %s", async (path, content) => {
    const file_id = add({ docTabs: ["A", "B"].map((title) => ({ title, markdown: "Text" })) });
    expect((await upload(path, content, { file_id })).code).toBe("content_would_be_lost");
    expect(count("upload.update")).toBe(0);
  });

  test("of three uploads from one version, only one is made", async () => {
    const params = { file_id: "notes", expected_version: String(drive.file("notes").version) };
    const results = await Promise.all(["a.md", "b.md", "c.md"].map((path) => upload(path, path, params)));
    expect(results.map(({ code }) => code).sort()).toEqual(["version_conflict", "version_conflict", undefined]);
  });

  test("puts a saved Office file back into its Doc", async () => {
    await call("save_file", { file_id: "launch-plan", path: "plan.docx" });
    expect((await call("upload_from_path", { file_id: "launch-plan", path: "plan.docx" })).file.id).toBe("launch-plan");
  });

  test.each([
    ["a.docx", renderDocx("Hi"), "document"],
    ["a.md", "Hi", "document"],
    ["a.CSV", "Hi", "spreadsheet"],
    ["a.pptx", renderPptx(["Hi"]), "presentation"],
  ])("converts %s", async (path, content, kind) => {
    const { file } = await upload(path, content, { convert: true });
    expect(file.mime_type).toBe(`application/vnd.google-apps.${kind}`);
  });

  test("revises a file under the same id, at the expected version", async () => {
    const { version } = await call("download_file", { file_id: "notes" });
    const params = { file_id: "notes", expected_version: version };
    expect((await upload("a.txt", "B", params)).file).toMatchObject({ id: "notes", name: "notes.md" });
    expect((await upload("a.txt", "C", params)).code).toBe("version_conflict");
    expect(String(drive.content("notes"))).toBe("B");
    await upload("a.md", "# New", { file_id: "handbook" });
    expect((await call("download_file", { file_id: "handbook" })).content).toBe("# New");
  });

  test.each([
    ["a.bin", { convert: true }],
    ["a.txt", { mime_type: "application/vnd.google-apps.document" }],
    ["a.txt", { expected_version: "1" }],
    ["a.txt", { file_id: "notes", name: "b" }],
    ["a.txt", { file_id: "notes", convert: true }],
    ["a.txt", { file_id: "projects" }],
    ["a.txt", { file_id: "plan-shortcut" }],
    ["a.docx", { file_id: "contract" }],
  ])("refuses %s with %j before sending it", async (path, more) => {
    expect((await upload(path, "x", more)).code).toBe("invalid_parameters");
    expect(count("upload.create") + count("upload.update")).toBe(0);
  });

  test("passes on Drive's reason for a refusal", async () => {
    drive.settings.quotaBytes = 1000;
    const failure = await upload("a.bin", BYTES);
    expect(failure).toMatchObject({ code: "api_status_403", message: expect.stringContaining("storage") });
  });

  test.each([{ size: "2" }, { md5Checksum: MD5 }])("is no success if Drive says it stored %j", async (claim) => {
    const harness = await createHarness({ package: "google-drive", files: [folder] });
    onTestFinished(harness.close);
    writeFileSync(local("a"), "abc");
    const { result } = await harness.call("google-drive.upload_from_path", { path: "a" }, [
      { json: { ids: ["new-id"] } },
      { headers: { location: "https://www.googleapis.com/upload/1" } },
      { json: { id: "new-id", name: "a", mimeType: "text/plain", ...claim } },
    ]);
    expect(result.error).toMatchObject({ code: "checksum_mismatch", message: expect.stringContaining("new-id") });
  });
});

describe("restore_revision", () => {
  test("undoes an upload, through cuts, and can itself be undone", async () => {
    const file_id = add({ content: BYTES });
    const { previous_revision_id } = await upload("a", "mistake", { file_id });
    drive.inject({ on: "revisions.media", cut: "reply-body", skip: 1 });
    drive.inject({ on: "upload.chunk", cut: "request-body" });
    const restored = await call("restore_revision", { file_id, revision_id: previous_revision_id });
    expect(restored).toMatchObject({ file: { id: file_id }, md5: MD5 });
    expect(stored(file_id)).toBe(MD5);
    expect(drive.file(file_id).revisions).toHaveLength(3);
    await call("restore_revision", { file_id, revision_id: restored.previous_revision_id });
    expect(String(drive.content(file_id))).toBe("mistake");
  });

  test("two at once each name the revision that they replaced", async () => {
    drive.revise("notes", "B");
    const restore = (revision_id) => call("restore_revision", { file_id: "notes", revision_id });
    const results = await Promise.all([restore("1"), restore("2")]);
    expect(results.map((result) => result.previous_revision_id).sort()).toEqual(["2", "3"]);
  });

  test("keeps a revision forever only if Drive insists", async () => {
    const revision_id = drive.file("notes").revisions.at(-1).id;
    expect((await call("restore_revision", { file_id: "notes", revision_id })).file.id).toBe("notes");
    expect(count("revisions.update")).toBe(0);
  });

  test.each([
    ["launch-plan", "not_restorable"],
    ["plan-shortcut", "invalid_parameters"],
    ["notes", "api_status_404"],
  ])("changes nothing in %s, and fails with %s", async (file_id, code) => {
    expect((await call("restore_revision", { file_id, revision_id: "none" })).code).toBe(code);
    expect(drive.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  });
});
