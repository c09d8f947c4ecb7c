import { expect, test } from "vitest";
import { replaceAll, useEditors } from "./support.ts";

const file_id = "deck";

test("slides are edited, added and annotated, and all is undone exactly", async () => {
  const { ok, changeDeck, snapshot, undo, preview } = await useEditors();
  const cell = { objectId: "table1", cellLocation: { rowIndex: 1 } };
  await changeDeck([
    { createTable: { objectId: "table1", elementProperties: { pageObjectId: "slide1" }, rows: 2, columns: 2 } },
    { insertText: { ...cell, text: "March" } },
    {
      updateTextStyle: {
        objectId: "slide2_body",
        textRange: { type: "FIXED_RANGE", startIndex: 10, endIndex: 15 },
        style: { bold: true },
        fields: "bold",
      },
    },
  ]);
  const before = await snapshot();
  await ok("set_speaker_notes", { file_id, slide_id: "slide2", notes: "Old" });
  const notes = { file_id, slide_id: "slide2", notes: "Stress March.\nPause 🎉" };
  expect((await preview("set_speaker_notes", notes)).text).toMatch(
    /^Set the notes of the slide "Timeline" .*- Old\n\+ Stress/s,
  );
  await ok("set_speaker_notes", notes);
  const edits = [
    { find: "Launch in March", replace: "Ship in March" },
    { find: "March", replace: "May", all: true },
  ];
  expect((await preview("edit_slides", { file_id, edits })).text).toMatch(/- Launch in March\n.*\+ Ship in May/s);
  expect(await ok("edit_slides", { file_id, edits })).toEqual({ replaced: 4 });
  expect(JSON.stringify(await snapshot())).toContain('{"content":"May","style":{"bold":true}}');
  const { slide_id } = await ok("add_slide", { file_id, title: "Risks", body: "One\nTwo", after: "slide1" });
  await ok("set_speaker_notes", { file_id, slide_id, notes: "New" });
  expect((await ok("read_slides", { file_id })).slides).toEqual([
    { slide_id: "slide1", text: "Kickoff\nWhy now\nMay" },
    { slide_id, text: "Risks\nOne\nTwo", notes: "New" },
    { slide_id: "slide2", text: "Timeline\nShip in May", notes: "Stress May.\nPause 🎉" },
  ]);
  expect((await ok("download_file", { file_id })).content).toContain("Ship in May");
  expect(await undo()).toEqual(["ok", "ok", "ok", "ok", "ok"]);
  expect(await snapshot()).toEqual(before);
});

test("an unclear edit or an unknown slide changes nothing", async () => {
  const { refused } = await useEditors();
  expect((await refused("edit_slides", { file_id, edits: [{ find: "in", replace: "x" }] })).message).toMatch(
    /2 times.*on slide 2/,
  );
  expect((await refused("delete_slide", { file_id, slide_id: "slide1_title" })).message).toMatch(/read_slides/);
  expect((await refused("set_speaker_notes", { file_id, slide_id: "nope", notes: "a" })).message).toMatch(
    /read_slides/,
  );
});

test("deleting a slide shows what goes, for good", async () => {
  const { ok, preview, undo } = await useEditors();
  const params = { file_id, slide_id: "slide1" };
  expect((await preview("delete_slide", params)).text).toMatch(/! This cannot be undone.*- Kickoff\n- Why now/s);
  await ok("delete_slide", params);
  expect((await ok("read_slides", { file_id })).slides).toHaveLength(1);
  expect(await undo()).toEqual(["not_undoable"]);
});

test("an undo leaves a slide or a shape that someone has changed since", async () => {
  const { ok, changeDeck, undo } = await useEditors();
  await ok("edit_slides", { file_id, edits: [{ find: "Why now", replace: "Why us" }] });
  await ok("add_slide", { file_id, title: "Why not" });
  await changeDeck([replaceAll("Why", "How")]);
  expect(await undo()).toEqual(["changed_since", "changed_since"]);
});
