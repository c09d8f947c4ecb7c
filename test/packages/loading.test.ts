import { readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createHost } from "../../host/index.ts";
import { loadPackages } from "../../host/node/packages/load.ts";
import { readPackage } from "../../host/node/packages/read.ts";
import { temporaryFolder } from "../support/cli.ts";
import { packageFolder } from "../support/components.ts";

const COMPONENT = Buffer.from("only read when it runs");
const SCHEMA = "schemas/tiny/run.input.v1.json";
const load = async (location) => (await loadPackages([location], undefined))[0].definition;
const folderWith = (parts) => packageFolder(COMPONENT, parts);
const edit = (folder, path, change) =>
  writeFileSync(join(folder, path), change(readFileSync(join(folder, path), "utf8")));
const credential = {
  handle: "key",
  vendor: "v",
  audience: { scheme: "https", host: "api.example.com" },
  injection: { type: "header", name: "x-key" },
};
const withCredential = (changes, effects = ["network", "use_secret"]) => ({
  tool: { effects, credentials: [{ ...credential, ...changes }] },
  manifest: { auth: { v: { method: "api_key" } } },
});
const withRoute = (route) => ({
  permissions: {
    version: 1,
    tools: { "tiny.run": { routes: { a: { method: "GET", url: "https://api.example.com/a", ...route } } } },
  },
});

const withholding = (name, schema, route = {}, more = {}) => {
  const routes = { a: { method: "PUT", url: "https://api.example.com/a", text: `{${name}}`, ...route } };
  return {
    inputSchema: { type: "object", properties: { [name]: schema } },
    permissions: {
      version: 1,
      ids: { id: { characters: "" } },
      tools: { "tiny.run": { routes, withheld: [name], ...more } },
    },
  };
};

async function zipOf(extra = {}) {
  const file = join(temporaryFolder(), "tiny.zip");
  writeFileSync(file, zipSync({ ...Object.fromEntries(await readPackage(folderWith({}))), ...extra }));
  return file;
}

test("a folder and its zip are the same package, and any change alters the digest", async () => {
  const folder = folderWith({});
  const before = await load(folder);
  expect(await load(await zipOf())).toEqual(before);
  edit(folder, SCHEMA, (text) => `${text} `);
  expect((await load(folder)).digest).not.toBe(before.digest);
});

test("files as Windows editors save them give the same tools", async () => {
  const folder = folderWith(withRoute({}));
  const { tools } = await load(folder);
  for (const path of ["manifest.toml", "toolcell.json", SCHEMA])
    edit(folder, path, (text) => `\uFEFF${text}\n`.replaceAll("\n", "  \r\n"));
  expect((await load(folder)).tools).toEqual(tools);
});

test.each([
  ["manifest.toml", (text) => text.replace('name = "tiny"', "name = tiny"), /manifest.toml: .* at line 3, column 8/],
  [
    "manifest.toml",
    (text) => text.replace("effects =", "efects ="),
    /"tools.0.efects" is not a known name \(near line 15\)/,
  ],
  ["manifest.toml", (text) => text.replace('"ask"', '"Ask"'), /must be "allow" or "ask" or "deny" \(near line 14\)/],
  ["manifest.toml", (text) => Buffer.from(`\uFEFF${text}`, "utf16le"), /Save it as UTF-8/],
  ["manifest.toml", (text) => text + "#".repeat(300_000), /larger than 256 KiB/],
  [SCHEMA, () => '{\n"type": "object",\n}', /run.input.v1.json: not valid JSON .* line 3, column 1/],
  [SCHEMA, () => `${'{"not":'.repeat(100)}{}${"}".repeat(100)}`, /64 deep/],
  [SCHEMA, () => '{"properties":{"a":{"$ref":"https://evil.example/s.json"}}}', /own definitions/],
  [SCHEMA, () => JSON.stringify({ anyOf: Array(3000).fill({}) }), /2000 subschemas/],
  [SCHEMA, () => '{"$async":true}', /\$async/],
])("a fault in %s is named (%#)", async (path, change, expected) => {
  const folder = folderWith({});
  edit(folder, path, change);
  await expect(load(folder)).rejects.toThrow(expected);
});

test.each([
  [{ tool: { id: "google-drive.trash_file" } }, 'must be named "tiny.<action>"'],
  [withCredential({}, ["network"]), '"use_secret"'],
  [withCredential({ vendor: "other" }), "[auth.other]"],
  [withCredential({ audience: { scheme: "http", host: "api.example.com" } }), 'must be "https"'],
  [withCredential({ audience: { scheme: "https", host: "a.example@evil.example" } }), "audience.host"],
  [withCredential({ injection: { type: "header", name: "Host" } }), 'in the header "Host"'],
  [withRoute({ url: "https://{host}/a" }), "routes.a.url"],
  [withRoute({ query: { q: "{missing}" } }), "{missing}"],
  [withRoute({ when: "!missing" }), '"missing" in toolcell.json'],
  [withRoute({ method: "PUT", precondition: "{version}" }), "routes.a.precondition"],
  [withRoute({ method: "PUT", precondition: "{a.version}" }), "on the reply to a GET route"],
  [withRoute({ precondition: "{a.version}" }), "only a write may have"],
  [withRoute({ json: {}, text: "*" }), "two kinds of body"],
  [withholding("body", { type: "string" }, { method: "GET" }), 'a body in its route "a", which is a GET'],
  [withholding("body", { type: "string" }, {}, { withheld: ["missing"] }), '"missing" in toolcell.json'],
  [withholding("body", { type: "string" }, { text: "*" }), 'withholds "body"'],
  [withholding("body", { type: "string" }, { text: "Note: {body}" }), 'withholds "body"'],
  [withholding("body", { type: ["string", "array"] }), 'withholds "body"'],
  [withholding("body", {}), 'withholds "body"'],
  [withholding("body", { type: "string" }, {}, { ids: { body: "id" } }), 'withholds "body"'],
  [withholding("a.id", { type: "string" }), 'withholds "a.id"'],
  [{ permissions: { version: 2, tools: {} } }, '"version" must be 1'],
])("a misleading declaration is refused (%#)", async (parts, words) => {
  await expect(load(folderWith(parts))).rejects.toThrow(words);
});

test.each(["string", ["string", "null"]].map((type) => ({ type })))(
  "a text of $type may be withheld",
  async (schema) => {
    expect((await load(folderWith(withholding("body", schema)))).tools[0].withheld).toEqual(["body"]);
  },
);

test("what this host cannot use is left out by name", async () => {
  const parts = withCredential({ injection: { type: "path_placeholder", placeholder: "key" } });
  const { tools, leftOut } = await load(
    folderWith({ ...parts, manifest: { ...parts.manifest, channel: { id: "x" } } }),
  );
  expect(tools).toEqual([]);
  expect(leftOut).toEqual([expect.stringContaining("[channel]"), expect.stringMatching(/tiny.run .*path_placeholder/)]);
});

describe("a package cannot reach outside itself", () => {
  test.each(["../outside.json", "/outside.json", "C:\\outside.json"])("by the path %s", async (path) => {
    const folder = folderWith({ folder: join(temporaryFolder(), "p"), tool: { input_schema_ref: path } });
    await expect(load(folder)).rejects.toThrow("not a plain path");
  });

  test("by a link, even to a folder whose name begins the same", async () => {
    const parent = temporaryFolder();
    const [folder, sibling] = ["p", "p-other"].map((name) => folderWith({ folder: join(parent, name) }));
    rmSync(join(folder, "schemas"), { recursive: true });
    symlinkSync(join(sibling, "schemas"), join(folder, "schemas"), "junction");
    await expect(load(folder)).rejects.toThrow("leads out of the package");
  });

  test.each([
    [{ "../evil": COMPONENT }, "invalid relative path"],
    [{ "MANIFEST.toml": COMPONENT }, "twice"],
    [{ link: [COMPONENT, { os: 3, attrs: 0o120777 << 16 }] }, "is a link"],
    [{ bomb: [new Uint8Array(65 * 2 ** 20), { level: 1 }] }, "larger than 64 MiB"],
    [Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [n, COMPONENT])), "too many files"],
  ])("by a hostile zip (%#)", async (extra, words) => {
    await expect(load(await zipOf(extra))).rejects.toThrow(words);
  });
});

test("an oversized or missing file is refused", async () => {
  const folder = folderWith({});
  truncateSync(join(folder, "wasm/tiny.wasm"), 65 * 2 ** 20);
  await expect(load(folder)).rejects.toThrow("larger than 64 MiB");
  rmSync(join(folder, "wasm"), { recursive: true });
  await expect(load(folder)).rejects.toThrow("wasm/tiny.wasm, which is missing");
});

test("createHost names a package that is absent, or given twice", async () => {
  await expect(createHost({ packages: ["no-such-package"] })).rejects.toThrow('no package "no-such-package"');
  await expect(createHost({ packages: [folderWith({}), folderWith({})] })).rejects.toThrow(
    'Two packages have the id "tiny"',
  );
});

test("a large schema counts once for each tool that names it", async () => {
  const tools = Array.from({ length: 10 }, (_, n) => ({
    id: `tiny.t${n}`,
    description: "",
    default_permission: "ask",
    input_schema_ref: SCHEMA,
  }));
  const folder = folderWith({ manifest: { tools }, inputSchema: { description: "x".repeat(1_000_000) } });
  await expect(load(folder)).rejects.toThrow("8 MiB together");
});
