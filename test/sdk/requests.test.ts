// The generated requests meet the host's check of the generated routes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { temporaryFolder } from "../support/cli.ts";
import { SAMPLE } from "./bare-guest.ts";

const { folder } = await buildPackage(SAMPLE, temporaryFolder(), { debug: true });
const harness = await createHarness({ package: folder });
afterAll(() => harness.close());

const FILE = { id: "a", name: "b", mimeType: "folder", parents: ["old"], resourceKey: "k", unknown: [{}] };
const QUERY = "fields=id,name,mimeType&all=true";
const read = (path: string) => readFileSync(join(folder, path), "utf8");
const probe = (what: string, text = "", replies = [{}]) => harness.call("sample.probe", { what, text }, replies);

test("arguments, constants, replies and links fill a route", async () => {
  const params = { file_id: "https://example.com/d/abc?k=key", to: "a&b" };
  const reply = { json: { ...FILE, owners: [{ emailAddress: "owner@example.com" }] } };
  const { result, requests } = await harness.call("sample.move", params, [reply, reply]);
  expect(requests[1]).toMatchObject({
    method: "PATCH",
    url: `https://api.example.com/files/abc?${QUERY}&add=a%26b&remove=old`,
    headers: { authorization: "Bearer test-token", "x-link-key": "key", "content-type": "application/json" },
    body: '{"note":"moved to a&b","labels":{"kind":"a&b"}}',
  });
  const file = { id: "a", name: "b", mime_type: "folder", parents: ["old"], starred: false, is_folder: true };
  expect(result).toEqual({
    ok: true,
    output: { file: { ...file, owners: [{ email: "owner@example.com" }] }, link_count: 1 },
  });
});

test("what is absent is left out, and false is not absent", async () => {
  const { requests } = await harness.call("sample.move", { file_id: "a", starred: false, to: null }, [{ json: FILE }]);
  expect(requests).toMatchObject([
    { url: `https://api.example.com/files/a?${QUERY}`, body: '{"starred":false,"labels":{"kind":"none"}}' },
  ]);
});

test("a list pages, with defaults and repeated names", async () => {
  const pages = [
    { json: { files: [FILE], nextPageToken: "t/1" } },
    { body: `\ufeff${JSON.stringify({ files: [FILE] })}` },
  ];
  const { result, requests } = await harness.call("sample.list", { tags: ["x", "y z"] }, pages);
  expect(requests[1].url).toBe("https://api.example.com/files?pageSize=25&tag=x&tag=y%20z&pageToken=t%2F1");
  expect(result.output.files).toHaveLength(2);
});

test("any text stays text in a path, a form and a part", async () => {
  const hostile = fc.constantFrom("--toolcell0x", "--toolcell1x--", "\r\n", '"', "\\", "%", "&", "+", "?", "#");
  const texts = fc.string({ unit: fc.oneof(hostile, fc.string({ unit: "binary", maxLength: 2 })) });
  const formOf = ({ body, headers }) =>
    new Response(body, { headers: { "content-type": headers["content-type"] } }).formData();
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const form = await formOf((await probe("form", text)).requests[0]);
      expect(Object.fromEntries(form)).toEqual({ text, size: String(text.length), copy: text });
      const fields = await formOf((await probe("fields", text)).requests[0]);
      expect([...fields.keys(), fields.get("title")]).toEqual(["title", "blob", text]);
      const upload = await harness.call("sample.upload", { name: text, content: text }, [{ json: FILE }]);
      const [{ body, headers }] = upload.requests;
      const boundary = headers["content-type"].split("boundary=")[1];
      expect(body.split(`--${boundary}`)[2]).toBe(`\r\nContent-Type: text/plain\r\n\r\n${text}\r\n`);
    }),
    { seed: 2027, numRuns: 100, examples: [[""]] },
  );
  const { requests } = await probe("reply", "a b?#é");
  expect(requests[0].url).toBe("https://other.example.com/any/a%20b%3F%23%C3%A9");
  expect(requests[0].headers.authorization).toBeUndefined();
});

test.each([
  [{ status: 404, json: { reason: "gone" } }, "client", "api_status_404", "Example says: gone"],
  [{ status: 400, body: `<html>${"x".repeat(9000)}` }, "client", "api_status_400", "answered 400. <html>"],
  [{ status: 401 }, "auth_required", "example_api_error_status_401", ""],
  [{ json: { id: "a", mimeType: "c" } }, "operation_failed", "malformed_reply", '"name" is missing'],
  [{ json: { ...FILE, id: 7 } }, "operation_failed", "malformed_reply", '"id" must be a string'],
  [{ body: "<html>" }, "operation_failed", "malformed_reply", "not valid JSON"],
])("a bad reply is a failure (%#)", async (reply, kind, code, words) => {
  const { result } = await harness.call("sample.move", { file_id: "a", starred: true }, [reply]);
  expect(result.error).toEqual({ kind, code, message: expect.stringContaining(words) });
  expect(result.error.message.length).toBeLessThanOrEqual(512);
});

test("headers, text, time and logs reach the other side", async () => {
  expect((await probe("header", "ETag", [{ headers: { etag: "7" } }])).result.output).toEqual({ result: "7" });
  const text = await probe("text", "", [{ body: Uint8Array.of(0xc3, 0xa9, 0xff, 0x41) }]);
  expect(text.result.output).toEqual({ result: "é\ufffdA" });
  expect(Math.abs(Date.parse((await probe("time")).result.output.result) - Date.now())).toBeLessThan(60_000);
  expect((await probe("noted")).events).toContainEqual({ type: "log", level: "warn", message: "noted" });
});

test("a fault in a debug build names its lines", async () => {
  const lines = readFileSync(join(SAMPLE, "actions/probe.ts"), "utf8").split("\n");
  const at = (code: string) => `at actions/probe.ts:${lines.findIndex((line) => line.includes(code)) + 1}`;
  const stack = [at('["only"]'), at("outOfRange(1)"), at("probe(input.what")].join(" ");
  expect((await probe("other")).result.error.message).toContain(`Index out of range ${stack}`);
  expect((await probe("divide")).result.error.message).toContain(`division by zero ${at('"divide"')}`);
});

test("the harness rejects a request that has no reply", async () => {
  await expect(harness.call("sample.list", {})).rejects.toThrow("sent GET https://api.example.com/files?pageSize=25");
});

describe("what the build writes", () => {
  const { tools } = JSON.parse(read("toolcell.json"));

  test("an action gets the routes that it reaches, and not one whose name a local hides", () => {
    expect(Object.keys(tools["sample.move"].routes)).toEqual(["update", "current"]);
    expect(Object.keys(tools["sample.list"].routes)).toEqual(["list"]);
    expect(tools["sample.echo"]).toEqual({ routes: {} });
    expect(tools["sample.delegate"].services).toEqual({ documents: { id: "{file_id}" } });
    expect(tools["sample.upload"].withheld).toEqual(["content"]);
    expect(tools["sample.move"]).toMatchObject({ sensitive: true, ids: { file_id: "file" } });
  });

  test("effects, permission and scopes follow from the routes", () => {
    const entry = (name: string) =>
      read("manifest.toml")
        .split("[[tools]]")
        .find((it) => it.includes(`"sample.${name}"`));
    expect(entry("list")).toMatch(/\[ "network", "use_secret" \].*"allow".*scopes = \[ "read" \]/s);
    expect(entry("move")).toMatch(/"external_write" \].*"ask".*scopes = \[ "write" \]/s);
    expect(entry("echo")).not.toContain("credentials");
  });

  test("schemas and prompts come from classes and comments", () => {
    expect(JSON.parse(read("schemas/sample/move.input.v1.json"))).toEqual({
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      properties: {
        file_id: { type: "string", minLength: 1, description: "The file's id or link." },
        to: { type: "string" },
        starred: { type: "boolean" },
      },
      required: ["file_id"],
      additionalProperties: false,
    });
    expect(read("prompts/sample/move.md")).toMatch(/Move or star a file\.\n\nGive at least.*`action`.*Star it/s);
  });
});
