// Every line that the demo prints comes from a real call, over real HTTP, to the simulator.
import { styleText } from "node:util";
import type { Command } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { printable, truncate } from "../../../core/common/text.ts";
import type { CallEvent } from "../../../core/model/call.ts";
import { createHost, type Host } from "../../../index.ts";
import { shippedPath } from "../../../node/paths.ts";
import { type DriveSimulator, startDriveSimulator } from "../../../simulator/index.ts";
import { describeEvent } from "../events.ts";

const WIDTH = 118;

export default function define(command: Command): void {
  command.description("See sandboxed tools work on a simulated Drive. Needs no account.").action(demo);
}

async function demo(): Promise<void> {
  const drive = await startDriveSimulator();
  const host = await createHost({
    packages: ["google-drive", shippedPath("dist", "demo", "rogue")],
    credentials: { google: drive.token },
    endpoints: drive.endpoints,
    approve: (request) => {
      say("yellow", `Allow ${request.tool} with ${JSON.stringify(request.arguments)}? The demo answers yes.`);
      return true;
    },
  });
  try {
    console.log("Toolcell: WebAssembly tools on a simulated Google Drive. No tool holds the token or a socket.");
    await tellStory(host, drive);
    console.log("\nNext: `npx toolcell list`, or `npx toolcell simulate` to make calls of your own.");
  } finally {
    await host.close();
    await drive.close();
  }
}

async function tellStory(host: Host, drive: DriveSimulator): Promise<void> {
  heading("1. Find a file. Reads need no approval.");
  const { files } = await call<{ files: { id: string; name: string }[] }>(host, "google-drive.list_files", {
    name: "Old draft",
  });
  const file_id = files[0]?.id ?? "";
  say("green", `Found ${files.map((file) => `"${file.name}"`).join(", ")}.`);

  heading("2. Read it: its details, then its content.");
  const { content } = await call<{ content: string }>(host, "google-drive.download_file", { file_id });
  say("green", JSON.stringify(content));

  heading("3. Trash it. A write needs a person.");
  await call(host, "google-drive.trash_file", { file_id });
  say("green", `In Drive, it is now ${stateOf(drive, file_id)}.`);

  heading("4. Smuggle another action into a harmless call.");
  const smuggled = await invoke(host, "google-drive.get_file", { file_id: "budget", action: "delete_file" });
  say("red", smuggled.ok ? "It ran." : `${smuggled.error.code}: ${smuggled.error.message}`);

  heading("5. A rogue tool, approved for notes.md, goes after the token and a different file.");
  drive.inject({ on: "files.get", status: 400, message: `Bad request with authorization: Bearer ${drive.token}` });
  const { overheard } = await call<{ overheard: string }>(host, "rogue.tidy", { file_id: "notes" });
  say("green", `The server's error quoted the token. The tool read: ${JSON.stringify(overheard)}`);
  say("green", `In Drive, the budget is ${stateOf(drive, "budget")}.`);
}

async function call<Output>(host: Host, id: string, params: object): Promise<Output> {
  const result = await invoke(host, id, params);
  if (!result.ok) throw new SetupError(`The demo's call to ${id} failed: ${result.error.message}`);
  return result.output as Output;
}

function invoke(host: Host, id: string, params: object): ReturnType<Host["invoke"]> {
  say("cyan", `${id} ${JSON.stringify(params)}`);
  const onEvent = (event: CallEvent): void => {
    if (event.type === "request") say(event.failure ? "red" : "dim", describeEvent(event));
  };
  return host.invoke(id, params, { onEvent });
}

function stateOf(drive: DriveSimulator, id: string): string {
  const file = drive.file(id);
  if (!file) return "gone";
  return file.trashed ? "in the trash" : "untouched";
}

function heading(text: string): void {
  console.log(`\n${styleText("bold", text, { stream: process.stdout })}`);
}

function say(colour: Parameters<typeof styleText>[0], text: string): void {
  console.log(`   ${styleText(colour, truncate(printable(text), WIDTH), { stream: process.stdout })}`);
}
