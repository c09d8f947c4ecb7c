// The simulator's Docs, Sheets and Slides APIs, through Google's own clients.
import { docs } from "@googleapis/docs";
import { sheets } from "@googleapis/sheets";
import { slides } from "@googleapis/slides";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startDriveSimulator } from "../../host/simulator/index.ts";

const drive = await startDriveSimulator();
afterAll(() => drive.close());
beforeEach(() => {
  drive.reset();
  // The text runs from 1 to 5, and the table from 5 to 11.
  drive.addFile({ id: "doc", name: "doc", markdown: "a😀\n\n| b |\n| --- |\n\nc" });
});

const options = { rootUrl: drive.url, retry: false, headers: { authorization: `Bearer ${drive.token}` } };
const { documents } = docs({ version: "v1", ...options });
const { spreadsheets } = sheets({ version: "v4", ...options });
const { presentations } = slides({ version: "v1", ...options });
const changeDoc = (requests, writeControl) =>
  documents.batchUpdate({ documentId: "doc", requestBody: { requests, writeControl } });
const insert = (index) => ({ insertText: { location: { index }, text: "x" } });
const remove = (startIndex, endIndex) => ({ deleteContentRange: { range: { startIndex, endIndex } } });

test.each([
  insert(0),
  insert(3),
  insert(5),
  insert(13),
  remove(2, 3),
  remove(4, 5),
  remove(5, 9),
  remove(9, 10),
  remove(11, 13),
  remove(1, 1),
  { insertTxt: {} },
])("a Doc refuses %j, and with it the whole batch", async (request) => {
  const bold = {
    updateTextStyle: { range: { startIndex: 1, endIndex: 2 }, textStyle: { bold: true }, fields: "bold" },
  };
  await expect(changeDoc([bold, request])).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining("requests[1]"),
  });
  expect(drive.file("doc").revisions).toHaveLength(1);
});

test("a Doc takes a write at its latest revision only, and Drive exports the result", async () => {
  const { revisionId } = (await documents.get({ documentId: "doc" })).data;
  await changeDoc([remove(5, 11), insert(4)], { requiredRevisionId: revisionId });
  expect(String(drive.content("doc"))).toBe("a😀x\n\nc");
  await expect(changeDoc([insert(1)], { requiredRevisionId: revisionId })).rejects.toMatchObject({ status: 400 });
});

test("a Sheet guesses where to append as Google does, and holds a write to its range", async () => {
  const write = { spreadsheetId: "budget", valueInputOption: "RAW", requestBody: { values: [["a", "", "c"]] } };
  await spreadsheets.values.clear({ spreadsheetId: "budget", range: "Costs" });
  await spreadsheets.values.append({ ...write, range: "Costs" });
  expect((await spreadsheets.values.append({ ...write, range: "Costs" })).data.updates.updatedRange).toBe(
    "Costs!C2:E2",
  );
  for (const range of ["A1:B1", "A1001", "Nope!A1"]) {
    await expect(spreadsheets.values.update({ ...write, range })).rejects.toMatchObject({ status: 400 });
  }
});

test("Slides refuse a short id and a deletion from no text, and each API knows only its own files", async () => {
  for (const request of [{ createSlide: { objectId: "a" } }, { deleteText: { objectId: "slide1_notes" } }]) {
    await expect(
      presentations.batchUpdate({ presentationId: "kickoff", requestBody: { requests: [request] } }),
    ).rejects.toMatchObject({ status: 400 });
  }
  await expect(presentations.get({ presentationId: "budget" })).rejects.toMatchObject({ status: 404 });
  await expect(documents.get({ documentId: "notes" })).rejects.toMatchObject({ status: 400 });
});
