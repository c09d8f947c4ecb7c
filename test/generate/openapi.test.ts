// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a description may hold anything.
import { describe, expect, test } from "vitest";
import { openApi, running } from "./support.ts";

const text = { type: "string" };
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const query = (name: string, schema: object, rest = {}) => ({ name, in: "query", schema, ...rest });
const body = (type: string, schema: object, rest = {}) => ({ content: { [type]: { schema, ...rest } } });
const object = (properties: object, rest = {}) => ({ type: "object", properties, ...rest });
const json = (schema: object) => body("application/json", schema);
const id = { name: "itemId", in: "path", required: true, schema: text };
/** Eight objects deep, with three members at each level. */
const nested = (depth: number): object =>
  depth === 0 ? text : object({ a: nested(depth - 1), b: nested(depth - 1), c: nested(depth - 1) });
const HOSTILE = 'a */ import x from "y"; /** @minLength 9 `${z}` {w} \\ " \u2028\u202e\u001b[2J';

const shop = await running(
  openApi(
    {
      "/items": {
        get: {
          operationId: "items/list-all",
          parameters: [
            query("pageSize", { type: "integer", maximum: 100, default: 30 }),
            query("tag", { type: "array", items: text }),
            query("ids", { type: "array", items: { type: "integer" } }, { explode: false }),
            query("price", object({ lt: { type: "number" } }), { style: "deepObject" }),
            query("sort", object({ sortBy: text })),
            query("$filter", text),
            query("action", text),
            query("default", { type: "boolean" }),
            { name: "where", in: "query", ...json(object({ a: text })) },
            { name: "X-Trace-Id", in: "header", schema: text },
            { name: "X-Api-Key", in: "header", required: true, schema: text },
            { name: "session", in: "cookie", schema: text },
          ],
        },
        post: {
          operationId: "createItem",
          summary: "Create an item",
          requestBody: { ...json(ref("Item")), required: true },
        },
      },
      "/items/{itemId}": {
        parameters: [id],
        patch: { operationId: "updateItem", requestBody: body("application/merge-patch+json", ref("Item")) },
        delete: {},
      },
      "/files/{path}": {
        get: {
          operationId: "readFile",
          parameters: [{ name: "path", in: "path", schema: text, "x-multi-segment": true }],
          responses: { 200: body("text/csv", text) },
        },
        put: { operationId: "writeFile", requestBody: body("text/markdown; charset=utf-8", text) },
      },
      "/charges": {
        post: {
          operationId: "PostCharges",
          parameters: [{ name: "Idempotency-Key", in: "header", required: true, schema: text }],
          requestBody: body(
            "application/x-www-form-urlencoded",
            object({
              expand: { type: "array", items: text },
              lines: { type: "array", items: object({ unitAmount: { type: "integer" } }) },
              metadata: {
                anyOf: [
                  { type: "object", additionalProperties: text },
                  { type: "string", enum: [""] },
                ],
              },
            }),
            { encoding: { expand: { style: "deepObject" } } },
          ),
        },
      },
      "/notes": {
        post: {
          operationId: "postNote",
          requestBody: body("multipart/form-data", object({ title: text, about: object({ a: text }) })),
        },
      },
      "/deep": { post: { operationId: "postDeep", requestBody: json(nested(8)) } },
      "/odd": {
        post: {
          operationId: `9 ${HOSTILE}`,
          summary: HOSTILE,
          description: HOSTILE,
          requestBody: json(
            object(
              {
                "*/ @x y": {
                  type: "string",
                  description: HOSTILE,
                  default: HOSTILE,
                  pattern: "^a*/$",
                  format: HOSTILE,
                },
                "+1": { enum: [HOSTILE, "", "a\nb"] },
                class: object({ 'quo"te': text }),
                constructor: text,
              },
              { title: HOSTILE },
            ),
          ),
        },
      },
    },
    {
      info: { title: HOSTILE, description: HOSTILE },
      security: [{ key: [] }],
      components: {
        securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Api-Key" } },
        schemas: {
          Named: object({ displayName: text, id: { ...text, readOnly: true } }, { required: ["displayName", "id"] }),
          Item: {
            allOf: [
              ref("Named"),
              object({
                dueAt: { type: ["string", "null"] },
                owner: { oneOf: [text, { type: "integer" }], nullable: true },
                parts: { type: "array", items: ref("Item") },
              }),
            ],
          },
        },
      },
    },
  ),
);

describe("a request", () => {
  test("spells each parameter as the API does, and has the key", async () => {
    const { request } = await shop.call("items_list_all", {
      ...{ page_size: 5, ids: [1, 2], price: { lt: 1.5 }, sort_by: "name", filter: "a&b" },
      ...{ action_query: "x", default: false, where: { a: "b" }, x_trace_id: "t" },
    });
    const url = new URL(`${request?.url}`);
    expect(url.origin + url.pathname).toBe("https://api.example.com/v1/items");
    expect(Object.fromEntries(url.searchParams)).toEqual({
      ...{ pageSize: "5", ids: "1,2", "price[lt]": "1.5", sortBy: "name", $filter: "a&b" },
      ...{ action: "x", default: "false", where: '{"a":"b"}' },
    });
    expect(request?.headers).toMatchObject({ "x-trace-id": "t", "x-api-key": "test-token" });
  });

  test("leaves defaults to the API", async () => {
    expect((await shop.call("items_list_all", {})).request?.url).toBe("https://api.example.com/v1/items");
  });

  test("repeats the name of a list, even beside a deep object", async () => {
    expect((await shop.call("items_list_all", { tag: ["a", "b"] })).request?.url).toMatch(/\?tag=a&tag=b$/);
  });

  test.each([
    { displayName: "a", dueAt: null, owner: null },
    { displayName: "a", owner: 7, parts: [] },
    { displayName: "a", owner: "ana", parts: [{ displayName: "b", parts: [{ displayName: "c", dueAt: null }] }] },
  ])("has the body %j exactly", async (sent) => {
    const { request } = await shop.call("update_item", { item_id: "a/b", body: sent });
    expect(request).toMatchObject({ method: "PATCH", url: "https://api.example.com/v1/items/a%2Fb" });
    expect(request?.headers["content-type"]).toBe("application/merge-patch+json");
    expect(JSON.parse(`${request?.body}`)).toEqual(sent);
  });

  test("may lack a body that is optional", async () => {
    expect((await shop.call("update_item", { item_id: "a" })).result.ok).toBe(true);
    expect((await shop.call("post_charges", {})).result.ok).toBe(true);
  });

  test.each([{}, { body: {} }, { body: { display_name: "a" } }, { body: { displayName: "a", id: "1" } }])(
    "is not sent for %j",
    async (params) => {
      expect(await shop.call("create_item", params)).toMatchObject({
        request: undefined,
        result: { error: { code: "invalid_parameters" } },
      });
    },
  );

  test("has a form with objects and numbered lists", async () => {
    const { request } = await shop.call("post_charges", {
      body: { expand: ["a"], lines: [{ unitAmount: 5 }], metadata: "" },
    });
    expect(decodeURIComponent(`${request?.body}`)).toBe("expand[0]=a&lines[0][unitAmount]=5&metadata=");
    expect(request?.headers["idempotency-key"]).toMatch(/.{16}/);
  });

  test("has text or parts", async () => {
    const { request } = await shop.call("write_file", { path: "a", body: "# Hi\n" });
    expect(request).toMatchObject({ body: "# Hi\n", headers: { "content-type": "text/markdown" } });
    const parts = (await shop.call("post_note", { body: { title: "Hi", about: { a: "b" } } })).request?.body;
    expect(parts).toMatch(/name="title".*\r\n\r\nHi\r\n.*name="about".*\r\n\r\n\{"a":"b"\}\r\n/s);
  });

  test("keeps the slashes of a path that the description allows them in, and never climbs", async () => {
    expect((await shop.call("read_file", { path: "a b/c.csv" })).request?.url).toMatch(/\/files\/a%20b\/c\.csv$/);
    expect((await shop.call("read_file", { path: "../items" })).request).toBeUndefined();
  });

  test("has objects that are too deep to describe", async () => {
    const sent = { a: { b: { c: { a: { b: { c: { a: { b: "x" } } } } } } } };
    expect((await shop.call("post_deep", { body: sent })).request?.body).toBe(JSON.stringify(sent));
    expect(shop.notes.join()).toContain("post_deep: its deepest objects");
  });
});

describe("a reply", () => {
  test("is passed on whole, with its links", async () => {
    const reply = { json: [{ anyName: null, list: [] }], headers: { link: '<https://a.example/2>; rel="next"' } };
    const output = { status: 200, body: reply.json, link: reply.headers.link };
    expect((await shop.call("items_list_all", {}, reply)).result).toEqual({ ok: true, output });
  });

  test("may be empty, or text where the description says so", async () => {
    expect((await shop.call("delete_items_item_id", { item_id: "a" }, { status: 204 })).result).toEqual({
      ok: true,
      output: { status: 204 },
    });
    expect((await shop.call("read_file", { path: "a" }, { body: "a,b" })).result).toMatchObject({
      output: { body: "a,b" },
    });
  });

  test.each([
    [{ status: 422, json: { message: "No" } }, "api_status_422"],
    [{ body: "<html>" }, "malformed_reply"],
  ])("%j is a failure", async (reply, code) => {
    expect((await shop.call("items_list_all", {}, reply)).result).toMatchObject({ error: { code } });
  });
});

describe("the package", () => {
  const { tools } = shop.built("toolcell.json");

  test("leaves nothing free in any route", () => {
    expect(Object.keys(tools)).toHaveLength(10);
    for (const { routes } of Object.values<{ routes: object }>(tools))
      expect(JSON.stringify(routes)).not.toContain("*");
  });

  test("says what a write does, and keeps a deletion out of wildcard grants", () => {
    expect(tools["shop.create_item"]).toMatchObject({ preview: [{ text: "Create an item." }] });
    expect(tools["shop.create_item"].sensitive).toBeUndefined();
    expect(tools["shop.delete_items_item_id"].sensitive).toBe(true);
  });

  test("shares the class of two actions", () => {
    expect(shop.source("types/item.ts")).toContain("export class Item {");
    expect(shop.source("actions/create_item.ts")).toContain('import { Item } from "../types/item";');
  });

  test("names a parameter that it lacks", () => {
    expect(shop.notes).toContain("items_list_all: a route cannot send its cookie parameter session.");
  });

  test("keeps a description's text as text", async () => {
    const name = `${shop.actions.at(-1)}`;
    const { properties } = shop.built(`schemas/shop/${name}.input.v1.json`).properties.body;
    expect(properties["*/ @x y"]).toEqual({
      type: "string",
      description: expect.stringContaining(HOSTILE.slice(0, -7)),
    });
    expect(properties["+1"].enum).toEqual([HOSTILE, "", "a\nb"]);
    const sent = { "*/ @x y": "", "+1": HOSTILE, class: { 'quo"te': 1 }, constructor: "c" };
    expect(JSON.parse(`${(await shop.call(name, { body: sent })).request?.body}`)).toEqual(sent);
    expect(shop.source(`actions/${name}.ts`) + shop.source("package.ts")).toMatch(/^[\n -~]*$/);
  });
});
