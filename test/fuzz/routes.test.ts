// Each route comes with the one request that it allows, built beside it and not by the matcher's rules.
import fc from "fast-check";
import { expect, it } from "vitest";
import { anyNumber, anyText, anyValue } from "../../host/authoring/fuzz/generators/values.ts";
import { routeOf } from "../../host/authoring/fuzz/oracles/routes.ts";
import { CallError } from "../../host/core/common/failure.ts";
import { checkRequest } from "../../host/core/egress/request.ts";
import { Permits } from "../../host/core/routes/permits.ts";
import { API, toolOf } from "../support/puppet.ts";
import { damaged, runs } from "./runs.ts";

const shortText = anyText.filter((text) => text.length < 100);
const segment = shortText.filter((text) => text !== "" && !/(?:^|[/\\])\.{1,2}(?:[/\\]|$)/.test(text));
const slot = (value) => fc.record({ value, kind: fc.constantFrom("constant", "argument", "within text") });
const slots = fc.record({
  path: fc.array(slot(segment), { minLength: 1, maxLength: 2 }),
  query: fc.array(slot(fc.oneof(shortText, anyNumber, fc.boolean())), { maxLength: 2 }),
  body: fc.array(slot(anyValue), { minLength: 1, maxLength: 3 }),
});

function build(places) {
  const args = {};
  const tie = (place: string) =>
    places[place].map(({ value, kind }, at) => {
      const name = `${place}${at}`;
      if (kind === "constant") return { name, rule: "fixed", value: "fixed" };
      args[name] = value;
      const isWithin = kind === "within text" && typeof value === "string";
      return isWithin ? { name, rule: `a-{${name}}-z`, value: `a-${value}-z` } : { name, rule: `{${name}}`, value };
    });
  const tied = { path: tie("path"), query: tie("query"), body: tie("body") };
  const rules = (list) => Object.fromEntries(list.map(({ name, rule }) => [name, rule]));
  const url = [API, ...tied.path.map(({ rule }) => rule)].join("/");
  const tool = toolOf({ routes: { only: { method: "PATCH", url, query: rules(tied.query), json: rules(tied.body) } } });
  return { tool, args, tied };
}

function requestOf({ path, query, body }) {
  const search = query.map(({ name, value }) => `${name}=${encodeURIComponent(value)}`).join("&");
  return {
    method: "PATCH",
    url: [API, ...path.map(({ value }) => encodeURIComponent(value))].join("/") + (search && `?${search}`),
    headers: { "content-type": "application/json" },
    body: Buffer.from(`{${body.map(({ name, value }) => `"${name}":${JSON.stringify(value)}`)}}`),
  };
}

/** One character written as an escape, which changes the meaning only if it is a delimiter. */
function escaping(text: string, escaped: (hex: string) => string) {
  return fc
    .noBias(fc.nat(text.length - 1))
    .map((at) => text.slice(0, at) + escaped(text.charCodeAt(at).toString(16)) + text.slice(at + 1));
}

function admits(permits: Permits, request) {
  try {
    return permits.admit(checkRequest(request)).name === "only";
  } catch (error) {
    if (error instanceof CallError && error.kind === "network_denied") return false;
    throw error;
  }
}

it("admits the approved request, once", () => {
  const property = fc.property(slots, (places) => {
    const { tool, args, tied } = build(places);
    const permits = new Permits(tool, args);
    expect([admits(permits, requestOf(tied)), admits(permits, requestOf(tied))]).toEqual([true, false]);
  });
  fc.assert(property, runs(1000));
});

it("refuses it with any one value changed, left out, repeated or added", () => {
  const place = fc.constantFrom("path", "query", "body");
  const how = fc.constantFrom("change", "leave out", "repeat", "add");
  const property = fc.property(slots, place, fc.nat(), how, shortText, (places, where, pick, tampering, other) => {
    const { tool, args, tied } = build(places);
    const list = tied[where];
    const target = list[pick % list.length];
    fc.pre(target !== undefined && String(target.value) !== other);
    const tampered = {
      change: list.map((each) => (each === target ? { ...each, value: other } : each)),
      "leave out": list.filter((each) => each !== target),
      repeat: [...list, target],
      add: [...list, { name: "extra", value: other }],
    }[tampering];
    expect(admits(new Permits(tool, args), requestOf({ ...tied, [where]: tampered }))).toBe(false);
  });
  fc.assert(property, runs(2000));
});

it("admits a respelled request only if a plain reading of it also fits the route", () => {
  const pieces = [...'/.%;:&=?#+@\\" ,', "%2e", "%2F", "%00", "/../", "\\u0061", "%66"];
  const inserts = fc.constantFrom(...pieces).map((piece) => Buffer.from(piece));
  const cases = slots.map(build).chain(({ tool, args, tied }) => {
    const honest = requestOf(tied);
    const respelled = fc.oneof(
      damaged(Buffer.from(honest.url), inserts).map((url) => ({ ...honest, url: url.toString() })),
      escaping(honest.url, (hex) => `%${hex}`).map((url) => ({ ...honest, url })),
      escaping(String(honest.body), (hex) => `\\u00${hex}`).map((body) => ({ ...honest, body: Buffer.from(body) })),
      damaged(honest.body, inserts).map((body) => ({ ...honest, body })),
    );
    return fc.tuple(fc.constant(tool), fc.constant(args), respelled);
  });
  let admitted = 0;
  const property = fc.property(cases, ([tool, args, request]) => {
    if (!admits(new Permits(tool, args), request)) return;
    admitted++;
    expect(routeOf(tool, { args }, request)).toBe("only");
  });
  fc.assert(property, runs(3000));
  expect(admitted).toBeGreaterThan(300);
});
