// From nothing to an agent using Drive: the built CLI, an OAuth server by others, and the official MCP client.
import { expect, onTestFinished, test, vi } from "vitest";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { signIn, startAuthServer } from "../support/accounts.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { callDrive, failureOf, REVISIONS, stdioClient, YES } from "./support.ts";

test.each(REVISIONS)("one sign-in lasts through token expiry and an approval (%s)", async (revision) => {
  const drive = await startDriveSimulator();
  const auth = await startAuthServer(drive);
  onTestFinished(async () => void (await Promise.all([drive.close(), auth.close()])));
  const env = { TOOLCELL_HOME: temporaryFolder() };
  const answer = vi.fn(() => YES);
  const client = await stdioClient(auth.flags, env, { revision, answer });
  const getNotes = () => callDrive(client, "get_file", { file_id: "notes" });
  expect(failureOf(await getNotes()).message).toMatch(/`TOOLCELL_HOME=.*toolcell login google`/);

  await signIn(auth, env);
  const listed = await callDrive(client, "list_files", {});
  const { id } = listed.structuredContent.files.find((file) => file.name === "notes.md");
  expect(answer).not.toHaveBeenCalled();

  drive.expireToken(auth.issued[0]);
  drive.requests.length = 0;
  const trashed = await callDrive(client, "trash_file", { file_id: id });
  expect(trashed.structuredContent).toMatchObject({ file_id: id, trashed: true });
  expect([drive.requests[0].status, drive.requests.at(-1)]).toMatchObject([401, { method: "PATCH", status: 200 }]);
  expect([drive.file(id).trashed, answer.mock.calls.length, auth.refreshes()]).toEqual([true, 1, 1]);

  drive.expireToken(auth.issued[1]);
  auth.consents.clear();
  const signedOut = failureOf(await getNotes());
  expect(signedOut).toMatchObject({ kind: "auth_required", message: expect.stringContaining("toolcell login google") });

  const audit = (await toolcell(["audit", "--json"], { env })).stdout;
  expect(audit).toContain('"approved"');
  const shown = JSON.stringify([listed, trashed, signedOut, answer.mock.calls, audit]);
  for (const token of auth.issued) expect(shown).not.toContain(token);
});
