import { expect, test } from "vitest";
import { sha256 } from "../../host/node/sha256.ts";
import { notes } from "../supply/support.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { sharedHost } from "./shared-host.ts";
import { callDrive, failureOf, httpClient, REVISIONS, YES } from "./support.ts";

test.each(REVISIONS)("in revision %s, a key's folder bounds its calls, its tools and its history", async (revision) => {
  const env = { TOOLCELL_HOME: temporaryFolder() };
  const packages = ["google-drive", notes({ vendor: "google", host: "www.googleapis.com" })];
  const { url, sales } = await sharedHost({ hostOptions: { home: env.TOOLCELL_HOME, packages } });
  const link = "https://drive.google.com/drive/folders/projects";
  const key = (await toolcell(["key", "issue", "sales", "--within", link], { env })).stdout.trim();
  expect((await toolcell(["key", "list"], { env })).stdout).toMatch(/ sales {2}within projects\n$/);
  const [confined, free] = await Promise.all(
    [key, sales].map((each) => httpClient(url, each, { revision, answer: () => YES })),
  );

  const read = async (client, file_id) => failureOf(await callDrive(client, "get_file", { file_id }))?.code;
  expect([await read(confined, "budget"), await read(confined, "notes"), await read(free, "notes")]).toEqual([
    undefined,
    "outside_folder",
    undefined,
  ]);
  const calls = [{ tool: "google-drive_get_file", arguments: { file_id: "notes" } }];
  expect(JSON.stringify(await confined.callTool({ name: "toolcell_batch", arguments: { calls } }))).toContain(
    "outside_folder",
  );

  const namesOf = async (client) => (await client.listTools()).tools.map(({ name }) => name);
  const [few, all] = [await namesOf(confined), await namesOf(free)];
  expect(all.filter((name) => !few.includes(name))).toEqual(["notes_run"]);

  await callDrive(free, "trash_file", { file_id: "notes" });
  const totalFor = async (client) => (await client.callTool({ name: "toolcell_history" })).structuredContent.total;
  expect([await totalFor(confined), await totalFor(free)]).toEqual([0, 1]);
});

test("a host that knows no confinement does not find a confined key", async () => {
  const { store, keyOf } = await sharedHost();
  const findAsReleased = async (key) => (await store.read({ name: "keys", version: 1 }, sha256(key)))?.user;
  expect([await findAsReleased(await keyOf("ops")), await findAsReleased(await keyOf("ops", ["projects"]))]).toEqual([
    "ops",
    undefined,
  ]);
});
