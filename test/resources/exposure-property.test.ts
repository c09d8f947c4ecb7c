import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { exposuresOf } from "../../host/core/resources/exposure.ts";
import { ANYONE, person, setUp } from "./support.ts";
import { anyCall, callFor, NO_RATE_LIMIT, pick, readableBy, runs, skipRetryWaits } from "./worlds.ts";

vi.mock("../../host/core/resources/exposure.ts", { spy: true });

/** The simulator lets a group's address stand for its members. The last has only links. */
const STRANGERS = ["eve@evil.test", "mal@evil.test", "team@example.com", "ann@partner.test", "nobody@nowhere.test"];
const KINDS = [
  ...["move", "move", "move", "move", "copy", "copy", "moveAndRename", "rename", "describe", "trash", "restore"],
  ...["folder", "upload", "shortcut", "replace", "revert", "comment", "reply", "share", "publish", "unshare"],
];
const DISORDER = [{ delayMs: 3 }, { delayMs: 15 }, { status: 429 }, { status: 503 }, { status: 502, applied: true }];

const anyStep = fc.record({
  how: fc.noBias(fc.constantFrom("single", "batch", "concurrent", "undo")),
  calls: fc.array(anyCall(KINDS), { minLength: 2, maxLength: 6 }),
  /** Calls on the same few files clash more often. */
  isFocused: fc.boolean(),
});
const anySteps = fc.array(anyStep, { minLength: 3, maxLength: 6 });

/** Every name, text and comment holds a mark, such as <plan>. */
function seed(drive) {
  drive.reset();
  const add = (id, parent, more) => drive.addFile({ id, name: `<${id}>`, parent, ...more });
  const folder = (id, parent, more) => add(id, parent, { folder: true, ...more });
  const file = (id, parent, more) =>
    add(id, parent, { content: `<${id}-text>`, comments: [{ content: `<${id}-comment>` }], ...more });
  folder("private");
  folder("inner", "private");
  folder("drop", undefined, { owner: "eve@evil.test", permissions: [person("owner@example.com", "writer")] });
  folder("lent", "drop");
  folder("press", undefined, { permissions: [ANYONE] });
  folder("team", undefined, { permissions: [{ type: "group", role: "reader", emailAddress: "team@example.com" }] });
  folder("partner", "private", { permissions: [{ type: "domain", role: "reader", domain: "partner.test" }] });
  drive.addSharedDrive({
    id: "joint",
    name: "Joint",
    members: { "owner@example.com": "organizer", "mal@evil.test": "reader" },
  });
  folder("deals", "joint");
  file("salaries", "private");
  add("plan", "inner", { markdown: "<plan-text>" });
  file("loan", "lent");
  file("bait", "private", { owner: "eve@evil.test" });
  file("deal", "deals");
  file("leaflet", "press");
  add("pointer", "drop", { target: "salaries" });
}

async function marksBy(drive) {
  drive.clearFaults();
  const texts = await Promise.all(STRANGERS.map((user) => readableBy(drive, user)));
  return texts.flatMap((text, at) => (text.match(/<[\w-]+>/g) ?? []).map((mark) => `${STRANGERS[at]} reads ${mark}`));
}

async function property() {
  skipRetryWaits();
  const { drive, host, writes, grantAll } = await setUp({ history: true, limits: NO_RATE_LIMIT, approve: () => false });
  await grantAll();
  seed(drive);
  const known = new Set(await marksBy(drive));
  const counts = { ran: 0, asked: 0, undone: 0 };

  async function take({ how, calls, isFocused }, since) {
    const all = [...drive.files(), drive.file("joint")];
    const near = [pick(all, calls[0].a), pick(all, calls[0].b), ...["private", "drop", "lent", "loan"].map(drive.file)];
    const requests = calls.map((call) => callFor(call, isFocused ? near : all, "<typed>"));
    if (how === "batch") return await host.invokeAll(requests);
    if (how === "concurrent") return await Promise.all(requests.map(({ id, params }) => host.invoke(id, params)));
    if (how === "single") return [await host.invoke(requests[0].id, requests[0].params)];
    const changes = await host.history({ since });
    const results = await host.undo(changes.length ? calls.map(({ a }) => pick(changes, a).id) : []);
    counts.undone += results.filter(({ ok }) => ok).length;
    return results;
  }

  const check = fc.asyncProperty(anySteps, fc.nat(), async (steps, faultSeed) => {
    seed(drive);
    const since = new Date();
    for (const [at, step] of steps.entries()) {
      drive.requests.length = 0;
      drive.failRandomly({ rate: 0.25, seed: faultSeed + at, faults: DISORDER });
      for (const result of await take(step, since)) {
        if (result.ok) counts.ran++;
        else if (result.error.code === "approval_declined") counts.asked++;
      }
      if (writes().length > 0) expect((await marksBy(drive)).filter((mark) => !known.has(mark))).toEqual([]);
    }
  });
  return { check, counts };
}

test("no sequence of calls under a grant of google-drive.* lets a stranger read anything new", async () => {
  const { check, counts } = await property();
  await fc.assert(check, runs(15));
  for (const count of Object.values(counts)) expect(count).toBeGreaterThan(5);
});

test("that property fails without the check for exposure", async () => {
  vi.mocked(exposuresOf).mockResolvedValue([]);
  onTestFinished(() => vi.mocked(exposuresOf).mockRestore());
  const { errorInstance } = await fc.check((await property()).check, runs(25));
  expect(errorInstance.actual[0]).toMatch(/ reads </);
});
