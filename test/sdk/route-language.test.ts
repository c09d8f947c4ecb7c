// What the SDK writes for each kind of rule is what the host admits. test/egress/route-language.test.ts has the refusals.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { fuzz } from "../../host/authoring/fuzz/fuzz.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { loadPackages } from "../../host/node/packages/load.ts";
import { createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { temporaryFolder } from "../support/cli.ts";

const { folder } = await buildPackage("test/fixtures/route-sample", temporaryFolder(), { debug: true });
const harness = await createHarness({ package: folder });
afterAll(() => harness.close());

async function sent(action: string, params: object, count = 1) {
  const { result, requests } = await harness.call(`routes.${action}`, params, Array(count).fill({ json: {} }));
  expect(result).toEqual({ ok: true, output: {} });
  expect(requests).toHaveLength(count);
  return requests;
}
const bodyOf = async (action: string, params: object) => JSON.parse((await sent(action, params))[0].body);

test("a list is written element by element, beside the handler's own items", async () => {
  const edits = [{ find: "a", tags: ["x", "y"] }, { find: "b", match_case: false, tags: [] }, { find: "c" }];
  expect(await bodyOf("edit", { edits, bold: true, rows: [[1, "2", null], []] })).toEqual({
    requests: [
      { text: "a", matchCase: true, tags: ["#x", "#y"] },
      { text: "b", matchCase: false, tags: [] },
      { text: "c", matchCase: true },
      { bold: 1 },
      { bold: 2 },
    ],
    rows: [{ cells: [{ value: 1 }, { value: "2" }, { value: null }] }, { cells: [] }],
  });
});

test("a member of an argument goes where the API wants it, and null only where it is a value", async () => {
  const params = { address: { postal_code: "9" }, due: null, note: null };
  expect(await bodyOf("edit", params)).toEqual({ postalCode: "9", due: null });
  expect(await bodyOf("edit", { address: {} })).toEqual({});
  expect(await bodyOf("edit", { rows: null, note: "" })).toEqual({ rows: null, note: { type: "doc", text: "" } });
});

test("a body that is one argument is sent as it came, or not at all", async () => {
  expect(await bodyOf("put", { body: [{ camelCase: null }] })).toEqual([{ camelCase: null }]);
  expect((await sent("put", {}))[0].body).toBe("");
  expect((await sent("charge", {}))[0].body).toBe("");
});

test("one write for each element, at a path of several segments", async () => {
  const items = [{ path: "/a b/é:x(1)" }, { path: "c/" }, { path: "c" }];
  expect((await sent("remove", { items }, 3)).map(({ url }) => new URL(url).pathname)).toEqual([
    "/files/a%20b/%C3%A9%3Ax%281%29:gone",
    "/files/c:gone",
    "/files/c:gone",
  ]);
});

test.each(["", "/", "a//b", "a/../b", "..", "a/."])("the path %j is refused", async (path) => {
  const { result } = await harness.call("routes.remove", { items: [{ path }] });
  expect(result.error).toMatchObject({ code: "invalid_parameters", message: expect.stringContaining("items.path") });
});

test("a form from one argument, with numbered lists", async () => {
  const body = { amount: 5, items: [{ price: "p", rates: ["a"] }], metadata: { "a b": "&" }, none: [], blank: "" };
  const [request] = await sent("charge", { body, expand: ["customer"] });
  expect(decodeURIComponent(request.url)).toBe("https://api.example.com/charges?expand[0]=customer");
  expect([...new URLSearchParams(request.body)].map((pair) => pair.join("="))).toEqual([
    ...["amount=5", "items[0][price]=p", "items[0][rates][0]=a", "metadata[a b]=&", "none=", "blank="],
  ]);
});

test("any object can be a form", async () => {
  const key = fc.stringMatching(/^[a-z. &=é]{1,3}$/).filter((name) => name !== "...");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.string(),
      fc.integer(),
      fc.constant(null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const property = fc.asyncProperty(
    fc.dictionary(key, value, { maxKeys: 4 }),
    async (body) => void (await sent("charge", { body })),
  );
  await fc.assert(property, { seed: 2027, numRuns: 200 });
});

test("a mail is encoded whole, and no value can add a header", async () => {
  const mail = { to: "a@example.com", subject: "Grüße\n", body: "x\r\n???>>>" };
  const textOf = async (params) => Buffer.from((await bodyOf("mail", params)).raw, "base64url").toString();
  const rest = `Subject: =?utf-8?B?${Buffer.from(mail.subject).toString("base64")}?=\r\n\r\n${mail.body}`;
  expect(await textOf(mail)).toBe(`To: a@example.com\r\n${rest}`);
  expect(await textOf({ ...mail, cc: [] })).toBe(`To: a@example.com\r\n${rest}`);
  expect(await textOf({ ...mail, cc: ["b", "c"] })).toBe(`To: a@example.com\r\nCc: b,c\r\n${rest}`);
  const { result } = await harness.call("routes.mail", { ...mail, cc: ["b\r\nBcc: x"] });
  expect(result.error.message).toContain('"cc" must be one line');
});

test("a POST that reads is sent twice, with each encoding", async () => {
  const [, request] = await sent("search", { sheet: "Ann's <a>", ids: [1, 2], filter: { k: "é" } }, 2);
  expect(decodeURIComponent(request.url)).toBe(
    `https://api.example.com/values/'Ann''s <a>'!A20:find?ids=1,2&json={"k":"é"}&where[has][k]=é`,
  );
  expect(request.body).toBe("<name>Ann&apos;s &lt;a&gt;</name>");
});

test("a 200 that the package knows as a failure fails the call", async () => {
  const { result } = await harness.call("routes.put", {}, [{ json: { ok: false, error: "no_channel" } }]);
  expect(result.error).toMatchObject({ kind: "client", code: "api_error", message: "Example says: no_channel" });
});

test("the fuzzer's own reading of the rules agrees with the host's", async () => {
  const [subject] = await loadPackages([folder], undefined);
  for await (const { findings, unreached } of fuzz(subject, createNodeSandbox(), { seed: 1, cases: 100 })) {
    expect([
      ...findings.map(({ problem, case: { params } }) => `${problem} ${JSON.stringify(params)}`),
      ...unreached,
    ]).toEqual([]);
  }
});
