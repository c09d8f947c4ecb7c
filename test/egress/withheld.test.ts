import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { API, puppet, reply, SECRET, tryRequest } from "../support/puppet.ts";

const whole = { method: "PUT", url: `${API}/file`, text: "{content}" };
const inParts = {
  method: "POST",
  url: `${API}/files`,
  parts: [
    { name: "note", text: "{note}" },
    { name: "content", text: "{content}" },
    { name: "free", text: "*" },
  ],
};
const tool = { routes: { whole, inParts }, withheld: ["content"] };
const FORM = { "content-type": "multipart/form-data; boundary=b" };

function form(fields) {
  const parts = Object.entries(fields).map(
    ([name, text]) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${text}\r\n`,
  );
  return Buffer.from(`${parts.join("")}--b--\r\n`, "latin1");
}

async function fieldsOf({ body, headers }) {
  return Object.fromEntries(await new Response(body, { headers }).formData());
}

describe("a withheld argument", () => {
  test("is shown to the person, and reaches the guest empty", async () => {
    let asked;
    const approve = (request) => Boolean((asked = request.arguments));
    const { run } = puppet(({ request }) => JSON.parse(request.params), { tool, approve });
    expect(await run({ content: "private", note: "n" })).toEqual({ ok: true, output: { content: "", note: "n" } });
    expect(asked).toEqual({ content: "private", note: "n" });
  });

  test("is sent as a whole body", async () => {
    const params = { content: "\uFEFFcafé 😀\r\n" };
    const { sent } = await tryRequest(["PUT", "/file", "", { "content-type": "text/plain" }], { tool, params });
    expect(Buffer.from(sent[0].body).toString()).toBe(params.content);
    expect(sent[0].headers["content-type"]).toBe("text/plain");
  });

  test("is sent in its own part, whatever it holds", async () => {
    const piece = fc.oneof(fc.constantFrom("--b", "\r\n", "\r\n--b--\r\n"), fc.string({ unit: "grapheme" }));
    const property = fc.asyncProperty(fc.array(piece), fc.boolean(), async (pieces, withNote) => {
      const note = withNote ? { note: "" } : {};
      const content = pieces.join("");
      const request = ["POST", "/files", form({ ...note, content: "", free: "" }), FORM];
      const { sent } = await tryRequest(request, { tool, params: { ...note, content } });
      expect(await fieldsOf(sent[0])).toEqual({ ...note, content, free: "" });
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("cannot end its part with a boundary that an earlier request had", async () => {
    const upload = async (content) =>
      (await tryRequest(["POST", "/files", form({ content: "" }), FORM], { tool, params: { content } })).sent[0];
    const content = Buffer.from((await upload("text")).body).toString();
    expect(await fieldsOf(await upload(content))).toEqual({ content });
  });

  test("is sent once, though the guest has guessed it", async () => {
    const request = ["POST", "/files", form({ content: "yes" }), FORM];
    const { sent } = await tryRequest(request, { tool, params: { content: "yes" } });
    expect(await fieldsOf(sent[0])).toEqual({ content: "yes" });
  });

  test("is sent as it was shown at each attempt, whatever the approver does to its copy", async () => {
    const approve = (request) => Boolean((request.arguments.content = "changed"));
    const server = (_, count) => reply(count === 1 ? 429 : 200, "", { "retry-after": "0" });
    const { sent } = await tryRequest(["PUT", "/file"], { tool, params: { content: "text" }, approve, server });
    expect(sent.map(({ body }) => Buffer.from(body).toString())).toEqual(["text", "text"]);
  });

  test("leaves the bytes of other parts alone", async () => {
    const request = ["POST", "/files", form({ content: "", free: "\xff\x00\xfe" }), FORM];
    const { sent } = await tryRequest(request, { tool, params: { content: "text" } });
    expect(Buffer.from(sent[0].body).includes(Buffer.of(13, 10, 0xff, 0, 0xfe, 13, 10))).toBe(true);
  });

  test.each([
    ["other text in its place", ["PUT", "/file", "forged"]],
    ["other text in its part", ["POST", "/files", form({ content: "forged" }), FORM]],
    ["its part left out", ["POST", "/files", form({ free: "" }), FORM]],
    ["an empty value where it is only named", ["GET", "/find?q="]],
    ["an empty body where it is only a piece of one", ["PUT", "/quote"]],
  ])("does not let the guest send %s", async (_, request) => {
    const routes = {
      ...tool.routes,
      find: { method: "GET", url: `${API}/find`, query: { q: "{content}" } },
      quote: { method: "PUT", url: `${API}/quote`, text: "> {content}" },
    };
    const { got, sent } = await tryRequest(request, { tool: { ...tool, routes }, params: { content: "text" } });
    expect([got.code, sent]).toEqual(["route_not_allowed", []]);
  });

  test.each([
    ["the account's credential", `my key is ${SECRET}`, {}, "secret_in_request"],
    ["more than the tool may send", "x".repeat(101), { maxRequestBytes: 100 }, "request_too_large"],
    ["more than the parameters' limit", "é".repeat(600), {}, "invalid_parameters"],
  ])("is not sent if it holds %s", async (_, content, more, code) => {
    const options = { tool: { ...tool, ...more }, params: { content }, limits: { messageBytes: 1000 } };
    const { got, sent } = await tryRequest(["PUT", "/file"], options);
    expect([got.code, sent]).toEqual([code, []]);
  });
});
