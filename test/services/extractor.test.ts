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

describe("a process that has read a document", () => {
  const started = () => vi.mocked(spawn).mock.results.map(({ value }) => value);

  async function afterOneRead() {
    const { call, close } = withServices(({ url }, count) =>
      reply(200, url.endsWith("bad") ? "bad" : word(paragraph(`Number ${count}`))),
    );
    const next = async (who?, id = "a") =>
      (await call("documents", { source: source({}, id), mime_type: DOCX }, { id }, who)).content;
    expect(await next()).toBe("Number 1\n");
    return { next, close, kept: started()[0] };
  }

  test("reads its owner's next, and never another user's or account's", async () => {
    const { next } = await afterOneRead();
    expect(await next()).toBe("Number 2\n");
    expect(started()).toHaveLength(1);
    await next({ user: "other" });
    await next({ account: "work" });
    expect(started()).toHaveLength(3);
  });

  test("is ended after a file that it could not read", async () => {
    const { next, kept } = await afterOneRead();
    await next({}, "bad");
    expect(kept.killed).toBe(true);
    expect(await next()).toBe("Number 3\n");
  });

  test("is replaced if it has died", async () => {
    const { next, kept } = await afterOneRead();
    kept.kill("SIGKILL");
    await once(kept, "exit");
    expect(await next()).toBe("Number 2\n");
  });

  test("ends when the host is closed", async () => {
    const { close, kept } = await afterOneRead();
    await close();
    expect(kept.killed).toBe(true);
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
    const { kept } = await afterOneRead();
    kept.disconnect();
    await once(kept, "exit");
    expect(kept.killed).toBe(false);
  });
});

test("a process that could not be started is sent no signal", async () => {
  // As Node leaves it when no file can be opened.
  const unstarted = Object.assign(new EventEmitter(), { unref: () => {}, kill: vi.fn() });
  vi.mocked(spawn).mockImplementationOnce(() => {
    process.nextTick(() => unstarted.emit("error", new Error("EMFILE")));
    return unstarted;
  });
  expect(await read(word(""), DOCX)).toMatchObject({ code: "extraction_failed" });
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

const zeros = `<${"00".repeat(32)}>`;
const ENCRYPTED = `/Root 1 0 R /ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${zeros} /U ${zeros} >>`;

test.each([
  ["text under a PDF's type", Buffer.from("hello"), PDF, "document_unreadable", "not of the type"],
  ["an empty file", Buffer.alloc(0), DOCX, "document_unreadable", "not of the type"],
  ["a locked PDF", editedPdf("/Root 1 0 R", ENCRYPTED), PDF, "document_unreadable", "password"],

  ["a zip bomb", declaringSize(word(""), "doc/main.xml", 2 ** 31), DOCX, "document_too_large", "unzips"],
  [
    "a zip bomb that lies",
    declaringSize(word(" ".repeat(1e6)), "doc/main.xml", 100),
    DOCX,
    "document_unreadable",
    "larger than",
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
  await vi.waitFor(() => expect(spawn).toHaveBeenCalled(), 60_000);
  const child = vi.mocked(spawn).mock.results[0].value;
  await once(child, "message");
  controller.abort();
  expect((await result).code).toBe("cancelled");
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  expect(child.killed).toBe(true);
});

test("a parser that crashes is a failure", async () => {
  const result = read(pdfBomb(), PDF);
  await vi.waitFor(() => expect(spawn).toHaveBeenCalled(), 60_000);
  vi.mocked(spawn).mock.results[0].value.kill("SIGKILL");
  expect((await result).code).toBe("extraction_failed");
});
