// Installs Toolcell as a user would, outside the checkout. It needs git and the npm registry.
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { notes } from "../supply/support.ts";
import { cleanEnvironment, temporaryFolder } from "../support/cli.ts";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const folderOf = (name: string) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
/** As a Node project runs it: with Node's types, and checking every declaration file. */
const TSC = [process.execPath, join(folderOf("typescript"), "bin", "tsc"), "--strict", "--module", "nodenext"].concat([
  "--target",
  "es2022",
  "--types",
  "node",
  "--typeRoots",
  dirname(folderOf("@types/node")),
]);
const MAX_MEGABYTES = 90;

const CALLER = `
import { createHost } from "toolcell";
import { startDriveSimulator } from "toolcell/testing";

const drive = await startDriveSimulator();
const host = await createHost({ credentials: { google: drive.token }, endpoints: drive.endpoints });
const result = await host.invoke("google-drive.get_file", { file_id: "notes" });
const name: string = result.ok ? result.output.file.name : result.error.message;
// @ts-expect-error The parameters are typed.
await host.invoke("google-drive.get_file", { file_id: 1 });
console.log(name);
await host.close();
await drive.close();
`;

async function run(cwd: string, [command, ...args]: string[], env = cleanEnvironment()) {
  const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const code = await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

async function packedTarball(scratch: string) {
  await run(CHECKOUT, ["npm", "pack", "--pack-destination", scratch]);
  return join(scratch, readdirSync(scratch)[0]);
}

/** A repository of the checkout's files as they are now, without anything built. */
async function gitUrl(scratch: string) {
  const listed = await run(CHECKOUT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const path of listed.split("\0").filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, path), join(scratch, path));
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const words of [["init"], ["add", "-A"], [...identity, "commit", "-m", "Test"]])
    await run(scratch, ["git", ...words]);
  return `git+${pathToFileURL(scratch)}`;
}

describe.each([
  ["npm pack's tarball", packedTarball],
  ["a git URL", gitUrl],
])("installed from %s", (name, makeSource) => {
  const [project, scratch] = [temporaryFolder(), temporaryFolder()];
  const env = cleanEnvironment();
  const toolcell = (...args: string[]) => run(project, ["npx", "--no", "toolcell", ...args], env);

  beforeAll(async () => {
    writeFileSync(join(project, "package.json"), '{"type":"module"}');
    await run(project, ["npm", "install", "--no-audit", "--no-fund", await makeSource(scratch)]);
  });
  afterAll(() => {
    for (const folder of [project, scratch]) rmSync(folder, { recursive: true });
  });

  it("is small, and brings no compiler", () => {
    const modules = join(project, "node_modules");
    const paths = readdirSync(modules, { recursive: true, encoding: "utf8" });
    const files = paths.map((path) => lstatSync(join(modules, path))).filter((stats) => stats.isFile());
    const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 1e6;
    console.log(`Installed from ${name}: ${megabytes.toFixed(0)} MB in ${files.length} files.`);
    expect(megabytes).toBeLessThan(MAX_MEGABYTES);
    expect(["assemblyscript", "typescript", "esbuild"].filter((tool) => existsSync(join(modules, tool)))).toEqual([]);
  });

  it("runs the demo", async () => {
    expect(await toolcell("demo")).toContain("route_not_allowed");
  });

  it("prepares and runs a stranger's component", async () => {
    expect(await toolcell("call", "notes.run", "--package", notes(), "--yes")).toContain("world");
  });

  it("installs a package, and serves it with Drive over MCP", async () => {
    await toolcell("install", notes(), "--yes");
    await toolcell("grant", "notes.run");
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: "npx", args: ["--no", "toolcell", "mcp"], cwd: project, env }),
    );
    const { tools } = await client.listTools();
    const answer = await client.callTool({ name: "notes_run", arguments: {} });
    await client.close();
    expect(tools.map((tool) => tool.name)).toContain("google-drive_list_files");
    expect(answer.content[0].text).toContain("world");
  });

  it("carries the licences of the tools that are copied into it", () => {
    const notices = readFileSync(join(project, "node_modules/toolcell/dist/vendor/NOTICES.txt"), "utf8");
    for (const tool of ["binaryen", "@bytecodealliance/jco-transpile"]) {
      expect(notices).toContain(readFileSync(join(CHECKOUT, "node_modules", tool, "LICENSE"), "utf8").trim());
    }
  });

  it("starts a package that builds and passes its tests, with no second Binaryen", async () => {
    const own = join(project, "weather");
    await toolcell("new", own);
    await run(own, ["npm", "install", "--no-audit", "--no-fund"]);
    const compilers = createRequire(join(own, "node_modules/assemblyscript/package.json")).resolve("binaryen");
    expect(compilers).toBe(realpathSync(join(project, "node_modules/toolcell/dist/vendor/binaryen/index.js")));
    await run(own, ["npm", "run", "build"]);
    await run(own, ["npm", "test"]);
  });

  it("has types that resolve, for a program that runs", async () => {
    writeFileSync(join(project, "caller.ts"), CALLER);
    await run(project, [...TSC, "caller.ts"]);
    expect(await run(project, [process.execPath, "caller.js"])).toBe("notes.md\n");
  });
});
