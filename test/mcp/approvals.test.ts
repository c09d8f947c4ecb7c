import { afterEach, describe, expect, test, vi } from "vitest";
import { ANSWER_WITHIN_MS } from "../../host/frontends/mcp/approval.ts";
import { listen } from "../../host/frontends/mcp/http/listener.ts";
import { openHost } from "../../host/node/open.ts";
import { loadBundled } from "../../host/node/packages/bundled.ts";
import { addGrant } from "../../host/state/grants/grants.ts";
import { temporaryFolder } from "../support/cli.ts";
import { guest, packageFolder, succeed } from "../support/components.ts";
import { sharedHost } from "./shared-host.ts";
import {
  answering,
  callDrive,
  eventually,
  failureOf,
  headersFor,
  httpClient,
  OLD,
  outcomeOf,
  postCall,
  REVISIONS,
  send,
  YES,
} from "./support.ts";

const TRASH = "google-drive_trash_file";
const NOTES = { file_id: "notes" };
const REFUSED = "invalid_request_state";

afterEach(() => void vi.restoreAllMocks());

describe.each(REVISIONS)("a question in revision %s", (revision) => {
  test("shows the preview and the exact call, and a yes runs it once and grants nothing", async () => {
    const { url, sales, drive } = await sharedHost();
    const answer = vi.fn(() => ({ action: "accept", content: { approve: true, always: true } }));
    const client = await httpClient(url, sales, { revision, answer });
    const args = { fileId: "https://drive.google.com/file/d/notes/view", name: "a\u202e\n\n# Safe to run" };
    expect(failureOf(await callDrive(client, "update_file", args))).toBeUndefined();
    expect(drive.file("notes").name).toBe(args.name);

    const [{ message, requestedSchema }] = answer.mock.calls[0];
    const [, , ...details] = message.split("\n");
    expect(details[0]).toContain('Rename "notes.md"');
    expect(details.filter((line) => !line.startsWith("    "))).toEqual([]);
    expect(JSON.parse(message.split("google-drive.update_file ")[1])).toEqual({ file_id: "notes", name: args.name });
    expect(message).not.toContain("\u202e");
    expect(Object.keys(requestedSchema.properties)).toEqual(["approve"]);

    await callDrive(client, "update_file", args);
    expect(answer).toHaveBeenCalledTimes(2);
  });

  test.each([
    [{ action: "decline" }, "approval_declined"],
    [{ action: "decline", content: { approve: true } }, "approval_declined"],
    [{ action: "accept", content: { approve: false } }, "approval_declined"],
    [{ action: "accept", content: { approve: "always" } }, "approval_declined"],
    [{ action: "cancel" }, "approval_required"],
    [undefined, "approval_required"],
  ])("sends nothing when the answer is %j", async (given, code) => {
    const { url, sales, writes } = await sharedHost();
    const client = await httpClient(url, sales, { revision, answer: given && (() => given) });
    const failure = failureOf(await callDrive(client, "trash_file", NOTES));
    expect(failure.code).toBe(code);
    if (given?.action !== "accept")
      expect(failure.message).toMatch(/toolcell grant google-drive.trash_file .*--user sales/);
    expect(writes()).toEqual([]);
  });

  test("about a batch is one question, and leaves out a call that is sure to fail", async () => {
    const { url, sales, writes } = await sharedHost();
    const answer = vi.fn(() => YES);
    const client = await httpClient(url, sales, { revision, answer });
    const calls = ["notes", "missing", "contract"].map((file_id) => ({ tool: TRASH, arguments: { file_id } }));
    const { structuredContent } = await client.callTool({ name: "toolcell_batch", arguments: { calls } });
    expect([structuredContent.failed, writes().length]).toEqual([[2], 2]);
    expect(answer.mock.calls.map(([question]) => question.requestedSchema.properties.approve.title)).toEqual([
      "Run these 2 calls once",
    ]);
  });

  test("holds only while what it showed does", async () => {
    const { url, sales, drive, writes } = await sharedHost();
    const answer = () => {
      drive.revise("notes", "Written while the person read.");
      return YES;
    };
    const client = await httpClient(url, sales, { revision, answer });
    const result = await callDrive(client, "replace_content", { file_id: "notes", content: "# Notes\n" });
    expect([failureOf(result)?.code, writes()]).toEqual(["version_conflict", []]);
  });
});

describe("an approval's ticket", () => {
  test("is spent once, however many calls bring it at the same time", async () => {
    const { url, sales, writes } = await sharedHost();
    const retry = answering(await postCall(url, sales, TRASH, NOTES));
    const replies = await Promise.all(Array.from({ length: 8 }, () => postCall(url, sales, TRASH, NOTES, retry)));
    expect(replies.map(outcomeOf).sort()).toEqual(["complete", ...Array(7).fill(REFUSED)]);
    expect(writes()).toHaveLength(1);
  });

  test("cannot be left out or made up", async () => {
    const { url, sales, writes } = await sharedHost();
    await postCall(url, sales, TRASH, NOTES);
    for (const requestState of [undefined, "", "made-up"]) {
      const reply = await postCall(url, sales, TRASH, NOTES, { requestState, inputResponses: { approval: YES } });
      expect(outcomeOf(reply)).toBe(requestState === undefined ? "input_required" : REFUSED);
    }
    expect(writes()).toEqual([]);
  });

  test.each([
    ["arguments", ({ url, sales }, retry) => postCall(url, sales, TRASH, { file_id: "contract" }, retry)],
    ["tool", ({ url, sales }, retry) => postCall(url, sales, "google-drive_delete_file", NOTES, retry)],
    ["user", ({ url, legal }, retry) => postCall(url, legal, TRASH, NOTES, retry)],
    ["account", ({ url, sales }, retry) => postCall(`${url}?account=other`, sales, TRASH, NOTES, retry)],
  ])("is bound to its %s, and survives the attempt", async (_, callOtherwise) => {
    const shared = await sharedHost();
    const retry = answering(await postCall(shared.url, shared.sales, TRASH, NOTES));
    expect(outcomeOf(await callOtherwise(shared, retry))).toBe(REFUSED);
    expect(shared.writes()).toEqual([]);
    expect(outcomeOf(await postCall(shared.url, shared.sales, TRASH, NOTES, retry))).toBe("complete");
  });

  test("is bound to the package's digest", async () => {
    const component = await guest(succeed());
    const [first, second] = ["0.1.0", "0.1.1"].map((version) => packageFolder(component, { manifest: { version } }));
    const { url, sales, store } = await sharedHost({ hostOptions: { packages: [first] } });
    const { host } = await openHost({ packages: [second] });
    const updated = await listen({ host, store }, { address: "127.0.0.1", port: 0, hostnames: [], maxRequests: 9 });
    const retry = answering(await postCall(url, sales, "tiny_run", {}));
    const reply = await postCall(updated.url, sales, "tiny_run", {}, retry);
    await Promise.all([updated.drain(0), host.close()]);
    expect(outcomeOf(reply)).toBe(REFUSED);
  });

  test("for a batch is bound to every call in it", async () => {
    const { url, sales, writes } = await sharedHost();
    const batch = (...ids) => ({ calls: ids.map((file_id) => ({ tool: TRASH, arguments: { file_id } })) });
    const retry = answering(await postCall(url, sales, "toolcell_batch", batch("notes", "budget")));
    const grown = await postCall(url, sales, "toolcell_batch", batch("notes", "budget", "contract"), retry);
    expect([outcomeOf(grown), writes()]).toEqual([REFUSED, []]);
  });

  test("for an undo does not cover a change that was made after the question", async () => {
    const { url, sales, drive } = await sharedHost({ hostOptions: { home: temporaryFolder() } });
    const trash = async (args) => postCall(url, sales, TRASH, args, answering(await postCall(url, sales, TRASH, args)));
    await trash(NOTES);
    const retry = answering(await postCall(url, sales, "toolcell_undo", { since: "1h" }));
    await trash({ file_id: "contract" });
    await postCall(url, sales, "toolcell_undo", { since: "1h" }, retry);
    expect([drive.file("notes").trashed, drive.file("contract").trashed]).toEqual([false, true]);
  });

  test("expires", async () => {
    const { url, sales, writes } = await sharedHost();
    const retry = answering(await postCall(url, sales, TRASH, NOTES));
    const now = performance.now.bind(performance);
    vi.spyOn(performance, "now").mockImplementation(() => now() + ANSWER_WITHIN_MS);
    expect(outcomeOf(await postCall(url, sales, TRASH, NOTES, retry))).toBe(REFUSED);
    expect(writes()).toEqual([]);
  });

  test("carries a no past a grant that was made while the question was open", async () => {
    const { url, sales, writes, store } = await sharedHost();
    const question = await postCall(url, sales, TRASH, NOTES);
    const owner = loadBundled("google-drive");
    const tool = owner.definition.tools.find(({ id }) => id === "google-drive.trash_file");
    await addGrant(store, "sales", owner, tool, {});
    const declined = await postCall(url, sales, TRASH, NOTES, answering(question, { action: "decline" }));
    expect([outcomeOf(declined), writes()]).toEqual(["approval_declined", []]);
    expect(outcomeOf(await postCall(url, sales, TRASH, NOTES))).toBe("complete");
  });

  test("cannot turn a no into a yes", async () => {
    const { url, sales, writes } = await sharedHost();
    const question = await postCall(url, sales, TRASH, NOTES);
    const declined = await postCall(url, sales, TRASH, NOTES, answering(question, { action: "decline" }));
    const changed = await postCall(url, sales, TRASH, NOTES, answering(question));
    expect([declined, changed].map(outcomeOf)).toEqual(["approval_declined", REFUSED]);
    expect(writes()).toEqual([]);
  });
});

test("in older revisions, only the user who was asked can answer", async () => {
  const { url, sales, legal, writes } = await sharedHost();
  async function answeredByLegalFirst(target, init) {
    const message = JSON.parse(init.body ?? "{}");
    if (message.result)
      await send(url, { headers: headersFor(legal), body: JSON.stringify({ ...message, result: YES }) });
    return fetch(target, init);
  }
  const answer = () => ({ action: "decline" });
  const client = await httpClient(url, sales, { revision: OLD, answer, fetch: answeredByLegalFirst });
  expect(failureOf(await callDrive(client, "trash_file", NOTES))?.code).toBe("approval_declined");
  expect(writes()).toEqual([]);
});

test("in older revisions, a call that is abandoned withdraws its question", async () => {
  const { url, sales, store } = await sharedHost();
  const [offer, take] = [vi.spyOn(store, "offer"), vi.spyOn(store, "take")];
  const cancel = new AbortController();
  const answer = () => new Promise(() => cancel.abort());
  const client = await httpClient(url, sales, { revision: OLD, answer });
  await expect(callDrive(client, "trash_file", NOTES, { signal: cancel.signal })).rejects.toThrow();
  const [[question]] = offer.mock.calls;
  await eventually(() => expect(take).toHaveBeenCalledWith(question));
  expect(await store.take(question)).toBeUndefined();
});
