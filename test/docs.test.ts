import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { toolcell } from "./support/cli.ts";

const PAGES = [
  "README.md",
  "SECURITY.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (path) => readFileSync(path, "utf8");
const found = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
const anchorsOf = (page) =>
  found(read(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const broken = found(read(page), /\]\((?!https?:)([^)\s]+)\)/g).filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README shows an action as it is, and counts Drive's", () => {
  expect(read("README.md")).toContain(read("guest/google-drive/actions/trash_file.ts"));
  const actions = readdirSync("guest/google-drive/actions").map((file) => read(`guest/google-drive/actions/${file}`));
  const offered = actions.filter((source) => !source.includes('visibility: "host_internal"'));
  expect(read("README.md")).toContain(`[${offered.length} tools]`);
});

test("each security promise names tests that exist", () => {
  const files = found(read("docs/security.md"), /`([a-z]+\/[a-z-]+)`/g).map((name) => `test/${name}.test.ts`);
  expect([files.length > 0, files.filter((file) => !existsSync(file))]).toEqual([true, []]);
});

test("each security promise names the source that keeps it, and the core is as large as is said", () => {
  const page = read("docs/security.md");
  const keepers = found(page, /^\| (?!Promise).* \| (.*) \| .* \|$/gm).map((cell) => found(cell, /`(.+?\.ts)`/g));
  expect([keepers.length > 30, keepers.filter((files) => files.length === 0)]).toEqual([true, []]);
  expect(keepers.flat().filter((file) => !existsSync(`host/${file}`))).toEqual([]);
  const sources = readdirSync("host/core", { recursive: true }).filter((file) => file.endsWith(".ts"));
  const lines = sources.reduce((sum, file) => sum + read(`host/core/${file}`).split("\n").length, 0);
  expect(Number(/about ([\d,]+) lines/.exec(page)[1].replace(",", "")) / lines).toBeCloseTo(1, 1);
});

test("the command reference has every command", async () => {
  const commands = found((await toolcell(["--help"])).stdout, /^ {2}(?!help)([a-z]+) {2}/gm);
  expect(commands.toSorted()).toEqual(
    readdirSync("host/frontends/cli/commands")
      .map((file) => file.slice(0, -3))
      .toSorted(),
  );
  expect(commands.filter((name) => !read("docs/cli.md").includes(`\`${name}`))).toEqual([]);
});
