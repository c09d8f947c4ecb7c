import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { EDITOR_SERVICES } from "../../host/frontends/onlyoffice/services/index.ts";
import { createHost } from "../../host/index.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";

const TOKEN = "a-token-that-must-stay-here";

async function exportTo(out: string, ...packages: string[]) {
  const named = packages.flatMap((name) => ["--package", name]);
  return toolcell(["export", "onlyoffice", ...named, "--out", out], { env: { TOOLCELL_GOOGLE_TOKEN: TOKEN } });
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.includes("."))
    .sort();

const out = join(temporaryFolder(), "new folder");
const { code, stdout } = await exportTo(out, "office", "google-drive");

test("writes a plugin and helper files by editor, and sends tools that need a credential to MCP", () => {
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /need a credential.*google-drive\.trash_file.*MCP.*export mcp onlyoffice --package google-drive/s,
  );
  expect(filesIn(out)).toHaveLength(readdirSync("guest/office/actions").length + 1);
  expect(filesIn(out)).toEqual(
    expect.arrayContaining([
      "helpers/cell/office_explain_formula.js",
      "helpers/slide/office_write_speaker_notes.js",
      "helpers/word/office_comment_text.js",
      "office.plugin",
    ]),
  );

  const plugin = unzipSync(readFileSync(join(out, "office.plugin")));
  expect(JSON.parse(Buffer.from(plugin["config.json"]).toString())).toMatchObject({
    // A later export must replace an earlier one.
    guid: "asc.{B480A24B-C250-46CC-8C4C-74C91C282F2C}",
    variations: [{ url: "index.html", type: "background", EditorsSupport: ["word", "cell", "slide"] }],
  });
  const written = Buffer.concat([
    ...Object.values(plugin),
    ...filesIn(out).map((file) => readFileSync(join(out, file))),
  ]);
  expect(written.includes(TOKEN)).toBe(false);
  expect(written.includes(process.cwd())).toBe(false);
});

test("the plugin carries the licence of each library that is bundled into it", () => {
  const notices = Buffer.from(unzipSync(readFileSync(join(out, "office.plugin")))["NOTICES.txt"]).toString();
  // fast-uri comes with ajv, and AssemblyScript's library is in the module.
  const libraries = ["ajv/LICENSE", "fast-uri/LICENSE", "re2js/LICENSE", "comlink/LICENSE", "assemblyscript/NOTICE"];
  for (const file of ["LICENSE", ...libraries.map((path) => join("node_modules", path))]) {
    expect(notices, file).toContain(readFileSync(file, "utf8").trim());
  }
  expect(notices).not.toContain("undici");
});

test("names an output folder that cannot be written", async () => {
  const out = join(temporaryFolder(), "a file");
  writeFileSync(out, "kept");
  expect(await exportTo(out)).toMatchObject({ code: 1, stderr: expect.stringContaining(`Cannot write ${out}`) });
  expect(readFileSync(out, "utf8")).toBe("kept");
});

test("outside an editor the tools are not listed, and say what they need", async () => {
  const host = await createHost({ packages: ["office"], approve: () => true });
  expect(host.tools()).toEqual([]);
  expect(await host.invoke("office.comment_text", { prompt: "Explain" })).toMatchObject({
    error: { code: "service_unavailable", message: expect.stringContaining("an editor") },
  });
  await host.close();
});

test("the shipped tools use every general service between them", () => {
  const { tools } = JSON.parse(readFileSync("dist/packages/office/toolcell.json", "utf8"));
  const used = Object.values(tools).flatMap((tool) =>
    Object.keys(tool.services).map((alias) => EDITOR_SERVICES[alias]),
  );
  const unused = Object.entries(EDITOR_SERVICES).filter(
    ([, service]) => !service.general && !used.some((it) => it === service || it.general === service),
  );
  expect(unused.map(([alias]) => alias)).toEqual([]);
});
