import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { generated, openApi, specFile } from "./support.ts";

const PING = { "/ping": { get: { operationId: "ping" } } };
const posting = (type: string, schema: object) => ({ post: { requestBody: { content: { [type]: { schema } } } } });
const MANY = openApi(
  Object.fromEntries(
    Array.from({ length: 41 }, (_, index) => [
      `/things/${index}`,
      { get: { operationId: `getThing${index}`, tags: [index < 3 ? "Few" : "Most"] } },
    ]),
  ),
);

describe("reading", () => {
  test("YAML with anchors, a byte order mark and CRLF gives what JSON gives", () => {
    const yaml = `\ufeffopenapi: 3.0.3
info: { title: Shop }
servers: [{ url: "https://api.example.com/v1" }]
x-shared: &shared { operationId: ping }
paths:
  /ping:
    get: { <<: *shared }`.replaceAll("\n", "\r\n");
    for (const path of ["package.ts", "actions/ping.ts"]) {
      expect(generated(yaml).source(path)).toBe(generated(openApi(PING)).source(path));
    }
  });

  test.each([
    ['{ "openapi": ', "not valid JSON"],
    ["a: [", "not valid YAML"],
    [{ swagger: "2.0" }, "Convert it to OpenAPI 3"],
    [{ name: "a package" }, "is not OpenAPI"],
    [openApi({}), "no operations"],
    [openApi(PING, { servers: [{ url: "/v1" }, { url: "http://example.com" }] }), "--server"],
  ])("%j is refused", (spec, words) => {
    expect(() => generated(spec)).toThrow(words);
  });

  test("--server replaces the description's", () => {
    const project = generated(openApi(PING, { servers: [] }), { server: "https://shop.example.com/api" });
    expect(project.source("package.ts")).toContain('origin: "https://shop.example.com"');
    expect(project.source("actions/ping.ts")).toContain('"GET /api/ping"');
  });

  test("aliases that multiply or hold themselves take no time", () => {
    const levels = Array.from(
      { length: 40 },
      (_, at) => `x-${at + 1}: &s${at + 1} { properties: { a: *s${at}, b: *s${at} } }`,
    );
    const project = generated(`openapi: 3.1.0
servers: [{ url: "https://api.example.com" }]
x-0: &s0 { type: string }
${levels.join("\n")}
x-loop: { allOf: [{ $ref: "#/x-loop" }] }
paths:
  /wide: { post: { requestBody: { content: { application/json: { schema: *s40 } } } } }
  /loop: { post: { requestBody: { content: { application/json: { schema: { $ref: "#/x-loop" } } } } } }`);
    expect(project.actions).toEqual(["post_wide"]);
    expect(project.leftOut).toEqual([expect.stringContaining("defined by itself")]);
  });
});

test.each([
  [
    "/a",
    posting("application/json", { $ref: "https://example.com/a.json" }),
    "https://example.com/a.json is not in this file",
  ],
  ["/a", posting("application/json", { $ref: "./spec#/info" }), "is not in this file"],
  ["/a", { $ref: "paths/a.yaml" }, "is not in this file"],
  ["/a", posting("image/png", {}), "its body is binary"],
  [
    "/a",
    posting("multipart/form-data", { properties: { a: { type: "string", format: "binary" } } }),
    "a file to upload",
  ],
  ["/a", { get: { responses: { 200: { content: { "application/pdf": {} } } } } }, "not JSON or text"],
  ["/a", { get: { responses: { 302: {} } } }, "redirect"],
  ["/a", { get: { parameters: [{ name: "a", in: "cookie", required: true }] } }, "cookie parameter a"],
  ["/a", { get: { parameters: [{ name: "a?", in: "query", required: true }] } }, "query parameter a?"],
  ["/a", { options: {} }, "method OPTIONS"],
  ["/a/*", { delete: {} }, "characters that a route cannot hold"],
  ["/a/../b", { delete: {} }, "characters that a route cannot hold"],
])("%s with %j is left out, and named", (path, item, why) => {
  const { actions, leftOut } = generated(openApi({ ...PING, [path]: item }));
  expect(actions).toEqual(["ping"]);
  expect(leftOut).toEqual([expect.stringContaining(` ${path}): `)]);
  expect(leftOut[0]).toContain(why);
});

describe("choosing", () => {
  test("past 40 operations, it lists the tags", () => {
    expect(() => generated(MANY)).toThrow(/41 operations.*--include.*Few \(3\), Most \(38\)/s);
  });

  test.each([
    [["few"], 3],
    [["get_thing1*"], 11],
    [["getThing7", "/things/8, GET /things/9"], 3],
    [["*"], 41],
  ])("--include %j takes %i", (include, count) => {
    expect(generated(MANY, { include }).actions).toHaveLength(count);
  });

  test("a pattern that matches nothing is refused", () => {
    expect(() => generated(MANY, { include: ["few", "mots"] })).toThrow('No operation matches "mots"');
  });
});

describe("sign-in", () => {
  const flows = { authorizationCode: { authorizationUrl: "https://id.example.com/a", tokenUrl: "/token" } };
  const secured = (securitySchemes: object, paths: object = PING) =>
    openApi(paths, {
      components: { securitySchemes },
      security: Object.keys(securitySchemes).map((name) => ({ [name]: ["read"] })),
    });

  test.each([
    [{ a: { type: "http", scheme: "basic" }, b: { type: "http", scheme: "Bearer" } }, 'prefix: "Bearer "'],
    [{ a: { type: "apiKey", in: "query", name: "api_key" } }, '{ type: "query_param", name: "api_key" }'],
    [{ a: { type: "oauth2", flows: { clientCredentials: {} } } }, 'label: "Access token"'],
  ])("%j gives %s", (schemes, words) => {
    expect(generated(secured(schemes)).source("package.ts")).toContain(words);
  });

  test.each([
    [{ a: { type: "oauth2", flows } }, /token_endpoint = "https:\/\/api.example.com\/token".*scopes = \[ "read" \]/s],
    [{ a: { type: "http", scheme: "basic" } }, /type = "basic"\s+username = "\{username\}"/],
  ])("%j builds", async (schemes, manifest) => {
    const project = generated(secured(schemes));
    await buildPackage(project.folder, join(project.folder, "dist"));
    expect(project.source("dist/manifest.toml")).toMatch(manifest);
  });

  test("an operation that needs another scheme is left out", () => {
    const schemes = { a: { type: "http", scheme: "bearer" }, b: { type: "mutualTLS" } };
    const { leftOut } = generated(secured(schemes, { ...PING, "/admin": { get: { security: [{ b: [] }] } } }));
    expect(leftOut).toEqual(["get_admin (GET /admin): it needs another sign-in (b)."]);
  });

  test("the scheme is that of the chosen operations", () => {
    const schemes = { a: { type: "http", scheme: "bearer" }, b: { type: "apiKey", in: "header", name: "X-Key" } };
    const only = (name: string) => ({ get: { security: [{ [name]: [] }] } });
    const spec = secured(schemes, { "/a": only("a"), "/b": only("a"), "/c": only("b") });
    expect(generated(spec).actions).toEqual(["get_a", "get_b"]);
    expect(generated(spec, { include: ["/c"] }).source("package.ts")).toContain('name: "x-key"');
  });

  test("with no scheme there is none, unless the API answers 401", () => {
    expect(generated(openApi(PING)).vendor).toBeUndefined();
    expect(generated(openApi({ "/me": { get: { responses: { 401: {} } } } })).vendor).toBe("shop");
  });
});

test("the command reports what it left out as plain text, and writes nothing when it refuses", async () => {
  const folder = join(temporaryFolder(), "shop");
  const refused = await toolcell(["new", folder, "--from", specFile(MANY)]);
  expect(refused.stderr).toContain("--include");
  expect(existsSync(folder)).toBe(false);
  const made = await toolcell(["new", folder, "--from", specFile(openApi({ ...PING, "/\u001b[2J": { get: {} } }))]);
  expect(made.stdout).toMatch(/with 1 action\..*Left out \(1\):\n {2}get_2_j /s);
  expect(made.stdout).not.toContain("\u001b");
  expect(existsSync(join(folder, "package.json"))).toBe(true);
});
