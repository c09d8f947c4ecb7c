// Follows docs/tutorial.md as a new user would, then works on in the project that it leaves.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { runUnitTests } from "../../host/authoring/build/unit-tests.ts";
import { CLI, cleanEnvironment, temporaryFolder, toolcell } from "../support/cli.ts";

const LYON = { name: "Lyon", latitude: 45.75, longitude: 4.85 };
const server = createServer((request, response) => {
  const weather = { current: { temperature_2m: 3, wind_speed_10m: 1 } };
  response.end(JSON.stringify(request.url!.startsWith("/v1/search?name=Lyon&count=5") ? { results: [LYON] } : weather));
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close());

const ENDPOINTS = ["api", "geocoding-api"].flatMap((name) => [
  "--endpoint",
  `https://${name}.open-meteo.com=http://127.0.0.1:${server.address().port}`,
]);
const env = { TOOLCELL_HOME: temporaryFolder(), NO_COLOR: "1" };
const parent = temporaryFolder();
const project = join(parent, "weather");

/** What `npm install` would do, without a registry. */
function linkDependencies() {
  const { devDependencies } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
  mkdirSync(join(project, "node_modules"));
  for (const [name, version] of Object.entries<string>(devDependencies)) {
    const target = version.startsWith("file:") ? version.slice("file:".length) : resolve("node_modules", name);
    symlinkSync(target, join(project, "node_modules", name), "junction");
  }
}

test("the tutorial ends with an installed tool that answers over MCP", { timeout: 600_000 }, async () => {
  let cwd = parent;
  let printed = "";
  for (const [, language, block] of readFileSync("docs/tutorial.md", "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === "ts") writeFileSync(join(cwd, /^\/\/ (.*)/.exec(block)![1]), block);
    for (const line of language === "sh" ? block.trim().split("\n") : []) {
      const [program, ...words] = line.replace(/^npx /, "").replaceAll("'", "").split(" ");
      if (program === "cd") cwd = join(cwd, words[0]);
      else if (line === "npm install") linkDependencies();
      else {
        const added = { call: ENDPOINTS, install: ["--yes"] }[words[0]] ?? [];
        const { code, stdout, stderr } = await toolcell([...words, ...added], { cwd, env });
        expect([program, code], `${line}\n${stdout}${stderr}`).toEqual(["toolcell", 0]);
        printed += stdout;
      }
    }
  }
  expect(printed).toMatch(/ok +wind\.unit\.ts namesTheWind.*"wind": "calm".*4 passed.*"latitude": 45\.75/s);
  expect(existsSync(join(project, "weather-0.1.0.zip"))).toBe(true);

  const client = new Client({ name: "tutorial", version: "1" });
  const args = [CLI, "mcp", ...ENDPOINTS];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: cleanEnvironment(env) }));
  onTestFinished(() => client.close());
  const tool = (await client.listTools()).tools.find(({ name }) => name.endsWith("find_place"))!;
  const answer = await client.callTool({ name: tool.name, arguments: { name: "Lyon" } });
  expect(JSON.stringify(answer)).toContain("45.75");
});

test("an editor accepts the project, and checks calls against its generated types", () => {
  const tsc = (folder: string) =>
    spawnSync(process.execPath, [resolve("node_modules/typescript/bin/tsc"), "-p", folder], {
      cwd: project,
      encoding: "utf8",
    }).stdout;
  expect(tsc(".")).toBe("");
  const wrong =
    'import { createHost } from "toolcell";\n(await createHost()).invoke("weather.find_place", { name: 7 });';
  writeFileSync(join(project, "test", "wrong.ts"), wrong);
  expect(tsc("test").trim().split("\n")).toEqual([expect.stringMatching(/wrong\.ts\(2,.*'number' is not assignable/)]);
});

test("a unit test that fails says why and where", async () => {
  const lines = [
    'import { invalidParameters } from "toolcell/guest/sdk";',
    'import { expectEqual, expectFailure } from "toolcell/guest/sdk/testing";',
    "export function differs(): void { expectEqual([1], [2]); }",
    'export function fails(): void { expectFailure("invalid_parameters", () => { throw invalidParameters("no"); }); }',
    'export function doesNotFail(): void { expectFailure("other", () => {}); }',
  ];
  writeFileSync(join(project, "more.unit.ts"), lines.join("\n"));
  expect((await runUnitTests(project)).map(({ name, failure }) => [name, failure])).toEqual([
    ["differs", "expected [2], got [1] at more.unit.ts:3"],
    ["fails", undefined],
    ["doesNotFail", "expected the failure other, got none at more.unit.ts:5"],
    ["namesTheWind", undefined],
  ]);
});

test("build --watch outlives a mistake", async () => {
  const path = join(project, "wind.ts");
  const right = readFileSync(path, "utf8");
  writeFileSync(path, "export function");
  const child = spawn(process.execPath, [CLI, "build", "--watch"], { cwd: project });
  onTestFinished(() => void child.kill());
  expect(String(await once(child.stderr, "data"))).toMatch(/^wind\.ts:1: /);
  writeFileSync(path, right);
  expect(String(await once(child.stdout, "data"))).toContain("Built weather in dist: 2 actions");
});

test.each([
  ["weather", "is not empty"],
  ["My Tools", "cannot be a package's id"],
  ["google-drive", "comes with Toolcell"],
])("new refuses %s", async (name, words) => {
  expect(await toolcell(["new", name], { cwd: parent })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(words),
  });
});
