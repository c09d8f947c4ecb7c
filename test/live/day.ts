// The steps. Each makes its own files, so one difference hides no other.
import { deepEqual, equal, match, ok } from "node:assert/strict";

const DOCS = "https://docs.googleapis.com/v1/documents";
const SHEETS = "https://sheets.googleapis.com/v4/spreadsheets";
const SLIDES = "https://slides.googleapis.com/v1/presentations";
const PLAN = `# Plan

We launch on **14 March**, once teh review is done 🎉 and signed.

| Team | Ready |
| --- | --- |
| Legal | Yes |

- Book the room
`;

const upload = async ({ call }, name, content, mime_type, convert = true) =>
  (await call("upload_file", { name, content, mime_type, convert })).file.id;
const textOf = async ({ call }, file_id, more = {}) => (await call("download_file", { file_id, ...more })).content;

async function create({ google, folder }, kind) {
  const file = { name: kind, mimeType: `application/vnd.google-apps.${kind}`, parents: [folder] };
  return (await google("https://www.googleapis.com/drive/v3/files", file)).id;
}

/** Runs `change`, which makes `count` changes, undoes them, and expects Google to show the file as it was. */
async function andBack(scratch, url, count, change) {
  const before = await scratch.google(url);
  await change();
  await scratch.undo(count);
  deepEqual(await scratch.google(url), before);
}

/** A step on a new Doc. */
const onDoc = (count, change) => async (scratch) => {
  const file_id = await upload(scratch, "Plan", PLAN, "text/markdown");
  await andBack(scratch, `${DOCS}/${file_id}?fields=body`, count, () =>
    change(scratch, file_id, () => textOf(scratch, file_id)),
  );
};

/** A step on a new Sheet, whose tab `Bob's` has a row with a gap. */
const onSheet = (count, change) => async (scratch) => {
  const file_id = await create(scratch, "spreadsheet");
  await scratch.call("add_sheet", { file_id, name: "Bob's" });
  await scratch.call("write_cells", {
    file_id,
    range: "'Bob''s'!A1",
    values: [
      ["Item", "", "Cost"],
      ["Taxi", "", 42],
    ],
  });
  const read = async (range, formulas = false) =>
    (await scratch.call("read_cells", { file_id, range, formulas })).values;
  const fields = "sheets(properties(title),data(rowData(values(userEnteredValue,userEnteredFormat))))";
  await andBack(scratch, `${SHEETS}/${file_id}?fields=${fields}`, count, () => change(scratch, file_id, read));
};

export const DAY = {
  async "a file is made, replaced, and put back"(scratch) {
    const file_id = await upload(scratch, "notes.txt", "first é😀", "text/plain", false);
    await scratch.call("replace_content", { file_id, content: "second" });
    equal(await textOf(scratch, file_id), "second");
    await scratch.undo(1);
    equal(await textOf(scratch, file_id), "first é😀");
  },

  async "a file is renamed, moved, copied, trashed, and put back"(scratch) {
    const file_id = await upload(scratch, "a.txt", "a", "text/plain", false);
    const inner = (await scratch.call("create_folder", { name: "Inner" })).file.id;
    const { file: moved } = await scratch.call("update_file", { file_id, name: "b.txt", move_to_parent: inner });
    deepEqual([moved.name, moved.parents], ["b.txt", [inner]]);
    deepEqual((await scratch.call("copy_file", { file_id })).file.parents, [inner]);
    await scratch.call("trash_file", { file_id });
    await scratch.undo(3);
    const { file } = await scratch.call("get_file", { file_id });
    deepEqual([file.name, file.parents, file.trashed], ["a.txt", [scratch.folder], false]);
  },

  async "a comment outlives an edit, and is answered"(scratch) {
    const file_id = await upload(scratch, "Plan", PLAN, "text/markdown");
    const { comment } = await scratch.call("add_comment", { file_id, content: "Firm?", quote: "14 March" });
    await scratch.call("edit_document", { file_id, edits: [{ find: "teh", replace: "the" }] });
    await scratch.call("reply_to_comment", { file_id, comment_id: comment.id, content: "Yes", resolution: "resolve" });
    const { comments } = await scratch.call("list_comments", { file_id });
    deepEqual(
      comments.map(({ content, resolved }) => [content, resolved]),
      [["Firm?", true]],
    );
  },

  async "the folder is private and listed, and nothing outside it is reached"({ call, failure, folder }) {
    const { file } = await call("create_folder", { name: "Listed" });
    equal((await call("list_permissions", { file_id: folder })).is_public, false);
    equal((await failure("get_file", { file_id: "root" })).code, "outside_folder");
    // A listing can trail a change by some seconds.
    const isListed = async () => (await call("list_tree", {})).files.some(({ id }) => id === file.id);
    for (let left = 10; !(await isListed()); left--) {
      ok(left > 0, "A new folder was not listed after 20 seconds.");
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  },

  "a typo is fixed, and nothing else changes": onDoc(1, async ({ call }, file_id, read) => {
    const before = await read();
    await call("edit_document", { file_id, edits: [{ find: "teh", replace: "the" }] });
    equal(await read(), before.replace("teh", "the"));
  }),

  "edits keep bold, and work past an emoji and in a table": onDoc(1, async ({ call }, file_id, read) => {
    const edits = [
      { find: "on 14 March,", replace: "by 21 March;" },
      { find: "🎉 and", replace: "🎊 or" },
      { find: "Yes", replace: "No" },
    ];
    await call("edit_document", { file_id, edits });
    match(await read(), /by \*\*21 March\*\*; .*🎊 or signed.*Legal \| No/s);
  }),

  "Markdown goes in after a heading, and after a list at the end": onDoc(2, async ({ call }, file_id, read) => {
    await call("insert_in_document", { file_id, after: "Plan", markdown: "A **bold** start" });
    await call("insert_in_document", { file_id, markdown: "## Risks\n1. One\n   - Two\n\nDone" });
    match(await read(), /^A \*\*bold\*\* start.*^## \**Risks.*^1\. One.*^ +\S+ Two.*^Done/ms);
  }),

  "text is formatted": onDoc(1, async ({ call }, file_id, read) => {
    await call("format_document", { file_id, find: "review", italic: true, color: "#ff0000", style: "HEADING_2" });
    match(await read(), /^## .*\*review\*/m);
  }),

  async "a Doc's tabs are named, and read and edited one by one"(scratch) {
    const file_id = await upload(scratch, "Plan", PLAN, "text/markdown");
    await scratch.google(`${DOCS}/${file_id}:batchUpdate`, {
      requests: [{ addDocumentTab: { tabProperties: { title: "Two" } } }],
    });
    await scratch.call("insert_in_document", { file_id, tab: "Two", markdown: "teh second" });
    await scratch.call("edit_document", { file_id, tab: "Two", edits: [{ find: "teh", replace: "the" }] });
    const { tabs, content } = await scratch.call("download_file", { file_id });
    equal(tabs?.[1], "Two");
    match(content, /teh review/);
    match(await textOf(scratch, file_id, { tab: "Two" }), /^(?!.*review).*the second/s);
  },

  "text stays text in cells": onSheet(1, async ({ call }, file_id, read) => {
    const values = [
      ["007", "=1+1", "1/2"],
      [true, 1.5, "'a"],
    ];
    await call("write_cells", { file_id, range: "'Bob''s'!B2", values });
    deepEqual(await read("'Bob''s'!B2:D3"), [values[0], ["TRUE", "1.5", "'a"]]);
  }),

  "a row is appended after a gap, and summed": onSheet(1, async ({ call }, file_id) => {
    equal((await call("append_rows", { file_id, sheet: "Bob's", values: [["Train", "", 8]] })).range, "'Bob''s'!A3:C3");
    equal((await call("summarize_cells", { file_id, sheet: "Bob's", columns: ["Cost"] })).summaries[0].sum, 50);
  }),

  "a formula is written, cells are formatted, and a tab is renamed": onSheet(
    3,
    async ({ call, failure }, file_id, read) => {
      await call("write_formulas", { file_id, range: "'Bob''s'!C3", values: [["=SUM(C2:C2)"]] });
      await call("format_cells", { file_id, range: "'Bob''s'!C2", bold: true, number_format: "0.00" });
      await call("rename_sheet", { file_id, sheet: "Bob's", name: "Q1" });
      deepEqual([await read("'Q1'!C3", true), await read("'Q1'!C2")], [[["=SUM(C2:C2)"]], [["42.00"]]]);
      match((await failure("read_cells", { file_id, range: "Gone!A1" })).message, /The tabs: .*'Q1'/);
    },
  ),

  async "a slide is added, edited, annotated, put back and deleted"(scratch) {
    const { call } = scratch;
    const file_id = await create(scratch, "presentation");
    const { slide_id } = await call("add_slide", { file_id, title: "🎉 Timeline", body: "Launch in March" });
    const last = async () => (await call("read_slides", { file_id })).slides.at(-1);
    await andBack(scratch, `${SLIDES}/${file_id}/pages/${slide_id}?fields=pageElements`, 2, async () => {
      await call("set_speaker_notes", { file_id, slide_id, notes: "Stress March" });
      await call("edit_slides", {
        file_id,
        edits: [
          { find: "March", replace: "May", all: true },
          { find: "Time", replace: "Dead" },
        ],
      });
      deepEqual(await last(), { slide_id, text: "🎉 Deadline\nLaunch in May", notes: "Stress May" });
    });
    equal((await last()).notes, undefined);
    await call("delete_slide", { file_id, slide_id });
    ok((await last())?.slide_id !== slide_id);
  },
};
