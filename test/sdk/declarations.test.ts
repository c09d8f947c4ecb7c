// What an author declares reaches the loaded definition, and the request.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { checkRequest } from "../../host/core/egress/request.ts";
import { Permits } from "../../host/core/routes/permits.ts";
import { loadPackage } from "../../host/node/packages/load.ts";
import { temporaryFolder } from "../support/cli.ts";

const PACKAGE = `import { definePackage } from "toolcell/guest/sdk";
definePackage({
  id: "tiny", name: "Tiny", version: "1.0.0", description: "Tiny.", origin: "https://api.example.com",
  credential: {
    vendor: "tiny", handle: "key", injection: { type: "header", name: "x-key" },
    audiences: ["https://docs.example.com", "https://unused.example.com"],
    auth: { method: "api_key", display_name: "Tiny", fields: [{ handle: "key", label: "Key" }] },
  },
});`;

const ACTIONS = {
  download: `
    const get = route<Empty>("GET https://docs.example.com/export", { redirects: ["*.content.example"] });
    /** Download. */
    export function run(input: Empty): Empty { return get.send(); }`,
  replace: `
    const current = route<Empty>("GET /file");
    const put = route<Empty>("PUT https://docs.example.com/file", {
      precondition: "{current.meta.version}", noFormulas: { "{current.type}": "sheet" } });
    /** Replace. */
    export function run(input: Empty): Empty { current.send(); return put.send(); }`,
  mail: String.raw`
    class Input { subject!: string; body!: string; list: bool = false }
    const mail = route<Empty>("POST /mail", { text: "Subject: {subject}\r\n\r\n{body}" });
    const list = route<Empty>("POST /list", { text: "{subject}\n{body}", multiline: ["subject"] });
    /** Mail. */
    export function run(input: Input): Empty { return input.list ? list.send() : mail.send(); }`,
  pay: `
    class Input { meta!: Json }
    const pay = route<Empty>("POST /pay", { query: { meta: "{meta}" }, form: { free: "*", page: { size: 5, at: "*" } } });
    /** Pay. */
    export function run(input: Input): Empty { return pay.with("free", input.meta).with("page[at]", 2).send(); }`,
  move: `
    class Input { twice: bool = false }
    const move = route<Empty>("POST /move/*/*", { json: { from: { index: "*" }, to: { index: "*" } } });
    /** Move. */
    export function run(input: Input): Empty {
      const request = move.with("path.1", "a").with("path.2", "b");
      if (input.twice) return request.with("index", 1).with("index", 2).send();
      return request.with("json.from.index", 1).with("json.to.index", 2).send();
    }`,
  count: `
    class Input { n: i64 = 0 }
    class Count { n!: i64 }
    const count = route<Count>("GET /count", { query: { n: "{n}" } });
    /** Count. */
    export function run(input: Input): Count { return count.send(); }`,
  label: `
    class Input { /** @enum "won't fix" "false positive" open */ reason!: string }
    /** Label. */
    export function run(input: Input): Input { return input; }`,
};

const project = temporaryFolder();
mkdirSync(join(project, "actions"));
writeFileSync(join(project, "package.ts"), PACKAGE);
for (const [name, code] of Object.entries(ACTIONS)) {
  writeFileSync(
    join(project, "actions", `${name}.ts`),
    `import { Empty, Json, route } from "toolcell/guest/sdk";${code}`,
  );
}
const { folder } = await buildPackage(project, temporaryFolder(), { debug: true });
const { definition } = await loadPackage(folder, undefined);
const tool = (name: string) => definition.tools.find(({ id }) => id === `tiny.${name}`);
const request = (method: string, url: string) => checkRequest({ method, url, headers: {} });

test("a tool has the credential only for the audiences that its routes use", () => {
  const audiences = (name: string) => tool(name).credentials.map((need) => need.audience);
  expect(audiences("download")).toEqual(["https://docs.example.com"]);
  expect(audiences("replace")).toEqual(["https://api.example.com", "https://docs.example.com"]);
  expect(tool("replace").networkTargets).toEqual([]);
});

test("a read may be redirected to the hosts that it names", () => {
  const permits = new Permits(tool("download"), {});
  expect(permits.admitRedirect(request("GET", "https://a.content.example/x"))).toBe("target");
  expect(() => permits.admitRedirect(request("GET", "https://a.other.example/x"))).toThrow("redirected");
});

test("a write's permit carries its precondition", () => {
  const permit = new Permits(tool("replace"), {}).admit(request("PUT", "https://docs.example.com/file"));
  expect(permit.precondition).toMatchObject({ root: "current", path: ["meta", "version"] });
});

test.each([
  ["{}", true],
  ['{"type":"sheet"}', true],
  ['{"type":"text"}', false],
])("after the reply %s, a write's permit has noFormulas: %s", (reply, expected) => {
  const permits = new Permits(tool("replace"), {});
  permits.noteReply(permits.admit(request("GET", "https://api.example.com/file")), Buffer.from(reply));
  expect(permits.admit(request("PUT", "https://docs.example.com/file")).noFormulas).toBe(expected);
});

const harness = await createHarness({ package: folder });
afterAll(() => harness.close());
const call = (name: string, params: object, reply = {}) => harness.call(`tiny.${name}`, params, [reply]);

describe("an argument before a line break", () => {
  test.each(["\r\n", "\n", "\r"])("cannot hold %j", async (lineBreak) => {
    const { result, requests } = await call("mail", { subject: `Hi${lineBreak}Bcc: eve@example.com`, body: "" });
    expect(result.error).toMatchObject({ code: "invalid_parameters", message: expect.stringContaining('"subject"') });
    expect(requests).toEqual([]);
  });

  test("may where the route says so, and the last one always may", async () => {
    expect((await call("mail", { subject: "a", body: "b\nc" })).requests[0].body).toBe("Subject: a\r\n\r\nb\nc");
    expect((await call("mail", { subject: "a\nb", body: "c", list: true })).requests[0].body).toBe("a\nb\nc");
  });
});

test("an object in a query or a form is sent as name[key]=value", async () => {
  const meta = { a: "x&y", none: null, deep: { tags: ["p", "q"] }, items: [{ n: 1 }, { n: 2 }] };
  const [{ url, body }] = (await call("pay", { meta })).requests;
  const fields = (name) =>
    `${name}[a]=x&y ${name}[deep][tags]=p ${name}[deep][tags]=q ${name}[items][0][n]=1 ${name}[items][1][n]=2`;
  const read = (text) => [...new URLSearchParams(text)].map((pair) => pair.join("=")).join(" ");
  expect(read(new URL(url).search)).toBe(fields("meta"));
  expect(read(body)).toBe(`${fields("free")} page[size]=5 page[at]=2`);
  expect((await call("pay", { meta: {} })).requests[0].url).toBe("https://api.example.com/pay");
  expect((await call("pay", { meta: { "a][b": 1 } })).result.error.code).toBe("invalid_parameters");
});

test("two open values of one name each get their own, or nothing is sent", async () => {
  expect((await call("move", {})).requests).toMatchObject([
    { url: "https://api.example.com/move/a/b", body: '{"from":{"index":1},"to":{"index":2}}' },
  ]);
  const { result, requests } = await call("move", { twice: true });
  expect([result.error?.message, requests]).toEqual([expect.stringContaining('"index" is given twice'), []]);
});

test("an i64 is exact, or the call fails", async () => {
  const count = async (n: string, params = {}) => (await call("count", params, { body: `{"n":${n}}` })).result;
  expect((await count("9007199254740991")).output).toEqual({ n: 9007199254740991 });
  expect((await count('"-12"')).output).toEqual({ n: -12 });
  for (const n of ["1234567890123456789", '"1234567890123456789"', "-9007199254740993"]) {
    expect((await count(n)).error?.message).toContain("would be rounded");
  }
  for (const n of ['"12 "', '""', '"1x"']) expect((await count(n)).error?.code).toBe("malformed_reply");
  expect((await count("1", { n: 2 ** 60 })).error?.code).toBe("invalid_parameters");
});

test("@enum takes quoted text", async () => {
  expect(tool("label").inputSchema.properties.reason.enum).toEqual(["won't fix", "false positive", "open"]);
  expect((await call("label", { reason: "won't fix" })).result.output).toEqual({ reason: "won't fix" });
});
