import fc from "fast-check";
import { expect, test } from "vitest";
import { Scrubber } from "../../host/core/egress/scrubber.ts";
import { SecretSearch } from "../../host/core/egress/secret-search.ts";
import { puppet, reply, SECRET, tryRequest } from "../support/puppet.ts";

const hex = (character) => character.charCodeAt(0).toString(16);
const scrubberOf = (secret) => {
  const scrubber = new Scrubber();
  scrubber.add(secret);
  return scrubber;
};

test.each([
  ["as it is", SECRET],
  ["percent-encoded", encodeURIComponent(SECRET)],
  ["percent-encoded in full", SECRET.replace(/./g, (c) => `%${hex(c)}`)],
  ["percent-encoded twice", encodeURIComponent(encodeURIComponent(SECRET))],
  ["JSON-escaped", SECRET.replace("/", "\\/").replace("+", "\\u002B")],
  ["JSON-escaped in full", SECRET.replace(/./g, (c) => `\\u00${hex(c)}`)],
  ["in JSON inside JSON", SECRET.replace("/", "\\\\\\/")],
])("removes a secret that is reflected %s, and nothing around it", async (_, spelling) => {
  const server = () => reply(200, `%41 é ${spelling}\\/`, { "x-echo": spelling, "set-cookie": "session=1" });
  const { got } = await tryRequest(["GET", "/"], { server });
  expect(Buffer.from(got.body, "latin1").toString()).toBe("%41 é [REDACTED]\\/");
  expect(got.headers).toEqual({ "x-echo": "[REDACTED]" });
});

test("removes a secret from base64 at any alignment, in either alphabet", () => {
  const secrets = fc.string({ minLength: 8, maxLength: 60 });
  const alphabets = fc.constantFrom("base64", "base64url");
  const property = fc.property(
    secrets,
    fc.uint8Array(),
    fc.uint8Array(),
    alphabets,
    (secret, before, after, alphabet) => {
      const encoded = Buffer.concat([before, Buffer.from(secret), after]).toString(alphabet);
      const scrubbed = scrubberOf(secret).text(encoded);
      expect(scrubbed).toContain("[REDACTED]");
      // At most the two characters at its edges, and padding, stay.
      expect(scrubbed.replaceAll("[REDACTED]", "").length).toBeLessThanOrEqual(
        ((before.length + after.length) * 4) / 3 + 5,
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("keeps every other byte of a binary body", () => {
  const property = fc.property(fc.uint8Array({ size: "large" }), fc.uint8Array({ size: "large" }), (before, after) => {
    const around = (middle) => Buffer.concat([before, Buffer.from(middle), after]);
    expect(Buffer.from(scrubberOf(SECRET).bytes(around(SECRET)))).toEqual(around("[REDACTED]"));
    expect(Buffer.from(scrubberOf(SECRET).bytes(around("")))).toEqual(around(""));
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test("leaves page tokens alone, even when the credential is a common word", async () => {
  const body = '{"next_page_token":"ya29.a0AfH6SMBx-sk-live/Zm9v","note":"a token"}';
  for (const token of [SECRET, "token"]) {
    expect((await tryRequest(["GET", "/"], { token, server: () => reply(200, body) })).got.body).toBe(body);
  }
  const echoed = await tryRequest(["GET", "/"], {
    token: "token",
    server: ({ headers }) => reply(200, headers.authorization),
  });
  expect(echoed.got.body).toBe("[REDACTED]");
});

test("scrubs outputs, logs and failures, before cutting them short", async () => {
  const straddling = "x".repeat(4096 - 12) + SECRET;
  const events = [];
  const logging = puppet(({ imports }) => {
    imports.log("info", straddling);
    return { token: SECRET };
  });
  expect((await logging.run({}, { onEvent: (event) => events.push(event) })).output).toEqual({ token: "[REDACTED]" });
  expect(events.at(-1).message).toMatch(/x\[REDACTED\]$/);

  const failing = puppet(() => ({
    response: { ok: false, error: { kind: "client", code: "c", message: straddling } },
  }));
  expect((await failing.run()).error.message).toMatch(/x\[REDACTED\]$/);
});

test("scrubs a transport's error", async () => {
  const server = ({ headers }) => Promise.reject(new Error(`could not send ${headers.authorization}`));
  const { got } = await tryRequest(["POST", "/"], { server });
  expect(got.message).toContain("could not send Bearer [REDACTED]");
});

test("withholds an upload's address from the guest", async () => {
  const { got } = await tryRequest(["POST", "/"], {
    server: () => reply(200, "", { location: "/upload?id=capability" }),
  });
  expect(got.headers).toEqual({});
});

test("skipping ahead finds exactly what a full search does", () => {
  const cases = fc.string({ minLength: 8, maxLength: 24, unit: fc.constantFrom(...'ab/+ "é%') }).chain((secret) => {
    const spellings = [
      secret,
      secret.slice(1),
      encodeURIComponent(secret),
      JSON.stringify(secret),
      Buffer.from(secret).toString("base64"),
    ];
    return fc.tuple(fc.constant(secret), fc.array(fc.oneof(fc.constantFrom(...spellings), fc.string())));
  });
  const property = fc.property(cases, ([secret, pieces]) => {
    const search = new SecretSearch(secret);
    const text = pieces.join("");
    const expected = search.spansIn(text).length > 0;
    expect([search.isIn(text), search.isIn(Buffer.from(text))]).toEqual([expected, expected]);
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});
