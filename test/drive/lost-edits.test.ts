// A write never overwrites an edit that was made after its version was checked.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createHost } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { temporaryFolder } from "../support/cli.ts";

/** A Drive of its own, so that the tests' waits overlap, and hosts that share one state folder. */
async function setUp(onTestFinished, hostCount = 1) {
  const drive = await startDriveSimulator();
  const [home, folder] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(folder, "mine.md"), "Mine");
  const options = { home, files: [folder], credentials: { google: drive.token }, endpoints: drive.endpoints };
  const hosts = [];
  while (hosts.length < hostCount) hosts.push(await createHost({ ...options, approve: async () => true }));
  onTestFinished(async () => {
    for (const part of [...hosts, drive]) await part.close();
    for (const path of [home, folder]) rmSync(path, { recursive: true });
  });
  return { drive, hosts, text: () => String(drive.content("notes")) };
}

const EDIT = { file_id: "notes", expected_version: "1" };

test.concurrent.for([
  ["replace_content", { ...EDIT, content: "Mine" }, "upload.update"],
  ["upload_from_path", { ...EDIT, path: "mine.md" }, "upload.update"],
  ["upload_from_path", { ...EDIT, path: "mine.md" }, "upload.chunk"],
  ["restore_revision", { file_id: "notes", revision_id: "1" }, "upload.chunk"],
])("%s %j keeps an edit that is made while %s is throttled", async ([action, params, on], { onTestFinished }) => {
  const { drive, hosts, text } = await setUp(onTestFinished);
  drive.inject({ on, status: 429 });
  const result = hosts[0].invoke(`google-drive.${action}`, params);
  await vi.waitUntil(() => drive.requests.some(({ status }) => status === 429), { timeout: 10_000, interval: 10 });
  drive.revise("notes", "Theirs");
  expect([(await result).error?.code, text()]).toEqual(["version_conflict", "Theirs"]);
});

test.concurrent("of two hosts' edits from one version, one is made", async ({ onTestFinished }) => {
  const { drive, hosts } = await setUp(onTestFinished, 2);
  drive.inject({ on: "upload.update", delayMs: 200, times: 2 });
  const results = await Promise.all(
    hosts.map((host, index) => host.invoke("google-drive.replace_content", { ...EDIT, content: `Edit ${index}` })),
  );
  expect(results.map(({ error }) => error?.code).sort()).toEqual(["version_conflict", undefined]);
  expect(drive.file("notes").revisions).toHaveLength(2);
});
