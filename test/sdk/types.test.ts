import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { temporaryFolder } from "../support/cli.ts";
import { bareGuest } from "./bare-guest.ts";
import { projectOf } from "./project.ts";

// Together these names take more than 64 KB.
const NAMES = Array.from({ length: 150 }, (_, index) => `member_${"x".repeat(450)}_${index}`);
const project = projectOf({
  "node_modules/money/index.ts": `
    import * as checks from "./checks";
    export class Money { cents!: i32; currencyCode!: string }
    export function half(cents: i32): i32 { checks.positive(cents); const whole: f64 = cents / 2; return <i32>(whole * 2); }`,
  "node_modules/money/checks.ts": `
    class Negative extends Error { constructor() { super("negative"); } }
    export function positive(value: i32): void { if (value < 0) throw new Negative(); }`,
  "actions/echo.ts": `
    import { Box } from "toolcell/guest/sdk";
    import { half, Money } from "money";
    class Named { name!: string }
    class Numbered { number!: i32 }
    /** @union */
    class Label {
      /** @enum auto */
      mode: string | null = null;
      count: Box<i32> | null = null;
      named: Named | null = null;
      numbered: Numbered | null = null;
      several: Label[] | null = null;
    }
    class Filter { field: string | null = null; any: Filter[] | null = null }
    class Wide { ${NAMES.map((name, index) => (index === 140 ? `${name}!: i32;` : `${name}: string | null = null;`)).join("\n")} }
    class Values {
      /** @nullable */
      label: Label | null = null;
      filter: Filter | null = null;
      wide: Wide | null = null;
      /** Mail \\@someone about src/\\**\\/a. @enum "" "a\\u000ab" "*\\u002f" "x \\u0040y z" */
      word: string | null = null;
      /** @quoted */
      id: Box<i64> | null = null;
      price: Money | null = null;
      even: Box<i32> | null = null;
    }
    /** Echo. */
    export function run(input: Values): Values {
      const price = input.price;
      if (price) input.even = new Box(half(price.cents));
      return input;
    }`,
  "actions/send.ts": `
    import { Empty, route } from "toolcell/guest/sdk";
    /** @verbatim */
    class Event { timeZone!: string; /** @json "@type" */ type!: string }
    class Input { body!: Event }
    const post = route<Empty>("POST /events", { json: "{body}" });
    /** Send. */
    export function run(input: Input): Empty { return post.send(); }`,
});
const built = await buildPackage(project, temporaryFolder());
const guest = await bareGuest(built.folder, "tiny");
const harness = await createHarness({ package: built.folder });
afterAll(() => harness.close());
const wide = { [`${NAMES[0]}`]: "a", [`${NAMES[64]}`]: "b", [`${NAMES[140]}`]: 7, [`${NAMES[149]}`]: "c" };

test.each([
  ["a union's word", { label: "auto" }],
  ["a union's number", { label: 3 }],
  ["a union's second class", { label: { number: 1 } }],
  ["a union in a union", { label: [[], { name: "a" }, ["auto", 2]] }],
  ["a class in itself", { filter: { any: [{ field: "a" }, { any: [{ field: "b" }] }] } }],
  ["a class of 150 members", { wide }],
  ...["", "a\nb", "*/", "x @y z"].map((word) => [`the choice ${JSON.stringify(word)}`, { word }] as const),
  ["an i64 in quotes", { id: "-9223372036854775807" }],
])("%s goes in and comes out", async (_what, params) => {
  expect((await harness.call("tiny.echo", params)).result).toEqual({ ok: true, output: params });
});

test.each([
  [{ label: "other" }, '"label" must be a string or an integer or an object or an array'],
  [{ label: { name: "a", number: 1 } }, '"label" must be'],
  [{ filter: { any: [{ any: [{ feild: "a" }] }] } }, '"feild" is not a parameter'],
  [{ wide: {} }, '_140" is missing'],
  [{ word: "a" }, '"word" must be one of'],
  [{ id: "9223372036854775808" }, '"id" must be an integer'],
])("the guest refuses %j", (params, words) => {
  expect(guest.run("echo", JSON.stringify(params)).message).toContain(words);
});

test("a member past the 64th cannot be given twice", () => {
  const member = `"${NAMES[140]}":1`;
  expect(guest.run("echo", `{"wide":{${member},${member}}}`).message).toContain("given twice");
});

test("a library's class is JSON like any other, and its code keeps AssemblyScript's rules", async () => {
  const price = { cents: 7, currency_code: "EUR" };
  expect((await harness.call("tiny.echo", { price })).result).toEqual({ ok: true, output: { price, even: 6 } });
});

test("a verbatim class is sent as the caller spelled it", async () => {
  const body = { timeZone: "UTC", "@type": "party" };
  const { requests } = await harness.call("tiny.send", { body }, [{}]);
  expect(JSON.parse(`${requests[0]?.body}`)).toEqual(body);
});

test("escapes in a comment are not part of the description", () => {
  const schema = JSON.parse(readFileSync(join(built.folder, "schemas/tiny/echo.input.v1.json"), "utf8"));
  expect(schema.properties.word.description).toBe("Mail @someone about src/**/a.");
  expect(readFileSync(join(built.folder, "types.d.ts"), "utf8")).toContain("src/**\\/a.");
});
