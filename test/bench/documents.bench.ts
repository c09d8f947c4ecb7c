// `download_file` on files that are not cached, against markitdown and PDF.js. Toolcell's time includes the simulator's
// two replies, and the peers get the bytes for nothing. DOCUMENTS names a folder of Office files to use in place of ours.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { createHost } from "toolcell";
import { startDriveSimulator } from "toolcell/testing";
import { renderPdf } from "../../host/simulator/render.ts";
import { temporaryFolder } from "../support/cli.ts";
import { installPeer } from "../support/peers.ts";
import { lines, times } from "./features-drive.ts";
import { callsPerSecond, type Row, takeTurns } from "./row.ts";

const MARKITDOWN = "0.1.10";
const ROUND_MS = 2000;

/** As Word, Excel and PowerPoint save them, with the styles, themes and layouts that a bare file lacks. */
const WRITE_SAMPLES = `
import sys, docx, openpyxl, pptx
folder, lines = sys.argv[1], sys.stdin.read().split("\\n")
document, book, deck = docx.Document(), openpyxl.Workbook(), pptx.Presentation()
for index, line in enumerate(lines):
    document.add_paragraph(line, style=["Heading 1", "Normal", "Normal", "List Bullet"][index % 4])
    book.active.append([index, index * 1.37, *line.split()[:4]])
    if index % 8 == 0:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = line[:20], line
document.save(folder + "/a.docx"), book.save(folder + "/a.xlsx"), deck.save(folder + "/a.pptx")`;

const CONVERT_EACH_LINE = `
import sys, markitdown
converter = markitdown.MarkItDown()
for path in sys.stdin: print(len(converter.convert_local(path.strip()).text_content), flush=True)`;

function installMarkitdown(): string {
  const folder = resolve(".cache", `markitdown-${MARKITDOWN}`);
  if (!existsSync(join(folder, "bin", "markitdown"))) {
    execFileSync("python3", ["-m", "venv", folder]);
    execFileSync(join(folder, "bin", "pip"), [
      "install",
      "-q",
      `markitdown[docx,xlsx,pptx]==${MARKITDOWN}`,
      "python-docx",
    ]);
  }
  return join(folder, "bin", "python");
}

/** Files a second with a process for each, as isolation needs of PDF.js. The time to start it and load PDF.js is left out. */
async function pdfJsInNewProcess(module: string, pdf: Uint8Array): Promise<number> {
  const program = `const unpdf = await import(${JSON.stringify(module)});
    await unpdf.getResolvedPDFJS();
    process.once("message", async (bytes) => process.send(await unpdf.extractText(new Uint8Array(bytes)), () => process.exit()));
    process.send("ready");`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    serialization: "advanced",
  });
  await once(child, "message");
  const start = performance.now();
  child.send(pdf);
  await once(child, "message");
  return 1000 / (performance.now() - start);
}

export default async function measure(): Promise<Row[]> {
  const python = installMarkitdown();
  const samples = temporaryFolder();
  execFileSync(python, ["-c", WRITE_SAMPLES, samples], { input: lines("sample", 40) });
  const folder = process.env.DOCUMENTS ?? samples;
  const peer = spawn(python, ["-c", CONVERT_EACH_LINE], { stdio: ["pipe", "pipe", "ignore"] });
  const answers = createInterface(peer.stdout)[Symbol.asyncIterator]();
  const drive = await startDriveSimulator();
  const host = await createHost({
    credentials: { google: drive.token },
    endpoints: drive.endpoints,
    limits: { requestsPerMinute: 1e9 },
  });

  async function ours(content: Uint8Array): Promise<void> {
    const { id } = drive.addFile({ name: "file", mimeType: "application/octet-stream", content });
    assert((await host.invoke("google-drive.download_file", { file_id: id })).output.total_chars > 0);
  }

  async function theirs(path: string): Promise<void> {
    peer.stdin.write(`${path}\n`);
    assert(!(await answers.next()).done);
  }

  /** Whole passes over `files`, so that each counts the same for both. */
  function rate<T>(files: readonly T[], read: (file: T) => Promise<void>): () => Promise<number> {
    const pass = async () => {
      for (const file of files) await read(file);
    };
    return async () => files.length * (await callsPerSecond(pass, 1, ROUND_MS));
  }

  try {
    const paths = readdirSync(folder).map((name) => join(folder, name));
    const office = await takeTurns(3, [
      rate(
        paths.map((path) => readFileSync(path)),
        ours,
      ),
      rate(paths, theirs),
    ]);
    const module = pathToFileURL(join(installPeer("unpdf", "1.7.0"), "dist", "index.mjs")).href;
    const unpdf = await import(module);
    const pdf = [renderPdf(times(100, (page) => lines(`page${page}`, 45)))];
    const pages = await takeTurns(5, [
      rate(pdf, ours),
      () => pdfJsInNewProcess(module, pdf[0]),
      rate(pdf, (bytes) => unpdf.extractText(new Uint8Array(bytes))),
    ]);
    return [
      {
        work: "Small DOCX, XLSX and PPTX, one after another",
        unit: "files/s",
        ours: office[0],
        against: `markitdown ${MARKITDOWN}`,
        theirs: office[1],
      },
      {
        work: "A PDF of 100 pages",
        unit: "ms",
        ours: 1000 / pages[0],
        against: "PDF.js, in a process started ahead",
        theirs: 1000 / pages[1],
      },
      {
        work: "The same",
        unit: "ms",
        ours: 1000 / pages[0],
        against: "PDF.js, warm and not isolated",
        theirs: 1000 / pages[2],
      },
    ];
  } finally {
    peer.stdin.end();
    rmSync(samples, { recursive: true });
    await Promise.all([host.close(), drive.close()]);
  }
}
