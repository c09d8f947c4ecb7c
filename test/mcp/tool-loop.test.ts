import { expect, onTestFinished, test, vi } from "vitest";
import { runAgent } from "../../examples/tool-loop.ts";
import { createHost, functionTools } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";

async function driveHost(approve) {
  const drive = await startDriveSimulator();
  const host = await createHost({ credentials: { google: drive.token }, endpoints: drive.endpoints, approve });
  onTestFinished(() => host.close().then(drive.close));
  return { drive, host };
}

test("the example's loop lets a model find a file, recover from a mistake and trash it", async () => {
  const approve = vi.fn(() => true);
  const { drive, host } = await driveHost(approve);
  const calling = (name, args) => ({
    role: "assistant",
    tool_calls: [{ id: name, function: { name, arguments: args } }],
  });
  async function scriptedModel({ messages, tools }) {
    const named = (action) => tools.find((tool) => tool.function.name.endsWith(action)).function.name;
    const [listed, mistaken, trashed] = messages
      .filter(({ role }) => role === "tool")
      .map(({ content }) => JSON.parse(content));
    if (!listed) return calling(named("list_files"), "");
    if (!mistaken) return calling(named("trash_file"), '{"name": "notes.md"}');
    const { id } = listed.output.files.find((file) => file.name === "notes.md");
    if (!trashed) return calling(named("trash_file"), JSON.stringify({ fileId: id }));
    return { role: "assistant", content: `${mistaken.error.code}, then ${trashed.output.trashed}` };
  }
  expect(await runAgent(host, scriptedModel, "Trash my notes.")).toBe("invalid_parameters, then true");
  expect(drive.file("notes").trashed).toBe(true);
  expect(approve.mock.calls.map(([request]) => request.arguments)).toEqual([{ file_id: "notes" }]);
});

test("readOnly hides writes and refuses them under either name", async () => {
  const { drive, host } = await driveHost(() => true);
  const { definitions, call } = functionTools(host, { readOnly: true });
  expect(definitions.map(({ name }) => name)).not.toContain("google-drive_trash_file");
  for (const name of ["google-drive_trash_file", "google-drive.trash_file"]) {
    expect((await call(name, { file_id: "notes" })).error?.code).toBe("unknown_capability");
  }
  expect(drive.requests).toEqual([]);
  expect((await call("google-drive.get_file", { file_id: "notes" })).ok).toBe(true);
});
