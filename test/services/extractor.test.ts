import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { constants, deflateRawSync } from "node:zlib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { DOCX, PPTX, renderPdf, renderPptx } from "../../host/simulator/render.ts";
import { cleanEnvironment } from "../support/cli.ts";
import { reply } from "../support/puppet.ts";
import { cutAfter, noise, source, withServices } from "./harness.ts";
import { paragraph, word } from "./office.ts";

vi.mock("node:child_process", { spy: true });
afterEach(() => vi.mocked(spawn).mockClear());

const PDF = "application/pdf";

function read(bytes: Uint8Array, mime_type: string, options?) {
  return withServices(() => reply(200, bytes), options).call("documents", { source: source(), mime_type });
}

/** PDF.js finds objects by itself when their offsets are wrong. */
function editedPdf(from: string | RegExp, to: string) {
  return Buffer.from(
    Buffer.from(renderPdf(["Text"]))
      .toString("latin1")
      .replace(from, () => to),
    "latin1",
  );
}

function declaringSize(zip: Buffer, part: string, size: number) {
  zip.writeUInt32LE(size, zip.lastIndexOf(part) - 46 + 24);
  return zip;
}

test("a PDF comes page by page, from a process with no environment", async () => {
  expect((await read(renderPdf(["One\nTwo", "", "Café"]), "Application/PDF; x=1")).content).toBe(
    "## Page 1\nOne\nTwo\n\n## Page 2\n[no text]\n\n## Page 3\nCafé\n",
  );
  const [[, args, options]] = vi.mocked(spawn).mock.calls;
  expect(options.env).toEqual({});
  expect(args).toContain("--disallow-code-generation-from-strings");
});

describe("the process that is started ahead", () => {
  const started = () => vi.mocked(spawn).mock.results.map(({ value }) => value);

  async function afterOneRead() {
    const { call, close } = withServices((_, count) => reply(200, word(paragraph(`Number ${count}`))));
    const next = async () => (await call("documents", { source: source(), mime_type: DOCX })).content;
    expect(await next()).toBe("Number 1\n");
    await vi.waitFor(() => expect(started()).toHaveLength(2), 30_000);
    return { next, close, spare: started()[1] };
  }

  test("reads the next document, and no other", async () => {
    const { next, spare } = await afterOneRead();
    expect([started()[0].killed, spare.killed]).toEqual([true, false]);
    expect(await next()).toBe("Number 2\n");
    expect([spare.stdin.writableFinished, spare.killed]).toEqual([true, true]);
  });

  test("is replaced if it has died", async () => {
    const { next, spare } = await afterOneRead();
    spare.kill("SIGKILL");
    await once(spare, "exit");
    expect(await next()).toBe("Number 2\n");
  });

  test("ends when the host is closed", async () => {
    const { close, spare } = await afterOneRead();
    await close();
    expect(spare.killed).toBe(true);
  });

  test("does not keep alive a program that never closes its host", async () => {
    const program = `import { createHost } from "toolcell";
      import { startDriveSimulator } from "toolcell/testing";
      const drive = await startDriveSimulator();
      const host = await createHost({ credentials: { google: drive.token }, endpoints: drive.endpoints });
      console.log((await host.invoke("google-drive.download_file", { file_id: "contract" })).output.content);
      await new Promise((resolve) => setTimeout(resolve, 50));
      await drive.close();`;
    const options = { env: cleanEnvironment(), encoding: "utf8", timeout: 60_000 };
    expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], options)).toContain("30 days");
  });

  test("ends when the host is gone", async () => {
    const { spare } = await afterOneRead();
    for (const pipe of [spare.stdout, spare.stdin]) pipe.destroy();
    await once(spare, "exit");
    expect(spare.killed).toBe(false);
  });
});

test("a process that could not be started is sent no signal", async () => {
  // As Node leaves it when no file can be opened.
  const unstarted = Object.assign(new EventEmitter(), { ref: () => {}, kill: vi.fn() });
  vi.mocked(spawn).mockReturnValueOnce(unstarted);
  expect(await read(word(""), DOCX)).toMatchObject({ kind: "operation_failed" });
  expect(unstarted.kill).not.toHaveBeenCalled();
});

test("plain text starts no process", async () => {
  expect((await read(Buffer.from("Hello"), "text/plain")).content).toBe("Hello");
  expect(spawn).not.toHaveBeenCalled();
});

test("a document of over 50 MB is read", async () => {
  const bytes = word(paragraph("Caption"), {}, { "doc/photo.jpg": noise(55_000_000) });
  expect((await read(bytes, DOCX)).content).toBe("Caption\n");
});

test("a cut download of a document starts again", async () => {
  const bytes = renderPptx(["Hello"]);
  const { call } = withServices((_, count) =>
    count === 1 ? { status: 200, headers: {}, body: cutAfter(bytes.subarray(0, 99)) } : reply(200, bytes),
  );
  expect((await call("documents", { source: source(), mime_type: PPTX })).content).toBe("## Slide 1\nHello\n");
});

const CJK_FONT = `/Subtype /Type0 /BaseFont /Mincho /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font
  /Subtype /CIDFontType0 /BaseFont /Mincho /FontDescriptor << /FontName /Mincho /Flags 4 >> >>]`;
const zeros = `<${"00".repeat(32)}>`;
const ENCRYPTED = `/Root 1 0 R /ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${zeros} /U ${zeros} >>`;

test.each([
  ["a scan", renderPdf(["", " "]), PDF, "no_text_layer", "OCR"],
  ["text under a PDF's type", Buffer.from("hello"), PDF, "document_unreadable", "not really PDF"],
  ["an empty file", Buffer.alloc(0), DOCX, "document_unreadable", "not really DOCX"],
  ["a locked PDF", editedPdf("/Root 1 0 R", ENCRYPTED), PDF, "document_unreadable", "PDF is protected"],
  [
    "a font without a map",
    editedPdf(/\/Subtype \/Type1.*Encoding/, CJK_FONT),
    PDF,
    "document_unreadable",
    "Unicode map",
  ],
  ["a zip bomb", declaringSize(word(""), "doc/main.xml", 2 ** 31), DOCX, "document_too_large", "unzips"],
  [
    "a zip bomb that lies",
    declaringSize(word(" ".repeat(1e6)), "doc/main.xml", 100),
    DOCX,
    "document_unreadable",
    "too many bytes",
  ],
])("%s is a failure that says so", async (_, bytes, type, code, words) => {
  expect(await read(bytes, type)).toMatchObject({ code, message: expect.stringContaining(words) });
});

/** A PDF of 3 MB whose page inflates to 3 GiB. */
function pdfBomb() {
  const block = deflateRawSync(Buffer.alloc(2 ** 24, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const stream = `\x78\x9c${block.toString("latin1").repeat(192)}`;
  const object = `<< /Filter /FlateDecode /Length ${stream.length} >>\nstream\n${stream}\nendstream`;
  return editedPdf(/<< \/Length.*endstream/s, object);
}

test("a parser that fills its memory is stopped", async () => {
  const failure = await read(pdfBomb(), PDF, { limits: { timeoutMs: 110_000 } });
  expect(failure).toMatchObject({ code: "document_too_large", message: expect.stringContaining("memory") });
});

test("a parser dies with its call", async () => {
  const { call } = withServices(() => reply(200, pdfBomb()));
  const controller = new AbortController();
  const result = call("documents", { source: source(), mime_type: PDF }, {}, { signal: controller.signal });
  await vi.waitFor(() => expect(vi.mocked(spawn).mock.results[0].value.stdin.writableFinished).toBe(true), 60_000);
  const child = vi.mocked(spawn).mock.results[0].value;
  controller.abort();
  expect((await result).code).toBe("cancelled");
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  expect(child.killed).toBe(true);
});

test("a parser that crashes is a failure", async () => {
  const { call } = withServices(() => {
    vi.mocked(spawn).mock.results[0].value.kill("SIGKILL");
    return reply(200, noise(2 ** 22));
  });
  expect((await call("documents", { source: source(), mime_type: PDF })).code).toBe("extraction_failed");
});
