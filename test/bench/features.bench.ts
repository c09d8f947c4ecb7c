// Every feature through each interface, at a usual size and at ten times that.
// Drive's actions are summed up in three rows for each interface. Those that edit in place are left out: the host paces
// their writes to 60 a minute.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createHost } from "../../dist/index.js";
import { FileAudit } from "../../host/state/store/node/file-audit.ts";
import { CLI, cleanEnvironment, temporaryFolder, toolcell } from "../support/cli.ts";
import { lines, noise, startScaledDrive, TOKEN, times, words } from "./features-drive.ts";
import { median, type Row } from "./row.ts";

const API = "https://www.googleapis.com";
const BUDGET_MS = 100;

const INTERFACES = ["Library", "CLI", "MCP"];

/** What to call, by the name of a row or else of an action. */
function callsAt(scale: number, { comment_id, permission_id }) {
  const file_id = "busy";
  const [content, description] = [lines("content", 1400 * scale), words("description", 200 * scale)];
  const read = (file_id: string, offset = 0) => ["download_file", { file_id, offset }];
  const actions = {
    list_files: { page_size: 100 * scale },
    list_changes: { page_token: "1", page_size: 100 * scale },
    list_shared_drives: { page_size: 10 * scale },
    list_comments: { file_id, page_size: 10 * scale },
    list_revisions: { file_id, page_size: 20 * scale },
    list_permissions: { file_id },
    get_account: {},
    get_file: { file_id },
    download_file: { file_id: "unread-doc" },
    save_file: { file_id: "archive", path: "saved.zip", overwrite: true },
    upload_from_path: { path: "local.zip" },
    restore_revision: { file_id: "archive", revision_id: "1" },
    upload_file: { name: "new.txt", content },
    replace_content: { file_id, content },
    update_file: { file_id, description, move_to_parent: "tree" },
    create_folder: { name: "New", description },
    copy_file: { file_id },
    create_shortcut: { file_id },
    add_comment: { file_id, content: description },
    reply_to_comment: { file_id, comment_id, content: description },
    share_file: { file_id, email: "guest@example.com" },
    share_publicly: { file_id },
    update_permission: { file_id, permission_id, role: "writer" },
    remove_permission: { file_id, permission_id },
    trash_file: { file_id },
    restore_file: { file_id },
    delete_file: { file_id: "doomed" },
  };
  return {
    "a tree of 200 files": ["list_tree", { folder_id: "tree", max_items: 200 * scale }],
    "a PDF of 20 pages": read("unread-pdf"),
    "a DOCX of 1,000 paragraphs": read("unread-docx"),
    "an XLSX of 16,000 cells": read("unread-xlsx"),
    "a PPTX of 20 slides": read("unread-pptx"),
    "a later slice of 350,000 characters": read("long", 300_000 * scale),
    ...Object.fromEntries(Object.entries(actions).map((call) => [call[0], call])),
  };
}

/** The median of as many runs as fit in the budget. */
async function time(run: () => Promise<unknown>): Promise<number> {
  const spans: number[] = [];
  for (let spent = 0; spent < BUDGET_MS; spent += spans.at(-1)) {
    const start = performance.now();
    await run();
    spans.push(performance.now() - start);
  }
  return median(spans);
}

/** Milliseconds by "<interface>: <name>", or by command. */
async function timeAll(scale: number, folder: string): Promise<Map<string, number>> {
  const [home, files] = [join(folder, "home"), join(folder, "files")];
  for (const made of [home, files]) mkdirSync(made, { mode: 0o700 });
  writeFileSync(join(home, "policy.toml"), "version = 1\n[limits]\nrequests_per_minute = 1000000000\n");
  writeFileSync(join(files, "local.zip"), noise("local", 2e6 * scale));
  const env = { TOOLCELL_HOME: home, TOOLCELL_GOOGLE_TOKEN: TOKEN };
  async function command(args: string[], input?: string): Promise<void> {
    const { code, stdout, stderr } = await toolcell(args, { env, input });
    assert.equal(code, 0, stdout + stderr);
  }
  const figures = new Map<string, number>();
  await timeDrive(scale, { home, files, env, command }, figures);

  const project = join(folder, "project");
  cpSync("templates/package", project, { recursive: true });
  const action = readFileSync(join(project, "actions/get_weather.ts"), "utf8");
  times(3 * scale - 1, (index) =>
    writeFileSync(join(project, `actions/get_${index}.ts`), action.replace("/forecast", `/forecast${index}`)),
  );
  figures.set("`toolcell build`, 3 actions", await time(() => command(["build", project])));
  const install = () => {
    // A first install: it prepares the component.
    for (const kept of ["cache", "packages"]) rmSync(join(home, kept), { recursive: true, force: true });
    return command(["install", join(project, "dist"), "--yes"]);
  };
  figures.set("`toolcell install`, 3 actions", await time(install));

  await fillAudit(join(home, "audit"), 10_000 * scale);
  figures.set("`toolcell audit`, 10,000 records", await time(() => command(["audit"])));
  const query = ["audit", "--id", "busy", "--tool", "google-drive.list_*", "--last", "all"];
  figures.set("`toolcell audit --id --tool`, 10,000 records", await time(() => command(query)));
  return figures;
}

async function timeDrive(scale: number, { home, files, env, command }, figures: Map<string, number>): Promise<void> {
  const drive = await startScaledDrive(scale);
  const host = await createHost({
    home,
    files: [files],
    endpoints: { [API]: drive.url },
    credentials: { google: TOKEN },
  });
  const client = new Client({ name: "benchmark", version: "1" });
  try {
    const sensitive = host.tools().flatMap(({ id, sensitive }) => (sensitive ? id : []));
    for (const tools of ["google-drive.*", ...sensitive]) await command(["grant", tools]);
    const flags = ["--files", files, "--endpoint", `${API}=${drive.url}`];
    const server = { command: process.execPath, args: [CLI, "mcp", ...flags], env: cleanEnvironment(env) };
    await client.connect(new StdioClientTransport(server));
    const callers = {
      Library: async (action, args) => assert.ifError((await host.invoke(`google-drive.${action}`, args)).error),
      CLI: (action, args) => command(["call", `google-drive.${action}`, "-", ...flags], JSON.stringify(args)),
      async MCP(action, args) {
        const { isError, content } = await client.callTool({ name: `google-drive_${action}`, arguments: args });
        assert(!isError, content[0].text);
      },
    };
    for (const [name, [action, args]] of Object.entries(callsAt(scale, drive.ids))) {
      await drive.forget();
      // This teaches the server its replies, and warms up both hosts that stay.
      for (const via of ["Library", "MCP"]) await callers[via](action, args);

      for (const via of INTERFACES) figures.set(`${via}: ${name}`, await time(() => callers[via](action, args)));
    }
  } finally {
    await Promise.all([client.close(), host.close(), drive.close()]);
  }
}

/** Replaces the log with `count` records, drawn in a jumbled order from those that the calls above left. */
async function fillAudit(folder: string, count: number): Promise<void> {
  const audit = new FileAudit(folder);
  const records: object[] = [];
  for await (const record of audit.read()) records.push(record);
  rmSync(folder, { recursive: true });
  times(count, (index) => audit.append(records[(index * 7919) % records.length]));
  audit.close();
}

export default async function measure(): Promise<Row[]> {
  const runs: Map<string, number>[] = [];
  for (const scale of [1, 10]) {
    const folder = temporaryFolder();
    runs.push(await timeAll(scale, folder).finally(() => rmSync(folder, { recursive: true })));
  }
  const [usual, tenfold] = runs;
  const all = [...usual].map(([work, ours]) => ({
    work,
    unit: "ms",
    ours,
    tenfold: tenfold.get(work),
  }));
  const isAction = ({ work }: Row) => /: \w+$/.test(work);
  const summaries = INTERFACES.flatMap((via) => {
    const own = all.filter(({ work }) => work.startsWith(via));
    const actions = own.filter(isAction).sort((a, b) => a.ours - b.ours);
    const steepest = actions.toSorted((a, b) => a.tenfold / a.ours - b.tenfold / b.ours).at(-1);
    const chosen = { median: actions[actions.length >> 1], slowest: actions.at(-1), "fastest-growing": steepest };
    const named = Object.entries(chosen).map(([rank, row]) => ({ ...row, work: `${row.work}, the ${rank} action` }));
    return [...named, ...own.filter((row) => !isAction(row))];
  });
  return [...summaries, ...all.filter(({ work }) => work.startsWith("`"))];
}
