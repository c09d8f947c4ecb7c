import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { slice } from "../../host/services/documents/slice.ts";
import { renderXlsx, XLSX } from "../../host/simulator/render.ts";
import { reply } from "../support/puppet.ts";
import { cutAfter, source, TOKEN, withServices } from "./harness.ts";

const reading = (more = {}) => ({ source: source(), mime_type: "text/plain", version: "1", ...more });

function reader(body, options?) {
  const { call, sent } = withServices(() => reply(200, body), options);
  return { read: (more?, ...rest) => call("documents", reading(more), ...rest), sent };
}

describe("slices", () => {
  test("add up to the text, and never split a pair", () => {
    const texts = fc.string({ unit: fc.constantFrom("a", "é", "😀", "𠮷") });
    const property = fc.property(texts, fc.integer({ min: 1, max: 5 }), (text, limit) => {
      const pieces = [];
      for (let offset = 0; offset !== undefined; ) {
        const piece = slice(text, offset, limit);
        expect(piece.content.isWellFormed()).toBe(true);
        expect(piece.content.length).toBeLessThanOrEqual(Math.max(limit, 2));
        pieces.push(piece.content);
        offset = piece.next_offset;
      }
      expect(pieces.join("")).toBe(text);
    });
    fc.assert(property, { seed: 1 });
  });

  test("start at the beginning of a pair, and not past the end", async () => {
    const { read } = reader("a😀b");
    expect(await read({ offset: 2 })).toEqual({ content: "😀b", total_chars: 4 });
    expect(await read({ offset: 4 })).toEqual({ content: "", total_chars: 4 });
    expect(await read({ offset: 5 })).toMatchObject({ kind: "input", code: "offset_out_of_range" });
  });

  test("cannot be used to read a reflected secret piece by piece, or in another encoding", async () => {
    const { read } = reader(`<<${TOKEN}>>`);
    expect((await read({ offset: 2, limit: 10 })).content).toBe("[REDACTED]");
    const { content } = await read({ encoding: "utf-16le" });
    expect(Buffer.from(content, "utf16le").toString()).toBe("<<[REDACTED]>>");
  });

  test("cannot be used to read a reflected secret behind a BOM, or as a document", async () => {
    const marked = await reader(Buffer.from(`\xff\xfe${TOKEN}`, "latin1")).read();
    expect(Buffer.from(marked.content, "utf16le").toString()).toBe("[REDACTED]");
    const mail = `Content-Type: text/plain; charset=utf-16le\n\n${TOKEN}`;
    const { content } = await reader(mail).read({ mime_type: "message/rfc822" });
    expect(Buffer.from(content, "utf16le").toString()).toContain("[REDACTED]");
  });
});

describe("the cache", () => {
  test("serves later slices until the version changes", async () => {
    const { read, sent } = reader("abcdef");
    expect(await read({ limit: 4 })).toEqual({ content: "abcd", total_chars: 6, next_offset: 4 });
    expect(await read({ offset: 4 })).toEqual({ content: "ef", total_chars: 6 });
    expect(sent).toHaveLength(1);
    await read({ version: "2" });
    expect(sent).toHaveLength(2);
  });

  test("keeps nothing without a version, and nothing for another user", async () => {
    const { read, sent } = reader("abcdef");
    for (const user of ["one", "two"]) await read({}, {}, { user });
    for (const _ of [1, 2]) await read({ version: null });
    expect(sent).toHaveLength(4);
  });

  test("does not give a call a file that its routes forbid", async () => {
    const { read } = reader("private");
    expect((await read()).content).toBe("private");
    expect(await read({}, { id: "b" })).toMatchObject({ kind: "network_denied", code: "route_not_allowed" });
  });

  test("forgets the least recently used", async () => {
    const { read, sent } = reader("abc");
    for (let version = 0; version <= 500; version++) await read({ version: `v${version}` });
    await read({ version: "v1" });
    expect(sent).toHaveLength(501);
    await read({ version: "v0" });
    expect(sent).toHaveLength(502);
  });
});

describe("text", () => {
  test("loses its BOM and nothing else, however its bytes arrive", async () => {
    const bytes = [...Buffer.from("\ufeffé😀\r\n")].map((byte) => Uint8Array.of(byte));
    const { call } = withServices(() => ({ status: 200, headers: {}, body: ReadableStream.from(bytes) }));
    expect((await call("documents", reading())).content).toBe("é😀\r\n");
  });

  test.each([
    ["windows-1252", "636166e92080", "café €"],
    ["latin1", "636166e92080", "café €"],
    ["CP932", "90bf8b81", "請求"],
    ["cp437", "636166820d0a", "café\r\n"],
    ["utf-16le", "6300e900", "cé"],
  ])("in %s is refused until its encoding is named", async (encoding, hex, content) => {
    const { read } = reader(Buffer.from(hex, "hex"));
    expect(await read()).toMatchObject({ code: "not_text", message: expect.stringContaining("only if you know") });
    expect((await read({ encoding })).content).toBe(content);
  });

  test.each(["morse", "base64", "h-e-x"])("has no encoding %s", async (encoding) => {
    expect(await reader("a").read({ encoding })).toMatchObject({ kind: "input", code: "unknown_encoding" });
  });

  test.each(["efbbbfc3a9", "fffee900", "feff00e9", "fffe0000e9000000"])(
    "%s is read by its BOM, whatever is asked",
    async (hex) => {
      const { read } = reader(Buffer.from(hex, "hex"));
      for (const encoding of [null, "windows-1252"]) expect((await read({ encoding })).content).toBe("é");
    },
  );

  test("may hold the replacement character", async () => {
    expect((await reader("a\ufffd").read()).content).toBe("a\ufffd");
  });

  test("is not what a binary file becomes, and a stray NUL is named", async () => {
    expect((await reader(Buffer.alloc(100)).read()).code).toBe("not_text");
    expect((await reader("id\n1,T\0ea").read()).message).toContain("NUL byte in line 2");
  });

  test("is read again from its start after a cut, if it has no checksum", async () => {
    const { call } = withServices((_, count) =>
      count === 1 ? { status: 200, headers: {}, body: cutAfter(Buffer.from("old ")) } : reply(200, "new text"),
    );
    expect((await call("documents", reading())).content).toBe("new text");
  });

  test("is refused unsent if it is said to be too large, and cut off if it has no end", async () => {
    async function* endless() {
      for (const chunk = Buffer.alloc(2 ** 20, "a"); ; ) yield chunk;
    }
    const { call, sent } = withServices(() => ({ status: 200, headers: {}, body: endless() }));
    const tooLarge = { kind: "output_too_large", code: "document_too_large" };
    expect(await call("documents", reading({ source: source({ size: 2 ** 30 }) }))).toMatchObject(tooLarge);
    expect(sent).toHaveLength(0);
    expect(await call("documents", reading())).toMatchObject(tooLarge);
  });

  test("that only trickles runs out of time", async () => {
    async function* trickle() {
      for (;;) yield await new Promise((resolve) => setTimeout(resolve, 5, Buffer.from("a")));
    }
    const server = () => ({ status: 200, headers: {}, body: trickle() });
    const { call } = withServices(server, { limits: { timeoutMs: 300 } });
    expect((await call("documents", reading())).code).toBe("timeout");
  });
});

test("a workbook gives every tab, or the one named, from one download", async () => {
  const { read, sent } = reader(renderXlsx({ Costs: [["a", 1]], Empty: [], "Q2 plan": [["b", 2]] }));
  const tab = (sheet?) => read({ mime_type: XLSX, sheet });
  expect(await tab()).toMatchObject({
    content: "## Costs\na,1\n\n## Empty\n\n## Q2 plan\nb,2\n",
    sheets: ["Costs", "Empty", "Q2 plan"],
  });
  expect((await tab(" q2 PLAN ")).content).toBe("b,2\n");
  expect((await tab("Empty")).content).toBe("");
  expect(await tab("Q3")).toMatchObject({ code: "unknown_sheet", message: expect.stringContaining('"Q2 plan"') });
  expect(sent).toHaveLength(1);
});

describe("a tab whose name an export has changed", () => {
  const tab = (names, sheet) =>
    reader(renderXlsx(Object.fromEntries(names.map((name) => [name, [[name]]])))).read({ mime_type: XLSX, sheet });
  const LONG = "Quarterly revenue by region and product";

  test.each([
    [LONG, "Quarterly revenue by region and"],
    [" QUARTERLY revenue by region and product ", "Quarterly revenue by region and"],
    ["Quarterly revenue by countries and product", "Quarterly revenue by countries "],
    ["P/L [draft]: 2024?", "PL draft 2024"],
    ["In/out by region and product, all years", "Inout by region and product, al"],
    ["In/out by region and product, all years", "Inout by region and product, a"],
  ])("is found as %j", async (real, exported) => {
    expect((await tab(["Other", exported], real)).content).toContain(exported);
  });

  test("is not confused with a shorter name", async () => {
    expect((await tab(["Quarterly revenue"], LONG)).code).toBe("unknown_sheet");
  });

  test.each([
    [LONG, "Quarterly revenue by region and", "Quarterly revenue by region an1"],
    [LONG, "Quarterly revenue by region and", "Quarterly revenue by region (2)"],
    ["1/12", "112", "112 (1)"],
    ["costs", "Costs", "Costs "],
  ])("is not guessed if %j may be %j or %j", async (real, ...names) => {
    const failure = await tab(names, real);
    expect(failure.code).toBe("ambiguous_sheet");
    for (const name of names) {
      expect(failure.message).toContain(JSON.stringify(name));
      expect((await tab(names, name)).content).toContain(name);
    }
  });
});

test("a reply outside 2xx goes to the guest as it is", async () => {
  const { call } = withServices(() => reply(404, "gone"));
  expect(await call("documents", reading())).toEqual({ error_reply: { status: 404, body: "gone" } });
});

test.each([
  { source: null },
  { source: { request: { ...source().request, method: "POST" } } },
  { source: { request: { ...source().request, headers: { accept: 1 } } } },
  { mime_type: 1 },
  { offset: -1 },
  { limit: 0 },
  { limit: 1e7 },
])("refuses the parameters %j", async (wrong) => {
  const { read, sent } = reader("abc");
  expect(await read(wrong)).toMatchObject({ kind: "input", code: "invalid_service_call" });
  expect(sent).toHaveLength(0);
});
