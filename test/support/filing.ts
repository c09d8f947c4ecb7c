// One job through each front end: file 60 invoices into 4 new folders, and take it all back.
import { expect, onTestFinished, test, vi } from "vitest";
import { createHost, functionTools } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { endpointFlags, NEW, OLD, stdioClient, YES } from "../mcp/support.ts";
import { KEY } from "../state/fixtures.ts";
import { temporaryFolder, toolcell } from "./cli.ts";

const SUPPLIERS = ["Acme", "Globex", "Initech", "Umbrella"];

async function libraryHost({ drive, env, asked }) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const approveAll = async ({ preview }) => asked.push((await preview()).text) > 0;
  const state = { home: env.TOOLCELL_HOME, store: env.TOOLCELL_STORE };
  const host = await createHost({ ...state, endpoints: drive.endpoints, within: ["invoices"], approveAll });
  onTestFinished(() => host.close());
  return host;
}

/** `call` gives a tool's output. */
const asModel = (call) => ({
  run: async (calls) =>
    (await call("toolcell_batch", { calls: calls.map(({ id, params }) => ({ tool: id, arguments: params })) })).results,
  history: async () => (await call("toolcell_history", { last: 100 })).changes,
  undo: async () => (await call("toolcell_undo", { since: "10m" })).results,
});

const overMcp =
  (revision) =>
  async ({ drive, env, asked }) => {
    const answer = ({ message }) => asked.push(message) && YES;
    const client = await stdioClient([...endpointFlags(drive), "--within", "invoices"], env, { revision, answer });
    return asModel(async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent);
  };

const FRONT_ENDS = {
  async "the library"(setting) {
    const host = await libraryHost(setting);
    const undo = async () => host.undo((await host.history()).map(({ id }) => id));
    return { run: (calls) => host.invokeAll(calls), history: () => host.history(), undo };
  },
  async functionTools(setting) {
    const tools = functionTools(await libraryHost(setting));
    return asModel(async (name, args) => (await tools.call(name, JSON.stringify(args))).output);
  },
  [`MCP ${OLD}`]: overMcp(OLD),
  [`MCP ${NEW}`]: overMcp(NEW),
  async "the command line"({ drive, env, asked }) {
    /** Runs a command that must wait, approves its request, and runs it again. */
    async function approved(words, input = "") {
      const run = async () =>
        (await toolcell([...words, ...endpointFlags(drive), "--within", "invoices"], { env, input })).stdout;
      const [id, ...others] = new Set((await run()).match(/(?<=toolcell approve )\w+/g));
      expect(others).toEqual([]);
      asked.push((await toolcell(["approve", id, "--yes"], { env })).stdout);
      return JSON.parse(await run());
    }
    return {
      run: (calls) => approved(["call", "--batch", "-"], JSON.stringify(calls)),
      history: async () => JSON.parse((await toolcell(["history", "--json"], { env })).stdout),
      undo: () => approved(["undo", "--last", "64", "--json"]),
    };
  },
};

/** `storeUrl` gives an empty Redis, if the state is to be kept there. */
export function testFiling(storeUrl?: () => Promise<string>) {
  test.each(Object.keys(FRONT_ENDS))("through %s, filing takes two approvals, and undoing it one", async (name) => {
    const drive = await startDriveSimulator();
    onTestFinished(() => drive.close());
    drive.addFile({ id: "invoices", name: "Invoices", folder: true });
    const invoices = Array.from({ length: 60 }, (_, n) => drive.addFile({ name: `${n}.pdf`, parent: "invoices" }));
    const shared = storeUrl && { TOOLCELL_STORE: await storeUrl(), TOOLCELL_SECRET_KEY: KEY };
    const env = { TOOLCELL_HOME: temporaryFolder(), TOOLCELL_GOOGLE_TOKEN: drive.token, ...shared };
    const asked = [];
    const { run, history, undo } = await FRONT_ENDS[name]({ drive, env, asked });
    const places = () => invoices.map(({ parent }) => drive.file(parent).name);

    const made = await run(SUPPLIERS.map((name) => ({ id: "google-drive.create_folder", params: { name } })));
    const folders = made.map(({ output }) => output.file.id);
    const moved = await run(
      invoices.map(({ id }, n) => ({
        id: "google-drive.update_file",
        params: { file_id: id, move_to_parent: folders[n % 4] },
      })),
    );
    expect(moved.filter(({ ok }) => !ok)).toEqual([]);
    expect(places()).toEqual(invoices.map((_, n) => SUPPLIERS[n % 4]));
    expect(asked).toEqual([expect.stringContaining("Acme"), expect.stringContaining("Move 60 files into 4 folders")]);

    expect((await history()).map(({ undoable }) => undoable)).toEqual(Array(64).fill(true));
    expect((await undo()).map(({ error }) => error)).toEqual(Array(64).fill(undefined));
    expect(asked).toHaveLength(3);
    expect(new Set(places())).toEqual(new Set(["Invoices"]));
    expect(folders.map((id) => drive.file(id).trashed)).toEqual([true, true, true, true]);
  });
}
