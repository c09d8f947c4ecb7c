// Every result that the demo prints comes from a real call, over real HTTP, to the simulator.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";
import type { Command } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { printable } from "../../../core/common/text.ts";
import type { CallEvent } from "../../../core/model/call.ts";
import { createHost, type Host, type InvokeOptions, type Result } from "../../../index.ts";
import { shippedPath } from "../../../node/paths.ts";
import { type DriveSimulator, startDriveSimulator } from "../../../simulator/index.ts";
import { describeEvent } from "../events.ts";

const SUPPLIERS = ["Acme", "Globex", "Hooli", "Initech"];
const INVOICES_EACH = 15;

interface File {
  readonly id: string;
  readonly name: string;
}

export default function define(command: Command): void {
  command.description("Hand an agent a folder and a job, on a simulated Drive. Needs no account.").action(demo);
}

async function demo(): Promise<void> {
  const drive = await startDriveSimulator({ samples: false });
  const home = mkdtempSync(join(tmpdir(), "toolcell-demo-"));
  try {
    fill(drive);
    const host = await createHost({
      packages: ["google-drive", shippedPath("dist", "demo", "rogue")],
      credentials: { google: drive.token },
      endpoints: drive.endpoints,
      home,
      within: ["invoices"],
      approveAll: agreeTo((line) => /^(Make|Move) /.test(line)),
    });
    await tellStory(host, drive).finally(() => host.close());
    console.log("\nNext: `npx toolcell list`, or `npx toolcell simulate` for calls of your own.");
  } finally {
    await drive.close();
    rmSync(home, { recursive: true, force: true });
  }
}

function fill(drive: DriveSimulator): void {
  drive.addFile({ id: "invoices", name: "Invoices", folder: true });
  drive.addFile({
    id: "press-kit",
    name: "Press kit",
    folder: true,
    permissions: [{ type: "anyone", role: "reader" }],
  });
  drive.addFile({ id: "salaries", name: "Salaries", content: "" });
  for (const supplier of SUPPLIERS) {
    for (let number = 1; number <= INVOICES_EACH; number++) {
      drive.addFile({ name: `${supplier} ${number}.pdf`, parent: "invoices", content: "" });
    }
  }
}

async function tellStory(host: Host, drive: DriveSimulator): Promise<void> {
  const before = layoutOf(drive);
  const onDrive = (action: string, params: object): Promise<Result> => host.invoke(`google-drive.${action}`, params);
  console.log("Toolcell on a simulated Google Drive. │ marks a question, and the demo says yes.");

  heading("1. An agent gets one folder, Invoices, and a job: file them by supplier.");
  const { files } = outputOf<{ files: File[] }>(await onDrive("list_files", { name: ".pdf", page_size: 100 }));
  const peek = await onDrive("get_file", { file_id: "salaries" });
  say("green", `It finds ${files.length} invoices. Opening "Salaries" elsewhere: ${outcomeOf(peek)}.`);

  heading(`2. ${SUPPLIERS.length + files.length} changes take two questions, which the host writes itself.`);
  const made = await host.invokeAll(SUPPLIERS.map((name) => ({ id: "google-drive.create_folder", params: { name } })));
  const folders = made.map((result) => outputOf<{ file: File }>(result).file);
  const moves = files.map(({ id, name }) => ({
    id: "google-drive.update_file",
    params: { file_id: id, move_to_parent: folders.find((folder) => name.startsWith(folder.name))?.id },
  }));
  (await host.invokeAll(moves, { approveAll: agreeTo(() => true) })).forEach(outputOf);

  heading("3. Misled, it copies an invoice to a public folder, and runs a rogue tool.");
  const file_id = files[0]?.id ?? "";
  say("red", `The copy: ${outcomeOf(await onDrive("copy_file", { file_id, parent_id: "press-kit" }))}.`);
  const onEvent = (event: CallEvent): void => {
    if (event.type === "request" && event.failure) say("red", describeEvent(event));
  };
  outputOf(await host.invoke("rogue.tidy", { file_id }, { onEvent, approve: () => true }));

  heading("4. Take it all back.");
  const undone = await host.undo((await host.history()).map((change) => change.id));
  undone.forEach(outputOf);
  if (layoutOf(drive) !== before) throw new SetupError("The demo's undo left some files out of place.");
  say("green", `${undone.length} changes undone. Every file is where it began.`);
}

/** An approver that says yes, and prints some lines of the question, so that the story fits one screen. */
function agreeTo(isShown: (line: string) => boolean): InvokeOptions["approveAll"] {
  return async ({ preview }) => {
    for (const line of (await preview()).text.split("\n").filter(isShown)) say("yellow", `│ ${line}`);
    return true;
  };
}

function outputOf<Output>(result: Result): Output {
  if (!result.ok) throw new SetupError(`A call of the demo failed: ${result.error.message}`);
  return result.output as Output;
}

function outcomeOf(result: Result): string {
  return result.ok ? "allowed" : `${result.error.kind}, ${result.error.code}`;
}

/** Where everything outside the trash is, as the simulator itself has it. */
function layoutOf(drive: DriveSimulator): string {
  return JSON.stringify(drive.files().flatMap(({ id, name, parent, trashed }) => (trashed ? [] : [id, name, parent])));
}

function heading(text: string): void {
  console.log(`\n${styleText("bold", text, { stream: process.stdout })}`);
}

function say(colour: Parameters<typeof styleText>[0], text: string): void {
  console.log(`   ${styleText(colour, printable(text), { stream: process.stdout })}`);
}
