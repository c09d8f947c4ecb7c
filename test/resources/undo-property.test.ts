import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ANYONE, codeOf, person, setUp } from "./support.ts";
import { anyCall, callFor, NO_RATE_LIMIT, runs, skipRetryWaits, snapshot } from "./worlds.ts";

const KINDS = [
  ...["move", "move", "move", "rename", "describe", "star", "moveAndRename", "trash", "trash", "restore", "folder"],
  ...["upload", "shortcut", "copy", "replace", "revert", "comment", "reply", "resolve"],
  ...["share", "publish", "changeRole", "unshare"],
];
/** Each inner list is one batch. */
const anyBatches = fc.array(fc.array(anyCall(KINDS), { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 8 });
/** A person who reads the preview and says yes. */
const approveAll = ({ preview }) => preview().then(() => true);

function seed(drive) {
  drive.reset();
  const add = (id, more) => drive.addFile({ id, name: id, ...more });
  const expirationTime = new Date(Date.now() + 86_400_000).toISOString();
  add("work", { folder: true });
  add("inner", { folder: true, parent: "work" });
  add("open", { folder: true, permissions: [person("eve@evil.test", "writer")] });
  add("notes", { parent: "inner", content: "old", description: "Mine", comments: [{ content: "Why?" }] });
  add("leaflet", { parent: "open", content: "hello", starred: true, permissions: [ANYONE] });
  add("plan", { parent: "work", markdown: "Plan", permissions: [{ ...person("bob@example.com"), expirationTime }] });
  add("junk", { parent: "work", content: "junk", trashed: true });
}

/** The files that are not as they began. One that is new must be in the trash. */
function differences(drive, before) {
  const now = snapshot(drive);
  const isRestored = (id) => (before[id] ? isDeepStrictEqual(before[id], now[id]) : now[id].trashed);
  return Object.keys({ ...before, ...now }).filter((id) => !isRestored(id));
}

async function setUpRun() {
  skipRetryWaits();
  const { drive, open } = await setUp({ history: true, limits: NO_RATE_LIMIT, approveAll });
  const { host, state } = await open();
  /** Makes the writes, with a history that starts empty. */
  async function write(batches) {
    for (const change of await state.history.list("local")) await state.history.remove(change);
    for (const calls of batches) await host.invokeAll(calls.map((call) => callFor(call, drive.files())));
    const changes = await state.history.list("local");
    // A change to access that a folder's higher role hides is not an undoable write.
    fc.pre(
      changes.every(({ tool, steps, unconfirmed }) => steps || unconfirmed || !/share_file|permission/.test(tool)),
    );
    return { changes, undo: () => host.undo(changes.map(({ id }) => id)) };
  }
  return { drive, write };
}

test("an undo of any sequence of writes restores everything", async () => {
  const { drive, write } = await setUpRun();
  let total = 0;
  const property = fc.asyncProperty(anyBatches, async (batches) => {
    seed(drive);
    const before = snapshot(drive);
    const { changes, undo } = await write(batches);
    const results = await undo();
    total += results.length;
    expect(
      results.flatMap(({ error }) => error?.message ?? []),
      changes.map(({ text }) => text).join("\n"),
    ).toEqual([]);
    const ids = differences(drive, before);
    const now = snapshot(drive);
    expect(
      ids.map((id) => now[id]),
      changes.map(({ text }) => text).join("\n"),
    ).toEqual(ids.map((id) => before[id]));
  });
  await fc.assert(property, runs(10));
  expect(total).toBeGreaterThan(50);
});

test("under 20% faults, an undo restores everything, or reports what it could not", async () => {
  const { drive, write } = await setUpRun();
  let reported = 0;
  const property = fc.asyncProperty(anyBatches, fc.nat(), async (batches, faultSeed) => {
    seed(drive);
    const before = snapshot(drive);
    drive.failRandomly({ rate: 0.2, seed: faultSeed });
    const { changes, undo } = await write(batches);
    const story = changes.map(({ text, unconfirmed }) => `${text}${unconfirmed ? " (unconfirmed)" : ""}`).join("\n");

    /** Gives the changes that it reports as not undone, once it is sure that they explain every difference. */
    async function undoAndCompare() {
      const results = await undo();
      const failed = changes.flatMap((change, at) => (results[at].ok ? [] : { ...change, code: codeOf(results[at]) }));
      const named = failed.flatMap(({ ids, steps = [] }) => [...ids, ...steps.map(({ args }) => args.file_id)]);
      // The id of a new file is lost with the reply, and such a change accounts for one file.
      const lost = failed.filter(({ steps, tool }) => !steps && /create|copy|upload/.test(tool));
      const unexplained = differences(drive, before).filter((id) => !named.includes(id));
      expect(
        unexplained.filter((id) => before[id]),
        story,
      ).toEqual([]);
      expect(unexplained.length, story).toBeLessThanOrEqual(lost.length);
      return failed;
    }
    reported += (await undoAndCompare()).length;

    // With the faults gone, all that remains is a write whose reply was lost, and what lies under it.
    drive.clearFaults();
    const left = await undoAndCompare();
    const unknown = left.filter(({ unconfirmed }) => unconfirmed).flatMap(({ ids }) => ids);
    const isUnder = ({ ids, steps = [] }) => [...ids, steps[0]?.args.file_id].some((id) => unknown.includes(id));
    const stuck = left.filter((change) => !change.unconfirmed && !isUnder(change));
    expect(
      stuck.map(({ text, code }) => `${text}: ${code}`),
      story,
    ).toEqual([]);
  });
  await fc.assert(property, runs(10));
  expect(reported).toBeGreaterThan(0);
});
