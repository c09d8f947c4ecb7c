import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { useDrive } from "./support.ts";

const { drive, call, ok, fails, writes, named } = await useDrive();
const textOf = (id) => drive.content(id).toString();

describe("upload_file", () => {
  test("any name and text arrive exactly", async () => {
    const piece = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\r\n", "--", "\ufeff", '"', "\\", "\0"));
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
    await fc.assert(
      fc.asyncProperty(text, text, async (stem, content) => {
        const { file } = await ok("upload_file", { name: `${stem}.txt`, content });
        expect([drive.file(file.id).name, textOf(file.id)]).toEqual([`${stem}.txt`, content]);
        await ok("replace_content", { file_id: file.id, content: stem });
        expect(textOf(file.id)).toBe(stem);
      }),
      { seed: 2, numRuns: 40, examples: [["", ""]] },
    );
  });

  test("a very long name costs no more than its length", async () => {
    const name = `a.${"N".repeat(100_000)}`;
    expect((await ok("upload_file", { name, content: "a" })).file.name).toBe(name);
  });

  test("text that holds a whole earlier request stays text", async () => {
    await ok("upload_file", { name: "a.txt", content: "a" });
    const content = writes()[0].body;
    expect(textOf((await ok("upload_file", { name: "b.txt", content })).file.id)).toBe(content);
  });

  test.each([
    [{ name: "r.pdf" }, "upload_from_path"],
    [{ name: "Report.final.XLSX " }, "upload_from_path"],
    [{ name: "r", mime_type: "application/pdf" }, "upload_from_path"],
    [{ name: "r", mime_type: "Image/PNG" }, "upload_from_path"],
    [{ name: "r", mime_type: "application/vnd.google-apps.document" }, "convert"],
    [{ name: "r", mime_type: "text/plain\r\nContent-Transfer-Encoding: base64" }, "type"],
  ])("%j is refused", async (params, advice) => {
    const { code, message } = await fails("upload_file", { ...params, content: "hello" });
    expect([code, message, writes()]).toEqual(["invalid_parameters", expect.stringContaining(advice), []]);
  });

  test.each([
    [{ name: "logo.svg", mime_type: "image/svg+xml" }, "image/svg+xml"],
    [{ name: "pdf.md", mime_type: "text/markdown" }, "text/markdown"],
    [{ name: "Plan", mime_type: "text/markdown", convert: true }, "application/vnd.google-apps.document"],
    [{ name: "Table", mime_type: "text/csv", convert: true }, "application/vnd.google-apps.spreadsheet"],
  ])("%j makes a %s", async (params, mime_type) => {
    expect((await ok("upload_file", { ...params, content: "a,b" })).file).toMatchObject({
      name: params.name,
      mime_type,
    });
  });
});

describe("replace_content", () => {
  test("keeps the id, type and sharing, and can be undone", async () => {
    const before = textOf("notes");
    await ok("share_file", { file_id: "notes", email: "editor@example.com" });
    const { file, previous_revision_id } = await ok("replace_content", { file_id: "notes", content: "B" });
    expect(file).toMatchObject({ id: "notes", mime_type: "text/markdown", shared: true, size: "1" });
    expect(named("notes.md")).toHaveLength(1);
    expect((await ok("list_revisions", { file_id: "notes" })).revisions).toMatchObject([
      { id: previous_revision_id, modified_by: { email: "owner@example.com" } },
      { size: "1" },
    ]);
    await ok("restore_revision", { file_id: "notes", revision_id: previous_revision_id });
    expect(textOf("notes")).toBe(before);
  });

  test("leaves a file that has changed since it was read", async () => {
    const { version } = (await ok("get_file", { file_id: "notes" })).file;
    drive.revise("notes", "Someone else's edit");
    const change = { file_id: "notes", content: "Mine" };
    expect((await fails("replace_content", { ...change, expected_version: version })).code).toBe("version_conflict");
    expect(writes()).toEqual([]);
    await ok("replace_content", { ...change, expected_version: String(drive.file("notes").version) });
    expect(textOf("notes")).toBe("Mine");
  });

  test("of two edits from one version, only the first is made", async () => {
    const expected_version = String(drive.file("notes").version);
    const edit = (content) => call("replace_content", { file_id: "notes", content, expected_version });
    const results = await Promise.all([edit("A"), edit("B")]);
    expect([...results.map(({ error }) => error?.code), textOf("notes")]).toEqual([undefined, "version_conflict", "A"]);
  });

  test("writes Markdown into a Doc, but CSV into a Sheet only when told to", async () => {
    expect((await ok("replace_content", { file_id: "handbook", content: "# New" })).file.mime_type).toMatch(/document/);
    expect(writes()[0].headers["content-type"]).toBe("text/markdown");
    expect((await fails("replace_content", { file_id: "budget", content: "a,b" })).message).toContain("tabs");
    await ok("replace_content", { file_id: "budget", content: "a,b", allow_loss: true });
    expect(drive.file("budget").revisions.at(-1).tabs).toEqual({ Sheet1: [["a", "b"]] });
  });

  test.each([
    [{ markdown: `${"Text. ".repeat(170_000)}![][image1]\n\n[image1]: <data:image/png;base64,AAAA>` }, "text/markdown"],
    [{ markdown: "Photos", exportTooLarge: true }, "text/html"],
    [{ tabs: { A: [[1]], B: [[2]] } }, "text/csv"],
    [{ tabs: { A: [[1, { formula: "=A1*2", value: 2 }]] } }, "text/csv"],
    [{ tabs: { A: [[1]] }, charts: 1 }, "text/csv"],
  ])("drops no images or tabs unless that is allowed (%#)", async (seed, mime_type) => {
    const change = { file_id: drive.addFile({ name: "Rich", ...seed }).id, content: "a", mime_type };
    expect(await fails("replace_content", change)).toMatchObject({
      code: "content_would_be_lost",
      message: expect.stringContaining("save_file"),
    });
    expect(writes()).toEqual([]);
    await ok("replace_content", { ...change, allow_loss: true });
    expect(textOf(change.file_id)).toBe("a");
  });

  const tab = (title, children = undefined) => ({ title, markdown: "Text", children });

  test.each([[[tab("A"), tab("B")]], [[tab("A", [tab("B")])]]])("merges no tabs of a Doc (%#)", async (docTabs) => {
    const change = { file_id: drive.addFile({ name: "Tabs", docTabs }).id, content: "a" };
    const failure = await fails("replace_content", change);
    expect(failure).toMatchObject({ code: "content_would_be_lost", message: expect.stringContaining("tabs") });
    expect(writes()).toEqual([]);
    await ok("replace_content", { ...change, allow_loss: true });
    expect(textOf(change.file_id)).toBe("a");
  });

  test.each([[[]], [[["formulaValue", "", 1]]]])("replaces a Sheet of one tab with only values: %j", async (rows) => {
    const { id } = drive.addFile({ name: "Plain", tabs: { A: rows } });
    await ok("replace_content", { file_id: id, content: "a,b" });
    expect(textOf(id)).toBe("a,b");
  });

  test.each([
    ["docs", { markdown: "Text" }, "Docs API"],
    ["sheets", { tabs: { A: [[1]] } }, "Sheets API"],
  ])("changes nothing if the %s API cannot say what would be lost", async (api, seed, name) => {
    drive.settings.disabledApis = [api];
    const change = { file_id: drive.addFile({ name: "A", ...seed }).id, content: "a" };
    const failure = await fails("replace_content", change);
    expect(failure).toMatchObject({ code: "content_would_be_lost", message: expect.stringContaining(name) });
    expect(writes()).toEqual([]);
    await ok("replace_content", { ...change, allow_loss: true });
  });

  test.each(["files.export", "documents.get"])("takes no portal's page for the answer to %s", async (on) => {
    drive.inject({ on, status: 200, headers: { "content-type": "text/html" } });
    expect((await fails("replace_content", { file_id: "handbook", content: "a" })).code).toBe("malformed_reply");
    expect(writes()).toEqual([]);
  });

  test("leaves a Doc alone if it cannot look for images", async () => {
    drive.inject({ on: "files.export", status: 403, reason: "cannotExportFile" });
    expect((await fails("replace_content", { file_id: "handbook", content: "a" })).code).toBe("api_status_403");
    expect(writes()).toEqual([]);
  });

  test.each([["contract"], ["contract", "text/plain"], ["kickoff"], ["projects"], ["notes", "application/pdf"]])(
    "puts no text into %s (%s)",
    async (file_id, mime_type = undefined) => {
      expect((await fails("replace_content", { file_id, mime_type, content: "x" })).code).toBe("invalid_parameters");
      expect(writes()).toEqual([]);
    },
  );
});

test("update_file moves a file, also to where it already is", async () => {
  for (const move_to_parent of ["archive", "archive", "team-drive"]) {
    expect((await ok("update_file", { file_id: "budget", move_to_parent })).file.parents).toEqual([move_to_parent]);
  }
  await ok("update_file", { file_id: "kickoff", move_to_parent: "root", name: "Start", starred: true });
  expect(drive.file("kickoff")).toMatchObject({ parent: drive.file("notes").parent, name: "Start", starred: true });
  expect((await fails("update_file", { file_id: "budget" })).code).toBe("invalid_parameters");
});

test("copy_file copies stored and Google files, and no folder", async () => {
  const { file } = await ok("copy_file", { file_id: "old-draft" });
  expect([file.name, file.parents, textOf(file.id)]).toEqual(["Old draft.txt", ["archive"], textOf("old-draft")]);
  expect((await ok("copy_file", { file_id: "budget" })).file.name).toBe("Budget");
  const doc = await ok("copy_file", { file_id: "launch-plan", name: "Plan B", parent_id: "archive" });
  expect(doc.file).toMatchObject({ name: "Plan B", parents: ["archive"], shared: false });
  expect((await fails("copy_file", { file_id: "projects" })).message).toContain("create_folder");
});

test("create_shortcut takes the target's name unless it is given one", async () => {
  const shortcut = { parents: ["archive"], shortcut_details: { target_id: "budget" } };
  const make = async (name) => (await ok("create_shortcut", { file_id: "budget", parent_id: "archive", name })).file;
  expect(await make()).toMatchObject({ ...shortcut, name: "Budget" });
  expect(await make("Money")).toMatchObject({ ...shortcut, name: "Money" });
});

test("restore_file undoes trash_file, and says when a folder keeps the file in the trash", async () => {
  await ok("trash_file", { file_id: "archive" });
  expect((await fails("restore_file", { file_id: "old-draft" })).code).toBe("folder_in_trash");
  await ok("restore_file", { file_id: "archive" });
  expect((await ok("get_file", { file_id: "old-draft" })).file.trashed).toBe(false);
});

test("comments come as whole threads, and are made with a quote and no anchor", async () => {
  const file_id = "launch-plan";
  const { comment } = await ok("add_comment", { file_id, content: "Who?", quote: "the <announcement> &amp;" });
  expect(JSON.parse(writes()[0].body)).toEqual({
    content: "Who?",
    quotedFileContent: { value: "the <announcement> &amp;" },
  });
  const thread = { file_id, comment_id: comment.id };
  await ok("reply_to_comment", { ...thread, content: "Marketing.", resolution: "resolve" }, "editor");
  expect(drive.file(file_id).comments[1].resolved).toBe(true);
  await ok("reply_to_comment", { ...thread, resolution: "reopen" });
  drive.file(file_id).comments[0].quotedFileContent = { mimeType: "text/html", value: "it&#39;s &lt;b&gt; &amp;lt;" };
  expect((await ok("list_comments", { file_id })).comments).toMatchObject([
    {
      content: "Can we move this to April?",
      quote: "it's <b> &lt;",
      replies: [{ content: "Never mind, March works." }],
    },
    {
      quote: "the <announcement> &amp;",
      resolved: false,
      replies: [
        { author: { display_name: "Editor", me: false }, resolution: "resolve" },
        { author: { me: true }, resolution: "reopen" },
      ],
    },
  ]);
  expect((await fails("reply_to_comment", { ...thread, content: "" })).code).toBe("invalid_parameters");
});

test("a quoted passage reads as it does in the document", async () => {
  const value = "Caf&#233; &#8220;&#128512;&#8221; &quot;R&D&quot; &#9999999; &#; &";
  drive.file("launch-plan").comments[0].quotedFileContent = { mimeType: "text/html", value };
  const { comments } = await ok("list_comments", { file_id: "launch-plan" });
  expect(comments[0].quote).toBe('Café “😀” "R&D" &#9999999; &#; &');
});

test("every action on a file works in a shared drive", async () => {
  const parent_id = (await ok("create_folder", { name: "Team folder", parent_id: "team-drive" })).file.id;
  const file_id = (await ok("upload_file", { name: "a.txt", content: "A", parent_id })).file.id;
  const { permission_id } = await ok("share_file", { file_id, email: "editor@example.com" });
  const comment_id = (await ok("add_comment", { file_id, content: "Hm" })).comment.id;
  for (const [action, params] of [
    ["get_file"],
    ["download_file"],
    ["replace_content", { content: "B" }],
    ["list_revisions"],
    ["reply_to_comment", { comment_id, content: "Yes" }],
    ["list_comments"],
    ["copy_file"],
    ["create_shortcut", { parent_id }],
    ["update_file", { move_to_parent: "team-drive" }],
    ["share_publicly"],
    ["update_permission", { permission_id, role: "writer" }],
    ["list_permissions"],
    ["remove_permission", { permission_id }],
    ["trash_file"],
    ["restore_file"],
    ["delete_file"],
  ]) {
    await ok(action, { file_id, ...params });
  }
  expect((await ok("list_files", { folder_id: parent_id })).files).toMatchObject([
    { drive_id: "team-drive" },
    { drive_id: "team-drive" },
  ]);
  expect(drive.file(file_id)).toBeUndefined();
});
