import { describe, expect, onTestFinished, test } from "vitest";
import { createHarness } from "../../host/authoring/harness.ts";
import { loadPackages } from "../../host/node/packages/load.ts";
import { DOCX, PPTX, renderDocx, renderPdf, renderPptx, renderXlsx, XLSX } from "../../host/simulator/render.ts";
import { useDriveAndFolder } from "./drive.ts";
import { noise } from "./harness.ts";
import { zip } from "./office.ts";
import { withoutServices } from "./serviceless.ts";

const { drive, call, add, count } = await useDriveAndFolder();
const read = (file_id: string, more = {}) => call("download_file", { file_id, ...more });

const TABS = { Summary: [["see next"]], Figures: [["answer", 42]] };
const ILLUSTRATED = `# Title\n\n![][image1]\n\n[image1]: <data:image/png;base64,${noise(300_000).toString("base64")}>\n`;

test("a long Doc comes in slices from one export, until it changes", async () => {
  const markdown = Array.from({ length: 30_000 }, (_, line) => `${String(line).padStart(9)}\n`).join("");
  const id = add({ markdown });
  const slices = [await read(id)];
  while (slices.at(-1).next_offset) slices.push(await read(id, { offset: slices.at(-1).next_offset }));
  expect(slices[0]).toMatchObject({ next_offset: 40_000, total_chars: 300_000, exported_as: "text/markdown" });
  expect(slices.map(({ content }) => content).join("")).toBe(markdown);
  expect(count("files.export")).toBe(1);
  drive.revise(id, "Shorter");
  const revised = await read(id);
  expect(revised.content).toBe("Shorter");
  expect(revised.version).not.toBe(slices[0].version);
});

test("a cached file is not given out once access to it is gone", async () => {
  const id = add({ content: "private" });
  await read(id);
  drive.inject({ on: "files.get", status: 404 });
  expect((await read(id)).code).toBe("api_status_404");
});

test("a Doc's images become markers, and a stored file keeps its own", async () => {
  expect((await read(add({ markdown: ILLUSTRATED }))).content).toBe(
    "# Title\n\n![][image1]\n\n[image1]: <image omitted>\n",
  );
  expect((await read(add({ content: ILLUSTRATED }))).total_chars).toBe(ILLUSTRATED.length);
});

test("a Sheet gives every tab or the one named, and owns up to a format that holds one", async () => {
  const id = add({ tabs: TABS });
  expect(await read(id, { sheet: "" })).toMatchObject({
    content: "## Summary\nsee next\n\n## Figures\nanswer,42\n",
    sheets: ["Summary", "Figures"],
  });
  expect((await read(id, { sheet: "Figures", export_mime_type: "text/csv" })).content).toBe("answer,42\n");
  expect(await read(id, { export_mime_type: "text/csv" })).toMatchObject({
    content: "see next",
    note: expect.stringContaining("first tab"),
  });
});

test.each([
  ["Slides", { slides: ["Hello"] }, {}, "Hello"],
  ["a Doc as plain text", { markdown: "Hello" }, { export_mime_type: "text/plain" }, "Hello"],
  ["a Doc as PDF", { markdown: "Hello" }, { export_mime_type: "application/pdf" }, "## Page 1\nHello\n"],
  ["a Doc outside Latin-1 as PDF", { markdown: "ĩé" }, { export_mime_type: "application/pdf" }, "## Page 1\n?é\n"],
  ["DOCX", { content: renderDocx("Hello"), mimeType: DOCX }, {}, "Hello\n"],
  ["XLSX", { content: renderXlsx(TABS), mimeType: XLSX }, { sheet: "Figures" }, "answer,42\n"],
  ["PPTX", { content: renderPptx(["Hello"]), mimeType: PPTX }, {}, "## Slide 1\nHello\n"],
  ["HTML as it is", { content: "<b>a</b>", mimeType: "text/html" }, {}, "<b>a</b>"],
  [
    "HTML as Markdown",
    { content: "<h1>a</h1>", mimeType: "text/html" },
    { export_mime_type: "text/markdown" },
    "# a\n",
  ],
  ["RTF", { content: "{\\rtf1 a}", mimeType: "application/rtf" }, {}, "a\n"],
  [
    "the source of RTF",
    { content: "{\\rtf1 a}", mimeType: "application/rtf" },
    { export_mime_type: "application/rtf" },
    "{\\rtf1 a}",
  ],
  [
    "mail by its name",
    { name: "A.EML", content: "Subject: a\r\n\r\nb", mimeType: "application/octet-stream" },
    {},
    "Subject: a\n\nb\n",
  ],
  ["a CSV that Windows took for XLS", { content: "a,b", mimeType: "application/vnd.ms-excel" }, {}, "a,b"],
  ["an empty file", { content: "" }, {}, ""],
  ["code that Drive takes for video", { content: "let a;", mimeType: "video/mp2t" }, {}, "let a;"],
  ["a CSV from Excel", { content: Buffer.from("é", "latin1") }, { encoding: "windows-1252" }, "é"],
])("reads %s", async (_, seed, more, content) => {
  expect(await read(add(seed), more)).toMatchObject({ content });
});

test("a 7 MB PDF is read, though its download is cut", async () => {
  const pdf = Buffer.from(renderPdf(["First", "Second"]));
  const padded = Buffer.concat([pdf, Buffer.from(`%${"x".repeat(7e6)}\n`), pdf.subarray(pdf.lastIndexOf("startxref"))]);
  drive.inject({ on: "files.media", cut: "reply-body" });
  const { content } = await read(add({ content: padded, mimeType: "application/pdf" }));
  expect(content).toBe("## Page 1\nFirst\n\n## Page 2\nSecond\n");
  expect(count("files.media")).toBe(2);
});

test.each([{ markdown: "Hello" }, { content: "Hello" }])("a shortcut to %j is followed, and reported", async (seed) => {
  const target = add({ ...seed, name: "target", resourceKey: "key" });
  const id = add({ target, name: "link" });
  expect(await read(id)).toMatchObject({
    file_id: target,
    name: "target",
    content: "Hello",
    shortcut: { id, name: "link" },
  });
});

test("a file in a shared drive is read", async () => {
  const parent = drive.addSharedDrive({ name: "Team" }).id;
  expect((await read(add({ parent, content: "Hello" }))).content).toBe("Hello");
});

test.each([
  [{ folder: true }, "not_exportable", "list_files"],
  [{ mimeType: "application/vnd.google-apps.form" }, "not_exportable", "link"],
  [{ content: noise(100), mimeType: "video/mp4" }, "not_text", "save it to disk"],
  [{ content: zip({ "a.txt": "a" }), mimeType: "application/zip" }, "not_text", "archive"],
])("what has no text to give is a failure, tried once: %#", async (seed, code, words) => {
  expect(await read(add(seed))).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(count("files.export") + count("files.media")).toBeLessThan(2);
});

test("a Doc that is too large for files.export is read through its export link", async () => {
  expect((await read(add({ markdown: "Big", exportTooLarge: true }))).content).toBe("Big");
});

test("a 401 on the content has the contract's code", async () => {
  drive.inject({ on: "files.media", status: 401, times: Infinity });
  expect(await read("notes")).toMatchObject({ kind: "auth_required", code: "google_api_error_status_401" });
});

test.each([
  ["text/plain", "a?alt=media&supportsAllDrives=true"],
  ["application/vnd.google-apps.document", "a/export?mimeType=text%2Fmarkdown"],
])("%s takes two plain replies", async (mimeType, request) => {
  const harness = await createHarness({ package: "google-drive" });
  onTestFinished(harness.close);
  const replies = [{ json: { id: "a", name: "A", mimeType } }, { body: "Hello" }];
  const { result, requests } = await harness.call("google-drive.download_file", { file_id: "a" }, replies);
  expect(result.output).toMatchObject({ file_id: "a", name: "A", mime_type: mimeType, content: "Hello" });
  expect(requests[1].url).toBe(`https://www.googleapis.com/drive/v3/files/${request}`);
});

describe("in a host that refuses services", () => {
  const elsewhere = (action: string, params: object) => withoutServices(drive, action, params);

  test.each([
    [{ content: "\ufeffa😀b\ufffd" }, { offset: 2, limit: 3 }],
    [{ content: "a😀b" }, { limit: 2 }],
    [{ content: "" }, {}],
    [{ markdown: ILLUSTRATED }, {}],
    [{ slides: ["Hello"] }, {}],
  ])("text and Docs read the same: %#", async (seed, more) => {
    const params = { file_id: add(seed), ...more };
    const output = await elsewhere("download_file", params);
    expect(output).toHaveProperty("content");
    expect(output).toEqual(await call("download_file", params));
  });

  test("a Sheet gives its first tab, and says so", async () => {
    const output = await elsewhere("download_file", { file_id: add({ tabs: TABS }) });
    expect(output).toMatchObject({ content: "see next", note: expect.stringContaining("first tab") });
  });

  test.each([
    ["download_file", { content: renderPdf(["a"]), mimeType: "application/pdf" }, {}, "service_unavailable"],
    ["download_file", { tabs: TABS }, { sheet: "Figures" }, "service_unavailable"],
    ["download_file", { content: "a".repeat(2e6) }, {}, "service_unavailable"],
    ["download_file", { content: Buffer.from("é", "latin1") }, {}, "not_text"],
    ["download_file", { content: "a" }, { offset: 2 }, "offset_out_of_range"],
    ["save_file", { content: "a" }, { path: "a" }, "service_unavailable"],
  ])("%s says what it cannot do: %#", async (action, seed, more, code) => {
    expect((await elsewhere(action, { file_id: add(seed), ...more })).code).toBe(code);
  });
});

test("the four actions that use services take little of a model's context", async () => {
  const [{ definition }] = await loadPackages(["google-drive"], undefined);
  const tools = definition.tools.filter((tool) => Object.keys(tool.services).length > 0);
  expect(tools).toHaveLength(4);
  const listed = tools.map(({ id, description, inputSchema }) => ({ id, description, inputSchema }));
  expect(JSON.stringify(listed).length).toBeLessThanOrEqual(3500);
});

test.each([
  ["Report.PDF", "application/octet-stream", renderPdf(["Hello"])],
  ["Report.docx", "application/zip", renderDocx("Hello")],
  ["notes", "application/octet-stream", "Hello"],
])("reads %s, which was uploaded as %s", async (name, mimeType, content) => {
  expect((await call("download_file", { file_id: add({ name, mimeType, content }) })).content).toMatch(
    /^(## Page 1\n)?Hello\n?$/,
  );
});
