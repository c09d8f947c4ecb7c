import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { temporaryFolder } from "../support/cli.ts";

const PACKAGE = `import { definePackage } from "toolcell/guest/sdk";
definePackage({
  id: "tiny", name: "Tiny", version: "1.0.0", description: "Tiny.",
  origin: "https://api.example.com",
});`;

const ACTION = `import { action, Empty, Payload, route } from "toolcell/guest/sdk";
class Input {
  /** @minimum 1 */
  size: i32 = 5;
}
const get = route<Empty>("GET /items", {
  query: { size: "{size}", page: "*" },
});
action({
  examples: [{ prompt: "Go", arguments: { size: 2 } }],
});
/** Get. */
export function run(input: Input): Empty {
  return get.with("page", 1).send();
}`;

function project(action: string, definition = PACKAGE) {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "actions"));
  writeFileSync(join(folder, "package.ts"), definition);
  writeFileSync(join(folder, "actions", "get.ts"), action);
  return folder;
}

test.each([
  ["class Input {", "class Input {{", 2, "expected"],
  ['"toolcell/guest/sdk"', '"./none"', 1, 'no file "./none"'],
  ["action({", 'action({ exclusive: "id",', 9, 'no member "id"'],
  ["@minimum 1", "@minimun 1", 4, "@minimun is not a tag"],
  ["@minimum 1", "@minimum 1 The size.", 4, "description goes before the tags"],
  ["@minimum 1", "@minLength 1", 4, "is for string"],
  ["@minimum 1", "@minimum 6", 4, "must be >= 6"],
  ["size: i32 = 5", "size: i32 | null = null", 4, "Box<i32> | null"],
  ["size: i32 = 5", "size: i32 = 5; /** @pattern (?=a) */ a!: string", 4, "lookaround"],
  ["size: i32 = 5", "size?: i32", 4, "| null = null"],
  ["size: i32 = 5", 'size!: "a" | "b"', 4, "@enum"],
  ["export function", "export async function", 13, "no async"],
  ['with("page", 1)', 'with("page", input?.size)', 14, "no ?."],
  ["return get", "for (const size of [1]) {} return get", 14, "Loop over an index"],
  ["class Input", 'import { createHost } from "toolcell"; class Input', 2, '"toolcell/guest/sdk"'],
  ["GET /items", "GET http://example.com/items", 6, "https"],
  ["size: i32 = 5", "size: u8 = 5", 4, 'JSON cannot hold "u8"'],
  ["size: i32 = 5", "size: i32 = 5; /** @id file */ id!: string", 4, 'no id rule "file"'],
  ["size: i32 = 5", "size: i32 = 5; aB!: bool; a_b!: bool", 4, 'also spelled "a_b"'],
  ["size: i32 = 5", "size: i32 = 5; action!: string", 13, '"action"'],
  ["class Input {", "/** @union */ class Input {", 4, "A union's member"],
  ["return get", "const sizes = [input].map((it) => it.size); return get", 14, "tags.map<string>"],
  ['with("page"', 'with("Page"', 14, 'Write "page"'],
  ['with("page", 1)', 'with("page", 7 / 2)', 14, "has a fraction"],
  ["return get", "const month: i32 = 35 * 86400000; return get", 14, "Use i64"],
  ["size: i32 = 5", "size: i32 = 5; body: Payload | null = null", 13, 'write text: "{body}"'],
  ["size: i32 = 5", "size: i32 = 5; bodies!: Payload[]", 4, "cannot be a Payload"],
  ["size: i32 = 5;", "size: i32 = 5; part: Part | null = null } class Part { body!: Payload", 13, "the input itself"],
  ["size: i32 = 5", "size: i32 = 5; /** @json size */ count!: i32", 4, 'also spelled "size"'],
  ["size: i32 = 5", "size: i32 = 5; /** @minLength 1.5 */ a!: string", 4, "whole number"],
  ["size: i32 = 5", "size: i32 = 5; a: string[] = [1]", 4, "must be string"],
  ["@minimum 1", "@minimum 9 @maximum 1", 4, "No value is"],
  ["class Input {", "class Base extends Input {} class Input extends Base {", 2, "another plain class"],
  ["GET /items", "GET /items/{size", 6, "no partner"],
  ['page: "*"', 'default: "*"', 7, "Put quotes"],
  ["query:", 'headers: { page: { number: "*" } }, query:', 7, "$oneOf"],
  ["size: i32 = 5", 'size: i32 = 5; /** @enum "a b", "c" */ a!: string', 4, "quoted text"],
  ["size: i32 = 5", 'size: i32 = 5; /** @enum "a b c */ a!: string', 4, "quoted text"],
  ['with("page", 1)', 'with("page", <u8>1)', 13, '"u8" as JSON'],
  ['with("page", 1)', 'with("page", new Set<string>())', 13, '"Set<String>" as JSON'],
  ['with("page", 1)', 'with("page", new Payload())', 13, '"Payload" as JSON'],
  ['with("page", 1)', 'with("page", Date.now())', 13, "Date.now"],
  ['with("page", 1)', 'with("page", Math.random())', 13, "Math.random"],
  ["return get", "JSON.stringify(input); return get", 14, "stringify(value)"],
  ["GET /items", "GET /items?a=1", 6, "method and a path"],
  ["route<Empty>", "route", 6, "route<Reply>"],
  ["query:", "querry:", 7, '"querry" is not known'],
  ["query:", "json:", 6, "A write may have"],
  ['"{size}"', '"{sise}"', 6, 'no member "sise"'],
  ['"{size}"', '"{size.id}"', 6, '"size" has no member "id"'],
  ['"{size}"', '{ $forEach: "{size}", items: [] }', 6, '"size" is not a list'],
  ['"{size}"', '{ $forEach: "{size}" }', 6, "$forEach is written"],
  [
    '"GET /items", {',
    '"POST /items", { reads: true, json: { query: "mutation {{ a }}" },',
    6,
    "not for a GraphQL mutation",
  ],
  ["query:", "reads: true, query:", 6, "`reads` is for a POST"],
  ["query:", 'idempotencyKey: "idempotency-key", query:', 6, "is for a write"],
  ["GET /items", "GET /{+size}/{+size}", 6, "one {+name}"],
  ['page: "*"', 'page: "*", "...": "*"', 6, '"..." takes an argument'],
  ['"{size}"', '"{other.id}"', 6, 'no route named "other"'],
  ['"{size}"', "Math.random()", 7, "must be a literal"],
  ["size: 2", "size: 0", 10, '"size" must be >= 1'],
  ["size: 2", "sise: 2", 10, '"sise" is not known'],
  ["examples:", 'effects: ["write"], examples:', 10, "external_write"],
  ["/** Get. */", "", 13, "doc comment"],
  ["function run", "function get2", 1, "export function run"],
  ['with("page"', 'with("size"', 14, "It leaves open: page."],
  ['get.with("page", 1)', 'route<Empty>("GET /x")', 14, "top-level const"],
  ['with("page", 1)', 'with("page", input.sise)', 14, "misspelt"],
  ["return get", "if (input.size) throw 5; return get", 14, "Throw a Failure"],
])("%s as %s is reported at line %i", async (right, wrong, line, words) => {
  const out = temporaryFolder();
  const error = await buildPackage(project(ACTION.replace(right, wrong)), out).catch((thrown) => thrown);
  expect(error.message).toMatch(new RegExp(`^actions/get\\.ts:${line}: `));
  expect(error.message).toContain(words);
  expect(readdirSync(out)).toEqual([]);
});

test.each([
  ['services: { "editor.read_mind": {} },', 'There is no service "editor.read_mind". There are: documents,'],
  ['services: { "text.read": {}, "sheet.read": {} },', "No host has all of text.read, sheet.read."],
])("an action with %s does not build", async (services, words) => {
  const folder = project(ACTION.replace("examples:", `${services} examples:`));
  await expect(buildPackage(folder, temporaryFolder())).rejects.toThrow(`actions/get.ts:1: ${words}`);
});

test("a mistake in package.ts is reported at its member", async () => {
  const folder = project(ACTION, PACKAGE.replace("example.com", "example.com/v1"));
  await expect(buildPackage(folder, temporaryFolder())).rejects.toThrow(/^package\.ts:4: "origin"/);
});

test.each([
  ['{ 403: ["slow"] }', "Put quotes"],
  ['{ "200": ["slow"] }', "a status from 400 to 499"],
  ['["slow"]', "a status from 400 to 499"],
])("throttled: %s is explained", async (value, words) => {
  const folder = project(ACTION, PACKAGE.replace("origin:", `throttled: ${value}, origin:`));
  await expect(buildPackage(folder, temporaryFolder())).rejects.toThrow(words);
});

test.each(["beforeSend(): void {}", "explainError(status: i32): string { return '' }"])(
  "the hook %s is reported at its line",
  async (hook) => {
    const folder = project(ACTION, `${PACKAGE}\nexport function ${hook}`);
    await expect(buildPackage(folder, temporaryFolder())).rejects.toThrow(
      /^package\.ts:6: \w+ is a function that takes/,
    );
  },
);

test("a sign-in that could never work is refused", async () => {
  const credential = `credential: {
    vendor: "tiny", handle: "key", injection: { type: "header", name: "authorization" },
    auth: { method: "api_key", display_name: "Tiny" } },`;
  const folder = project(ACTION, PACKAGE.replace("origin:", `${credential} origin:`));
  await expect(buildPackage(folder, temporaryFolder())).rejects.toThrow(/^package\.ts:6: .*fields/);
});

test("an argument cannot go into a body in a spelling that its class does not give the service", async () => {
  const action = ACTION.replace("size: i32 = 5;", "size: i32 = 5; to: Address[] = [];")
    .replace('"GET /items", {', '"POST /items", { json: { to: "{to}" },')
    .concat("class Address { postalCode!: string }");
  await expect(buildPackage(project(action), temporaryFolder())).rejects.toThrow(
    /^actions\/get\.ts:6: "\{to\}" would send "postal_code"/,
  );
});

test("a name that two open values share cannot be given twice", async () => {
  const action = ACTION.replace('"GET /items", {', '"POST /items", { json: { to: { page: "*" } },').replace(
    '.with("page", 1)',
    '.with("page", 1).with("page", 2)',
  );
  await expect(buildPackage(project(action), temporaryFolder())).rejects.toThrow(
    /^actions\/get\.ts:14: "page" is given twice.*query\.page, json\.to\.page/,
  );
});

test("a payload goes nowhere but into a whole body", async () => {
  const action = ACTION.replace("size: i32 = 5;", "size: i32 = 5; body: Payload | null = null;").replace(
    '"GET /items", {',
    '"POST /items", { text: "{body}", headers: { "x-copy": "{body}" },',
  );
  await expect(buildPackage(project(action), temporaryFolder())).rejects.toThrow("use it nowhere else");
});

test("classes in files of any name are known to the build", async () => {
  const action = `import { Note } from "../mes données/it's é";\n${ACTION.replace('"page", 1', '"page", new Note()')}`;
  const folder = project(action);
  mkdirSync(join(folder, "mes données"));
  writeFileSync(join(folder, "mes données", "it's é.ts"), "export class Note { size: i32 = 1 }");
  expect((await buildPackage(folder, temporaryFolder())).actions).toEqual(["get"]);
});

test("a build does not replace folders that it did not write", async () => {
  const out = temporaryFolder();
  mkdirSync(join(out, "schemas"));
  await expect(buildPackage(project(ACTION), out)).rejects.toThrow("Name another folder");
});

test("a host that differs by person is explained", async () => {
  const build = (...source) => buildPackage(project(...source), temporaryFolder());
  const advice = 'origin: "https://{site}"';
  await expect(build(ACTION.replace("GET /", "GET https://{site}.example.com/"))).rejects.toThrow(advice);
  await expect(build(ACTION, PACKAGE.replace("//api.", "//{site}."))).rejects.toThrow(advice);
});
