import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { temporaryFolder } from "../support/cli.ts";
import { bareGuest, SAMPLE } from "./bare-guest.ts";

const built = await buildPackage(SAMPLE, temporaryFolder());
const guest = await bareGuest(built.folder, "sample");
const SEEDED = { seed: 2027, numRuns: 1500 };
const FILE = { id: "a", name: "b", mimeType: "c" };

const echo = (params: string) => guest.run("echo", params);
const probe = (what: string, text = "x") => guest.run("probe", JSON.stringify({ what, text }));
const refusal = (words: string) => ({
  kind: "input",
  code: "invalid_parameters",
  message: expect.stringContaining(words),
});
/** Any UTF-16, halves of surrogate pairs included, with long plain runs. */
const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('"', "\\", "/", "\n", "\0", "\x7f", "é", "😀", "\ud83d", "\ude00", "sixteen plain bytes"),
    fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit)),
  ),
  maxLength: 30,
});
const escaped = (text: string) =>
  `"${text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;

function strictlyParsed(bytes: Uint8Array) {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

describe("JSON, against JSON.parse", () => {
  test("strings survive decoding and copying, however they and their keys are escaped", () => {
    fc.assert(
      fc.property(anyText, fc.constantFrom(JSON.stringify, escaped), (text, write) => {
        const params = `{${write("text")}:${write(text)},"bulk":${write(text)},"names":{${write(text)}:${write(text)}}}`;
        expect(JSON.parse(echo(params))).toEqual(JSON.parse(params));
      }),
      SEEDED,
    );
  });

  test("an output's strings are spelled as JSON.stringify spells them", () => {
    const same = (text: string) => void expect(echo(JSON.stringify({ text }))).toBe(JSON.stringify({ text }));
    fc.assert(fc.property(anyText, same), { ...SEEDED, numRuns: 300 });
    same("я😀\ud83d\n".repeat(100_000));
  });

  test("white space is any run of JSON's four characters, and of no other", () => {
    const unit = fc.oneof(
      { weight: 40, arbitrary: fc.constantFrom(..." \t\n\r") },
      fc.nat(0x21).map(String.fromCharCode),
    );
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (gap) => {
        const reply = ["", "{", '"files"', ":", "[", "]", ",", '"x"', ":", "1", "}", ""].join(gap);
        guest.replyWith(reply);
        const output = guest.run("list", "{}");
        expect(output.code).toBe(strictlyParsed(Buffer.from(reply)) ? undefined : "malformed_reply");
      }),
      SEEDED,
    );
  });

  test("the objects of a list may each have their members in another order", () => {
    const members = Object.entries({ ...FILE, size: "1", createdTime: "t", other: "x" });
    const file = fc.shuffledSubarray(members, { minLength: members.length }).map(Object.fromEntries);
    const expected = { id: "a", name: "b", mime_type: "c", size: "1", created_time: "t" };
    fc.assert(
      fc.property(fc.array(file, { maxLength: 20, size: "max" }), fc.nat(2), (files, indent) => {
        guest.replyWith(JSON.stringify({ files }, null, indent));
        expect(JSON.parse(guest.run("list", "{}")).files).toMatchObject(files.map(() => expected));
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });

  test("long and many strings survive", () => {
    const long = fc.tuple(anyText, fc.nat(400)).map(([text, times]) => text.repeat(times));
    fc.assert(
      fc.property(fc.array(long, { maxLength: 40, size: "max" }), (labels) => {
        const values = { points: labels.map((label) => ({ x: 0, label })) };
        expect(JSON.parse(echo(JSON.stringify(values))).points ?? []).toEqual(values.points);
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  test("a number is the nearest f64", () => {
    const digits = fc.stringMatching(/^[1-9]\d{0,25}(\.\d{1,25})?$/);
    const written = fc.tuple(digits, fc.integer({ min: -360, max: 280 })).map(([all, power]) => `${all}e${power}`);
    const halfway = "9007199254740993.";
    const edges = ["4.9e-324", "2.4703282292062327e-324", "2.4703282292062328e-324", "1.7976931348623157e308", "0.0"];
    const examples = [...edges, `${halfway}0`, `${halfway}${"0".repeat(900)}1`].map((text): [string] => [text]);
    const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map(String);
    fc.assert(
      fc.property(fc.oneof(double, digits, written), (text) => {
        expect(JSON.parse(echo(`{"real":${text}}`)).real).toBe(JSON.parse(text));
      }),
      { ...SEEDED, examples },
    );
  });

  test("damaged bytes are accepted exactly when they are JSON in UTF-8, and never trap", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('{}[]",:\\-+.0eEu \t')));
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.array(byte, { maxLength: 2 })), { maxLength: 2 });
    fc.assert(
      fc.property(fc.json({ stringUnit: "binary" }), edits, (json, changes) => {
        const bytes = [...Buffer.from(json)];
        for (const [at, removed, added] of changes) bytes.splice(at % (bytes.length + 1), removed, ...added);
        guest.replyWith(Uint8Array.from(bytes));
        const output = probe("reply");
        const expected = strictlyParsed(Uint8Array.from(bytes));
        if (expected === undefined) expect(output).toMatchObject({ kind: "operation-failed", code: "malformed_reply" });
        else expect(JSON.parse(output).result).toEqual(expected);
      }),
      { ...SEEDED, numRuns: 5000 },
    );
  });

  test("a damaged string is decoded exactly when it is valid", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\\\nu0/aaaa😀é')));
    fc.assert(
      fc.property(fc.array(byte, { maxLength: 6 }), fc.nat(20), fc.constantFrom('"}]}', ""), (bytes, shift, end) => {
        const start = `{"files":[{"id":"a","mimeType":"c","name":"${"x".repeat(shift)}`;
        const reply = Buffer.concat([Buffer.from(start), Uint8Array.from(bytes), Buffer.from(end)]);
        guest.replyWith(reply);
        const expected = strictlyParsed(reply);
        const output = guest.run("list", "{}");
        if (expected === undefined) expect(output.code).toBe("malformed_reply");
        else expect(JSON.parse(output).files[0].name).toBe(expected.files[0].name);
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  test.each([
    ["too long a form", "c080 c1bf e09fbf f08fbfbf"],
    ["a surrogate", "eda080 edbfbf"],
    ["past the last code point", "f4908080 f7bfbfbf f888808080"],
  ])("UTF-8 that is %s is refused", (_, sequences) => {
    for (const hex of sequences.split(" ")) {
      guest.replyWith(Buffer.from(`22${hex}22`, "hex"));
      expect(probe("reply").code, hex).toBe("malformed_reply");
      expect(JSON.parse(probe("text")).result, hex).toMatch(/^"\ufffd+"$/);
    }
  });

  test("a character that is cut short is not completed from the memory after it", () => {
    const texts = ["c3a9", "c3"].map((hex) => {
      guest.replyWith(Buffer.from(hex, "hex"));
      return JSON.parse(probe("text")).result;
    });
    expect(texts).toEqual(["é", "\ufffd"]);
  });

  test("a reply's member with a getter's name is passed over, also where the getter would come next", () => {
    guest.replyWith(JSON.stringify({ files: [{ ...FILE, resourceKey: "k", isFolder: true }] }));
    expect(JSON.parse(guest.run("list", "{}")).files).toMatchObject([{ id: "a", name: "b", is_folder: false }]);
  });

  test("any value in any member is echoed or refused", () => {
    const name = fc.constantFrom("flag", "small", "count", "large", "codes", "flags", "grid", "points", "weights");
    fc.assert(
      fc.property(name, fc.json({ maxDepth: 2 }), fc.nat(3), (member, json, cut) => {
        const params = `{"${member}":${json}}`;
        const output = echo(cut === 0 ? params.slice(0, params.length >> 1) : params);
        if (typeof output !== "string") expect(output).toEqual(refusal(""));
        else expect(JSON.parse(output)[member] ?? []).toEqual(JSON.parse(json) ?? []);
      }),
      SEEDED,
    );
  });

  test("a reply's members are found in any order and spelling, and the last of a name wins", () => {
    const name = fc.constantFrom("id", "name", "mimeType", "size", "siz", "sizes", "isFolder", "createdTime");
    const member = fc.tuple(name, fc.constantFrom(JSON.stringify, escaped), fc.constantFrom(":", " : "), anyText);
    fc.assert(
      fc.property(fc.array(member), (members) => {
        const more = members.map(([key, write, colon, text]) => `,${write(key)}${colon}${JSON.stringify(text)}`);
        const file = `{"id":"a","name":"b","mimeType":"c"${more.join("")}}`;
        guest.replyWith(`{"files":[${file}]}`);
        const { id, name, mimeType, size, createdTime } = JSON.parse(file);
        expect(JSON.parse(guest.run("list", "{}")).files).toEqual([
          { id, name, mime_type: mimeType, size, created_time: createdTime, starred: false, is_folder: false },
        ]);
      }),
      { ...SEEDED, numRuns: 500 },
    );
  });

  test("every kind of member is read and written", () => {
    const values = {
      ...{ raw: { a: [1, null] }, flag: false, small: -(2 ** 31), count: 2 ** 32 - 1, color: "red", codes: ["😀😀"] },
      ...{
        flags: [true, false, true],
        grid: [[1, 2.5, 1e21], []],
        weights: { a: 1.5 },
        switches: { a: true, b: false },
      },
    };
    expect(JSON.parse(echo(JSON.stringify(values, null, "\t")))).toEqual(values);
    expect(echo('{"large":-9223372036854775808,"small":1.0e2}')).toBe('{"small":100,"large":-9223372036854775808}');
    expect(probe("half", "abc")).toBe('{"result":1.5}');
    expect(echo('{"text":null,"points":[{"x":1,"label":null}]}')).toBe('{"points":[{"x":1,"label":"none"}]}');
  });

  test("a class has all the members of a base that holds it", () => {
    const tree = { first: { first: { size: 1, label: "b" }, size: 2, label: "a" }, size: 3 };
    expect(JSON.parse(probe("tree", JSON.stringify(tree))).result).toEqual(tree);
  });

  test("base64 agrees with Buffer", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), fc.constantFrom("base64", "base64url"), (text, alphabet) => {
        expect(JSON.parse(probe("encode", text)).result).toBe(Buffer.from(text).toString("base64"));
        expect(JSON.parse(probe("decode", Buffer.from(text).toString(alphabet))).result).toBe(text);
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });
});

describe("the guest alone refuses", () => {
  test.each([
    ["echo", '{"action":"move"}', '"action"'],
    ["echo", '{"\\u0061ction":null}', '"action"'],
    ["echo", '{"other":1}', '"other" is not a parameter'],
    ["echo", '{"text":null,"t\\u0065xt":"b"}', "twice"],
    ["echo", '{"names":{"a":"1","a":"2"}}', "twice"],
    ["echo", "[]", "must be an object"],
    ["echo", "", "not valid JSON"],
    ["echo", "{} x", "not valid JSON"],
    ["echo", `{"raw":${"[".repeat(100_000)}`, "128 deep"],
    ["echo", '{"small":2147483648}', '"small" must be an integer'],
    ["echo", '{"small":1.5}', '"small" must be an integer'],
    ["echo", '{"count":-1}', '"count"'],
    ["echo", '{"large":9223372036854775808}', '"large"'],
    ["echo", '{"real":1e999}', '"real"'],
    ["echo", '{"color":"red\\ngreen"}', "one of red, green"],
    ["echo", '{"codes":["abc"]}', "at most 2 characters"],
    ["echo", '{"codes":["a","b","c"]}', "at most 2 items"],
    ["echo", '{"points":[{}]}', '"x" is missing'],
    ["list", '{"page_size":0}', "at least 1 and at most 1000"],
    ...["", ".", "..", "a/b", "a?b", "é", "GENERATEIDS"].map((id) => ["move", `{"file_id":"${id}"}`, "a valid id"]),
    ["probe", '{"what":"reply","text":".."}', "dots"],
    ["upload", '{"name":"a","content":"","mime_type":"a\\r\\nb: c"}', "content type"],
  ])("%s, case %#", (action, params, words) => {
    guest.host.httpRequest = () => expect.unreachable();
    expect(guest.run(action, params)).toEqual(refusal(words));
  });

  test.each([undefined, "{", "{}", '{"capability_id":7}', '{"capability_id":"sample.none"}'])(
    "the context %s",
    (context) => {
      expect(guest.tool.execute({ params: "{}", context }).val).toMatchObject({ code: "unknown_capability" });
    },
  );
});

describe("failures come back as values", () => {
  test("from an index out of range, also through an indirect call", () => {
    for (const what of ["other", "indirect"])
      expect(probe(what)).toMatchObject({ kind: "executor", code: "guest_trap" });
  });

  test("from a subclass of Failure, whatever its name", () => {
    expect(probe("gone", "It is gone.")).toEqual({ kind: "client", code: "gone", message: "It is gone." });
  });

  test("from a request, and nothing more is sent", () => {
    let sent = 0;
    guest.host.httpRequest = () => {
      sent++;
      throw { payload: { kind: "network-denied", code: "no", message: "😀".repeat(600), requestSent: false } };
    };
    const failure = guest.run("move", '{"file_id":"a","to":"b"}');
    expect([sent, failure.kind, failure.code, failure.message.length]).toEqual([1, "network-denied", "no", 512]);
  });

  test("from a service, while a host without services is told apart", () => {
    const delegate = (answer: () => string) => {
      guest.host.toolInvoke = answer;
      return guest.run("delegate", '{"file_id":"a"}');
    };
    const refuse = (payload: string) => () => {
      throw { payload };
    };
    const failure = { kind: "client", code: "c", message: "m" };
    expect(delegate(() => '"done"')).toBe('{"answer":"done"}');
    expect(delegate(refuse("tool invocation is not configured"))).toBe('{"answer":"alone"}');
    expect(delegate(refuse(JSON.stringify(failure)))).toEqual(failure);
  });
});

test("a payload that the host does hand over is sent, under a boundary that it does not hold", () => {
  const content = 'é "\n--toolcell0x';
  let sent = "";
  guest.host.httpRequest = (_method, _url, _headers, body) => {
    sent = Buffer.from(body as Uint8Array).toString();
    return { status: 200, headersJson: "{}", body: Buffer.from(JSON.stringify(FILE)) };
  };
  guest.run("upload", JSON.stringify({ name: "a", content }));
  expect(sent).toContain(`\r\n\r\n${content}\r\n--toolcell1x--`);
});

test("a payload's least length is for the host to check, since the guest gets it empty", async () => {
  const project = temporaryFolder();
  cpSync(SAMPLE, project, { recursive: true });
  const file = join(project, "actions", "upload.ts");
  writeFileSync(file, readFileSync(file, "utf8").replace("@maxLength 2000000", "@minLength 3"));
  const { folder } = await buildPackage(project, temporaryFolder());
  const schema = JSON.parse(readFileSync(join(folder, "schemas/sample/upload.input.v1.json"), "utf8"));
  expect(schema.properties.content.minLength).toBe(3);
  const strict = await bareGuest(folder, "sample");
  strict.replyWith(JSON.stringify(FILE));
  expect(strict.run("upload", '{"name":"a","content":""}')).toContain('"file"');
});

test("a service is handed the unsent request", () => {
  guest.host.toolInvoke = (alias, params) => JSON.stringify(`${alias} ${params}`);
  const url = "https://api.example.com/files/a?fields=id,name,mimeType&all=true";
  const { answer } = JSON.parse(guest.run("delegate", '{"file_id":"a"}'));
  expect(answer).toBe(`documents {"request":{"method":"GET","url":"${url}","headers":{}}}`);
});

test("a reused instance keeps no state, and a long list or upload fits in 10 MiB", () => {
  expect([probe("state"), probe("state")]).toEqual(['{"result":1}', '{"result":1}']);
  const files = Array.from({ length: 1000 }, () => ({ ...FILE, webViewLink: "x".repeat(620) }));
  const upload = JSON.stringify({ name: "a", content: "a line of text\n".repeat(70_000) });
  for (let round = 0; round < 20; round++) {
    guest.replyWith(JSON.stringify({ files, ...FILE }));
    expect(JSON.parse(guest.run("list", "{}")).files).toHaveLength(1000);
    guest.replyWith(JSON.stringify(FILE));
    expect(guest.run("upload", upload)).toContain('"file"');
  }
  expect(guest.memoryBytes()).toBeLessThanOrEqual(10 * 1024 * 1024);
});

test("static data that starts as a string does is left alone", () => {
  expect(probe("table", "")).toBe('{"result":7}');
});

test("the component describes itself", () => {
  expect(guest.tool.description()).toBe("Uses every part of the SDK.");
  expect(JSON.parse(guest.tool.schema()).oneOf.map((branch) => branch.title)).toEqual(built.actions);
});

test("a copy in another folder, saved with a BOM and CRLF, builds to the same bytes", async () => {
  const filesOf = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.includes("."));
  const copy = join(temporaryFolder(), "some where");
  cpSync(SAMPLE, copy, { recursive: true });
  for (const path of filesOf(copy).map((name) => join(copy, name))) {
    writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  }
  const again = await buildPackage(copy, temporaryFolder());
  const contents = (folder: string) =>
    filesOf(folder).map((name) => [name, readFileSync(join(folder, name), "base64")]);
  expect(contents(again.folder)).toEqual(contents(built.folder));
});
