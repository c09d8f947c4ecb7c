// The official Python `mcp` SDK, which checks each result against its schema. Needs Python 3.10 or later.
import { execFile, execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { shippedPath } from "../../host/node/paths.ts";
import { failureOf, NEW, OLD, YES } from "../mcp/support.ts";
import { temporaryFolder } from "../support/cli.ts";
import { setUpToolcell, TRANSPORTS } from "./toolcell.ts";

const VENV = shippedPath(".cache", "peers", "python-mcp");
const PYTHON = join(VENV, "bin/python");

beforeAll(() => {
  if (!existsSync(PYTHON)) execFileSync("python3", ["-m", "venv", VENV]);
  execFileSync(PYTHON, ["-m", "pip", "install", "--quiet", "--no-compile", "mcp==2.4.1"], { stdio: "pipe" });
});

async function runClient({ config, env }, job: { mode: string; calls: [string, object][]; answers: object[] }) {
  const options = { env: { HOME: temporaryFolder(), ...env } };
  const running = promisify(execFile)(PYTHON, [join(import.meta.dirname, "client.py")], options);
  running.child.stdin.end(JSON.stringify({ server: JSON.parse(config).mcpServers.toolcell, ...job }));
  return JSON.parse((await running).stdout);
}

describe.each(TRANSPORTS)("over %s", (transport) => {
  test.each([
    [OLD, "legacy"],
    [NEW, "auto"],
  ])("revision %s lists, reads, fails, and writes under a grant or after a yes", async (revision, mode) => {
    const { drive, asUser, connection } = await setUpToolcell("claude-code", transport);
    drive.addFile({ id: "memo", name: "memo.txt", content: "Lunch is at noon in the café." });
    await asUser("grant", "google-drive.update_file");
    const got = await runClient(connection, {
      mode,
      calls: [
        ["google-drive_download_file", { file_id: "memo" }],
        ["google-drive_get_file", { file_id: "no-such-file" }],
        ["google-drive_update_file", { file_id: "memo", name: "lunch.txt" }],
        ["google-drive_trash_file", { file_id: "memo" }],
        ["google-drive_trash_file", { file_id: "notes" }],
      ],
      answers: [{ action: "accept", content: { approve: false } }, YES],
    });

    const [read, failure, granted, declined, approved] = got.results;
    expect(got.revision).toBe(revision);
    expect(got.tools).toContain("google-drive_list_files");
    expect(read.structuredContent.content).toBe("Lunch is at noon in the café.");
    expect(failureOf(failure).message).toContain("no-such-file");
    expect([granted, declined, approved].map((result) => failureOf(result)?.kind)).toEqual([
      undefined,
      "denied",
      undefined,
    ]);
    expect(got.questions).toEqual([expect.any(String), expect.stringContaining("notes")]);
    expect(drive.file("memo")).toMatchObject({ name: "lunch.txt", trashed: false });
    expect(drive.file("notes").trashed).toBe(true);
  });
});
