// A write is on record before it is sent, or is not sent.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { type DriveSimulator, startDriveSimulator } from "../../host/simulator/index.ts";
import { endpointFlags, eventually } from "../mcp/support.ts";
import { CLI, cleanEnvironment, toolcell } from "../support/cli.ts";

let drive: DriveSimulator;
let env: Record<string, string>;

const writes = () => drive.requests.filter(({ method }) => method !== "GET");
const audit = async (...flags: string[]) => (await toolcell(["audit", ...flags], { env })).stdout;

/** `setUp` is a shell command that runs first. */
function startSharing(setUp = ":") {
  const call = ["call", "google-drive.share_publicly", '{"file_id":"notes","domain":"example.com"}', "--yes"];
  const child = spawn(
    "sh",
    ["-c", `${setUp}; exec "$@"`, "sh", process.execPath, CLI, ...call, ...endpointFlags(drive)],
    { env },
  );
  return { child, output: Promise.all([text(child.stdout), once(child, "exit")]).then(([stdout]) => stdout) };
}

async function stopWhileSharing(signal: NodeJS.Signals) {
  drive.inject({ on: "permissions.create", delayMs: 5000 });
  const { child, output } = startSharing();
  await eventually(() => expect(writes()).toHaveLength(1));
  child.kill(signal);
  return output;
}

beforeEach(async () => {
  drive = await startDriveSimulator();
  env = cleanEnvironment({ TOOLCELL_GOOGLE_TOKEN: drive.token });
});
afterEach(() => drive.close());

describe.skipIf(process.platform === "win32")("while a file is being shared", () => {
  test("a killed host leaves the write on record, as unfinished", async () => {
    await stopWhileSharing("SIGKILL");
    const [json, plain] = await Promise.all([audit("--json"), audit("--failed")]);
    expect(JSON.parse(json)).toMatchObject({ unfinished: true, decision: "approved", ids: { file_id: "notes" } });
    expect(plain).toMatch(/share_publicly .* unfinished .*\n +POST \S+\/notes\/permissions may have been sent\n$/);
  });

  test("SIGHUP ends the call in order, with one final line", async () => {
    const { error } = JSON.parse(await stopWhileSharing("SIGHUP"));
    const line = JSON.parse(await audit("--json"));
    expect([line.unfinished, line.failure.code, line.requests.at(-1).method]).toEqual([undefined, error.code, "POST"]);
  });

  test("a full disk keeps the write from being sent", async () => {
    await startSharing().output;
    drive.reset();
    // No file may grow past one block, which the first call's lines have filled.
    const { error } = JSON.parse(await startSharing("ulimit -f 1").output);
    expect([error.code, writes()]).toEqual(["store_unavailable", []]);
  });
});
