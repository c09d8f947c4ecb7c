import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Draft } from "../../host/frontends/onlyoffice/services/draft.ts";
import { servicesIn } from "../../host/frontends/onlyoffice/services/index.ts";
import { puppet } from "../support/puppet.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const ALIASES = ["model.ask", "editor.add_comment", "editor.add_footnote", "editor.replace_selection"];

/** Runs `script` as a guest in a text editor. `done` lists what the editor was asked for. */
async function inEditor(script, { chunks = [], gapMs = 10, streams = true } = {}) {
  const done = [];
  const page = {
    stopModel: async () => void done.push("stop"),
    run: async () => ({ value: { selection: [{ paragraph: { spans: [{ text: "Word" }] }, start: 0, end: 4 }] } }),
    async askModel(_medium, _prompt, onChunk) {
      for (const chunk of chunks) await sleep(gapMs).then(() => streams && onChunk(chunk));
      return { text: chunks.join("") };
    },
  };
  let started = false;
  const guest = ({ imports }) => {
    started = true;
    return script(async (alias, params = {}) =>
      JSON.parse((await imports.toolInvoke(alias, JSON.stringify(params))).json),
    );
  };
  const tool = { credentials: [], services: Object.fromEntries(ALIASES.map((alias) => [alias, {}])) };
  const draft = await Draft.start(page, "selection");
  let result;
  puppet(guest, { tool, services: servicesIn("word", page, () => draft) })
    .run({})
    .then((settled) => {
      result = settled;
    });
  // The clock must stand still while the first call loads its libraries.
  while (!started && !result) await new Promise(setImmediate);
  while (!result) await vi.advanceTimersByTimeAsync(1000);
  return { result, done };
}

async function pullAll(call) {
  const pieces = [];
  for (let piece = await call("model.ask", { prompt: "Hi" }); !piece.done; pieces.push(piece.text)) {
    piece = await call("model.ask");
    if (piece.code) return piece;
    await call("editor.add_comment", { text: piece.text });
  }
  return pieces;
}

test("an answer that streams for an hour stays within the deadline and the service calls of one call", async () => {
  const chunks = Array.from({ length: 7200 }, (_, index) => ` ${index}`);
  const { result } = await inEditor(pullAll, { chunks, gapMs: 500 });
  expect(result.output.join("")).toBe(chunks.join("").trim());
  expect(result.output.length).toBeGreaterThan(100);
});

test("a model that stalls meets the deadline, and is stopped", async () => {
  const { result, done } = await inEditor(
    (call) => call("editor.add_comment", { text: "A" }).then(() => pullAll(call)),
    { chunks: ["Late"], gapMs: 100_000 },
  );
  expect(result.error.code).toBe("timeout");
  expect(done).toEqual(["stop"]);
});

test.each([
  [
    "a reasoning model's thoughts",
    ["<thi", "nk>Hm", "m</think>\n\nYes", ", <think> is a tag."],
    "Yes, <think> is a tag.",
  ],
  ["text that only starts like thoughts", ["<th", "> is a cell"], "<th> is a cell"],
  ["a character that is split between chunks", ["Hi \ud83d", "\ude00"], "Hi 😀"],
])("pieces are right with %s", async (_, chunks, text) => {
  const { output } = (await inEditor(pullAll, { chunks, gapMs: 1000 })).result;
  expect(output.join("")).toBe(text);
  expect(output.filter((piece) => /\p{Cs}/u.test(piece))).toEqual([]);
});

test("a model that does not stream gives its answer in one piece", async () => {
  const { result } = await inEditor(pullAll, { chunks: ["All ", "at once"], streams: false });
  expect(result.output).toEqual(["All at once"]);
});

const repeat = (times, alias, params) => async (call) => {
  for (let turn = 1; turn < times; turn++) expect((await call(alias, params)).code).toBeUndefined();
  return call(alias, params);
};

test.each([
  ["pulls before asking", repeat(1, "model.ask"), "invalid_service_call"],
  ["gives no text", repeat(1, "editor.add_comment", { text: { toString: 1 } }), "invalid_service_call"],
  ["replaces the selection twice", repeat(2, "editor.replace_selection", { text: "A" }), "invalid_service_call"],
  ["asks without end", repeat(17, "model.ask", { prompt: "Again" }), "too_many_questions"],
  ["writes without end", repeat(2, "editor.add_comment", { text: "x".repeat(600_000) }), "text_too_long"],
  ["reads without having declared it", repeat(1, "editor.read_selection"), "service_not_allowed"],
])("a guest that %s is refused", async (_, script, code) => {
  expect((await inEditor(script)).result.output.code).toBe(code);
});
