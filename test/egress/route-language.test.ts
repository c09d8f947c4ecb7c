// A guest that misbehaves, against each kind of rule that binds lists, paths and encoded text.
import { describe, expect, test } from "vitest";
import { API, puppet, reply } from "../support/puppet.ts";

const FORM = { "content-type": "application/x-www-form-urlencoded" };

/** What becomes of each request, in one call. */
async function verdicts(route, params, requests, options = {}) {
  const script = async ({ send }) => {
    const got = [];
    for (const request of requests) got.push(await send(...request));
    return got.map(({ status, code }) => code ?? status);
  };
  const { run, sent } = puppet(script, { tool: { routes: { route } }, ...options });
  const result = await run(params);
  return Object.assign(result.output ?? [result.error.code], { sent });
}

/** Each wrong body is refused, and then the right one is sent. */
async function expectOnly(rules, params, right, wrong, headers = undefined) {
  const requests = [...wrong, right].map((body) => ["POST", "/x", body, headers]);
  const got = await verdicts({ method: "POST", url: `${API}/x`, ...rules }, params, requests);
  expect([...got]).toEqual([...wrong.map(() => "route_not_allowed"), 200]);
}

test("a member of an argument is bound, and null is not the same as absent", async () => {
  const json = { city: "{to.city}", zip: "{to.zip}", due: "{to.due}" };
  const right = { city: "A", due: null };
  await expectOnly({ json }, { to: { city: "A", due: null } }, right, [
    { ...right, city: "B" },
    { ...right, zip: "1" },
    { ...right, due: "" },
    { city: "A" },
  ]);
});

test("$forEach holds each element, in order, once", async () => {
  const json = { all: { $forEach: "{edits}", items: [{ old: "{edits.find}", now: "{edits.replace}" }] } };
  const edits = [
    { find: "a", replace: "1" },
    { find: "b", replace: "2" },
  ];
  const [a, b] = edits.map(({ find, replace }) => ({ old: find, now: replace }));
  const lists = [
    [b, a],
    [a],
    [a, a],
    [a, b, b],
    [],
    [a, { ...b, now: "1" }],
    [a, { ...b, more: 1 }],
    [[a, b]],
    { 0: a, 1: b },
  ];
  await expectOnly({ json }, { edits }, { all: [a, b] }, [{}, ...lists.map((all) => ({ all }))]);
  await expectOnly({ json }, { edits: [] }, { all: [] }, [{}, { all: [a] }]);
  await expectOnly({ json }, {}, {}, [{ all: [] }, { all: null }]);
  await expectOnly({ json }, { edits: null }, { all: null }, [{}, { all: [] }]);
});

test("$ifGiven is there exactly when its argument is", async () => {
  const json = { text: { $ifGiven: "{text}", value: { type: "doc", content: "{text}" } } };
  await expectOnly({ json }, {}, {}, [{ text: { type: "doc" } }, { text: null }, { text: {} }]);
  await expectOnly({ json }, { text: "a" }, { text: { type: "doc", content: "a" } }, [{}, { text: { type: "doc" } }]);
});

test("$listOf takes only its shapes, and only in its place", async () => {
  const json = [
    { $forEach: "{ids}", items: [{ remove: "{ids}" }] },
    { $listOf: [{ bold: "*" }, { text: "{notes.text}" }] },
  ];
  const [first, bold, text] = [{ remove: 1 }, { bold: [5] }, { text: "b" }];
  await expectOnly(
    { json },
    { ids: [1], notes: [{ text: "a" }, { text: "b" }] },
    [first, text, bold, bold],
    [
      [bold],
      [bold, first],
      [first, bold, { remove: 2 }],
      [first, first],
      [first, { text: "c" }],
      [first, { ...bold, ...text }],
      [first, [bold]],
    ],
  );
});

test("long lists fit the budget for matching, and a package cannot make the host search without end", async () => {
  const shapes = Array.from({ length: 12 }, (_, at) => ({ [`kind${at}`]: { range: "*", text: "*" } }));
  const many = Array(5000).fill({ kind11: { range: { start: 1 }, text: "x" } });
  await expectOnly({ json: { $listOf: shapes } }, {}, many, []);
  const json = { $forEach: "{a}", items: [{ $forEach: "{b}", items: [{ $forEach: "{c}", items: [] }] }] };
  const list = Array(5000).fill(0);
  const got = await verdicts({ method: "POST", url: `${API}/x`, json }, { a: list, b: list, c: list }, [
    ["POST", "/x", []],
  ]);
  expect([...got]).toEqual(["route_not_allowed"]);
});

describe("a route with forEach", () => {
  const route = { method: "PUT", url: `${API}/items/{items.id}`, forEach: "{items}", json: { name: "{items.name}" } };
  const put = (id, name) => ["PUT", `/items/${id}`, { name }];
  const items = [
    { id: 1, name: "a" },
    { id: 2, name: "b" },
    { id: 2, name: "b" },
  ];

  test("is sent once for each element, and never with parts of two", async () => {
    const got = await verdicts(route, { items }, [
      put(1, "b"),
      put(3, "a"),
      put(2, "b"),
      put(1, "a"),
      put(1, "a"),
      put(2, "b"),
      put(2, "b"),
    ]);
    expect([...got]).toEqual([
      "route_not_allowed",
      "route_not_allowed",
      200,
      200,
      "route_already_used",
      200,
      "route_already_used",
    ]);
  });

  test("sends nothing for an absent list, or for one that a call could not finish", async () => {
    expect((await verdicts(route, {}, [put(1, "a")])).sent).toEqual([]);
    const got = await verdicts(route, { items }, [put(1, "a")], { limits: { requestsPerCall: 2 } });
    expect([...got, ...got.sent]).toEqual(["too_many_requests"]);
  });
});

describe("a path of several segments", () => {
  const route = { method: "GET", url: `${API}/files/{+path}/info` };
  const get = async (path, ...urls) => [
    ...(await verdicts(
      route,
      { path },
      urls.map((url) => ["GET", url]),
    )),
  ];

  test("is the approved one", async () => {
    const wrong = ["a/info", "a/b/c/info", "a%2Fb/info", "a//b/info", "info", "a/b", "a/b/info/info"];
    const got = await get("a/b", ...[...wrong, "a/b/info"].map((path) => `/files/${path}`));
    expect(got).toEqual([...wrong.map(() => "route_not_allowed"), 200]);
  });

  test.each([
    ["../admin", "/admin/info"],
    ["../admin", "/files/../admin/info"],
    ["../admin", "/files/%2E%2E/admin/info"],
    ["..\\admin", "/files/..%5Cadmin/info"],
    ["a/../b", "/files/b/info"],
    ["", "/files//info"],
    ["a?x=1", "/files/a?x=1/info"],
  ])("cannot lead elsewhere even if %j was approved", async (path, url) => {
    expect(await get(path, url)).toEqual([expect.stringMatching(/route_not_allowed|invalid_request/)]);
  });
});

test("{#name} is only digits, and a quoted name cannot be left", async () => {
  const route = { method: "GET", url: `${API}/v/{sheet|quoted}!A{#row}` };
  const wrong = ["'a''b'!A", "'a''b'!A1x", "'a''b'!A1:Z9", "'a''b'!A-1", "'a'b'!A1", "'c'!A1"];
  const got = await verdicts(
    route,
    { sheet: "a'b" },
    [...wrong, "'a''b'!A12"].map((range) => ["GET", `/v/${range}`]),
  );
  expect([...got]).toEqual([...wrong.map(() => "route_not_allowed"), 200]);
});

describe("a form", () => {
  test("from one argument holds its members and no others", async () => {
    const right = "a=1&b[c][0]=x&b[c][1]=y&page=2";
    const wrong = [
      `${right}&z=1`,
      `${right}&a=1`,
      `${right}&b=`,
      `${right}&...[a]=1`,
      "a=1&b[c]=x&b[c]=y",
      "a=1&b[c][1]=x&b[c][0]=y",
      "a=1",
      "...=1",
    ];
    await expectOnly(
      { form: { "...": "{body}", page: "*" }, lists: "numbered" },
      { body: { a: 1, b: { c: ["x", "y"] } } },
      right,
      wrong,
      FORM,
    );
  });

  test("holds a list of objects element by element", async () => {
    const form = { items: { $forEach: "{lines}", items: [{ price: "{lines.id}" }] } };
    const right = "items[0][price]=a&items[1][price]=b";
    const wrong = [
      `${right}&items[1][tax]=0`,
      `${right}&items[1]=x`,
      "items[0][price]=a&items[2][price]=b",
      "items[0][price]=a",
      "items=a&items=b",
    ];
    await expectOnly({ form }, { lines: [{ id: "a" }, { id: "b" }] }, right, wrong, FORM);
  });

  test("spells a list in one way", async () => {
    const [repeated, numbered] = ["a=x&a=y", "a[0]=x&a[1]=y"];
    await expectOnly({ form: { a: "{a}" } }, { a: ["x", "y"] }, repeated, [numbered], FORM);
    await expectOnly({ form: { a: "{a}" }, lists: "numbered" }, { a: ["x", "y"] }, numbered, [repeated, "a=x,y"], FORM);
  });
});

describe("a mail in base64url", () => {
  const json = { raw: { $base64url: { $join: ["To: {to}", "\r\n", "Cc: {cc}\r\n", "\r\n{body}"] } } };
  const raw = (text) => ({ raw: Buffer.from(text).toString("base64url") });

  test("keeps its recipients", async () => {
    const right = raw("To: a\r\nCc: c\r\n\r\n???>>");
    await expectOnly({ json }, { to: "a", cc: "c", body: "???>>" }, right, [
      raw("To: b\r\nCc: c\r\n\r\n???>>"),
      raw("To: a\r\n\r\n???>>"),
      raw("To: a\r\nCc: c\r\nBcc: x\r\n\r\n???>>"),
      ...[`${right.raw}=`, ` ${right.raw}`, `${right.raw}=${right.raw}`, right.raw.replace("_", "/")].map((text) => ({
        raw: text,
      })),
      {},
    ]);
  });

  test("is refused if a recipient holds a line break", async () => {
    const to = "a\r\nBcc: x";
    const got = await verdicts({ method: "POST", url: `${API}/x`, json }, { to, body: "" }, [
      ["POST", "/x", raw(`To: ${to}\r\n\r\n`)],
    ]);
    expect([...got]).toEqual(["route_not_allowed"]);
  });
});

test("an encoded value must be encoded", async () => {
  await expectOnly({ text: "<a>{name|xml}</a>" }, { name: "</a>&" }, "<a>&lt;/a&gt;&amp;</a>", ["<a></a>&</a>"]);
  await expectOnly({ json: ["{name|base64}"] }, { name: "é" }, ["w6k="], [["é"], ["w6k"], []]);
});

describe("an idempotency key", () => {
  const route = { method: "POST", url: `${API}/x`, idempotencyKey: "idempotency-key" };
  const keysOf = ({ sent }) => sent.map(({ headers }) => headers["idempotency-key"]);

  test("is the same in a retry, and new in another call", async () => {
    const server = (_, count) => reply(count === 1 ? 503 : 200);
    const got = await verdicts(
      route,
      {},
      [
        ["POST", "/x"],
        ["POST", "/x"],
      ],
      { server },
    );
    expect([...got]).toEqual([200, "route_already_used"]);
    const [key] = keysOf(got);
    expect(keysOf(got)).toEqual([expect.stringMatching(/^[\da-f-]{36}$/), key]);
    expect(keysOf(await verdicts(route, {}, [["POST", "/x"]]))).not.toEqual([key]);
  });

  test("is never the guest's, which could replay another call's reply", async () => {
    const request = ["POST", "/x", undefined, { "idempotency-key": "old" }];
    expect([...(await verdicts(route, {}, [request]))]).toEqual(["route_not_allowed"]);
    expect(keysOf(await verdicts({ ...route, headers: { "idempotency-key": "*" } }, {}, [request]))).not.toEqual([
      "old",
    ]);
  });
});

describe("a POST that only reads", () => {
  const route = { method: "POST", url: `${API}/graphql`, reads: true, json: { query: "{{ a }}", after: "*" } };
  const page = (after, query = "{ a }") => ["POST", "/graphql", { query, after }];

  test("is sent for each page and retried, but only with its own query", async () => {
    const server = (_, count) => reply(count === 1 ? 503 : 200);
    const got = await verdicts(route, {}, [page("1"), page("2"), page("3", "mutation { a }")], { server });
    expect([...got]).toEqual([200, 200, "route_not_allowed"]);
  });

  test.each([
    ["installed", true, true],
    ["named", true, false],
    ["installed", false, false],
  ])("in a package that is %s, with reads: %s, runs unasked: %s", async (trust, reads, runs) => {
    const tool = { routes: { route: { ...route, reads } }, defaultPermission: "allow" };
    const { run, host } = puppet(({ send }) => send(...page("1")), {
      tool,
      trust,
      approve: () => false,
      state: { credentials: { find: async () => ({ account: "a", secret: async () => "secret-secret" }) } },
    });
    expect([(await run()).ok, host.tools()[0].readOnly]).toEqual([runs, runs]);
  });
});

describe("WebDAV", () => {
  const move = { method: "MOVE", url: `${API}/dav/{+from}`, headers: { destination: "/dav/{+to}" } };
  const to = (destination) => ["MOVE", "/dav/a", undefined, destination ? { destination } : {}];

  test("a MOVE goes once, to the approved path, on the same server", async () => {
    const got = await verdicts(move, { from: "a", to: "b/c d" }, [
      to("/dav/b"),
      to("/dav/b/c%20d"),
      to("/dav/b/c%20d"),
    ]);
    expect([...got]).toEqual(["route_not_allowed", 200, "route_already_used"]);
    expect(got.sent[0].headers.destination).toBe(`${API}/dav/b/c%20d`);
  });

  test("not even a free destination leads to another server", async () => {
    const wrong = ["https://evil.example.com/a", "@evil.example.com/a", "/dav/../a", ""].map(to);
    const got = await verdicts({ ...move, headers: { destination: "*" } }, { from: "a" }, [
      ...wrong,
      to("//evil.example.com/a"),
    ]);
    expect([...got]).toEqual([...wrong.map(() => "invalid_request"), 200]);
    expect(got.sent[0].headers.destination).toBe(`${API}//evil.example.com/a`);
  });

  test("a PROPFIND is a read with a body, and a MKCOL is a write", async () => {
    const twice = async (method) => [
      ...(await verdicts({ method, url: `${API}/x`, text: "<a/>" }, {}, Array(2).fill([method, "/x", "<a/>"]))),
    ];
    expect(await twice("PROPFIND")).toEqual([200, 200]);
    expect(await twice("MKCOL")).toEqual([200, "route_already_used"]);
  });
});
