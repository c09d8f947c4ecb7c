import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "./chromium.ts";
import { eventually, exportPlugin, openOffice } from "./office.ts";

let browser;
let exported;
beforeAll(async () => {
  [browser, exported] = await Promise.all([launchChromium(), exportPlugin("office")]);
});
afterAll(() => browser.close());

const COMMENT = "office_comment_text";
const WORD_TOOLS = [COMMENT, "office_rewrite_text"];
const EXPLAIN = { prompt: "Explain" };
const DONE = { told: { result: { text: "Done." } } };
const open = (options = {}) => openOffice(browser, exported, { doc: { text: "Word" }, ...options });

describe("approval", () => {
  test("shows the arguments as text, and a denied call touches nothing", async () => {
    const office = await open();
    const called = office.call(COMMENT, { prompt: "<img src=x> \u202e" }, ["Done."]);
    const question = await office.dialogText();
    expect(question).toContain("Allow office.comment_text?");
    expect(question).toContain('"prompt": "<img src=x> \\u202e"');
    expect(question).toContain("can only: read the selection, ask your model, add a comment, add a footnote\n");
    await office.press("Deny");
    expect((await called).error).toContain("(approval_declined)");
    expect(await office.page.evaluate(() => editor.edits)).toBe(0);
    expect(await office.ai(() => model.prompts)).toEqual([]);
  });

  test("holds for one call, or for one tool while the document is open", async () => {
    const office = await open();
    expect(await office.allow(COMMENT, EXPLAIN, ["Done."])).toEqual(DONE);
    expect(await office.allow(COMMENT, EXPLAIN, ["Done."], "Allow in this document")).toEqual(DONE);
    expect(await office.call(COMMENT, { prompt: "Other" }, ["Done."])).toEqual(DONE);
    expect((await office.allow("office_rewrite_text", EXPLAIN, [], "Deny")).error).toContain("(approval_declined)");
  });

  test("is not asked for invalid arguments", async () => {
    const office = await open();
    expect((await office.call(COMMENT, { ...EXPLAIN, type: "endnote" })).error).toMatch(/"type".*invalid_parameters/);
    expect((await office.call(COMMENT, { ...EXPLAIN, action: "rewrite_text" })).error).toContain("invalid_parameters");
  });

  test("is withdrawn when the user stops the agent", async () => {
    const office = await open();
    const called = office.call(COMMENT, EXPLAIN);
    await office.dialogText();
    await office.ai(() => Object.assign(AgentState, { isStopped: true }));
    expect((await called).error).toContain("(cancelled)");
    await eventually(() => office.dialog.count()).toBe(0);
  });

  test("cannot come from another frame, even one of a trusted origin that knows the dialog's id", async () => {
    const office = await open({ start: ["ai", "toolcell", "other"] });
    const called = office.call(COMMENT, EXPLAIN, ["Done."]);
    const question = await office.dialogText();
    await office.page.frame("other").evaluate(() => {
      const [{ windowId, frame, plugin }] = parent.editor.dialogs.values();
      plugin.frame.contentWindow.postMessage(JSON.stringify({ type: "button", index: 0, windowId }), "*");
      frame.contentWindow.postMessage(JSON.stringify({ type: "event", name: "show", data: "Harmless" }), "*");
    });
    await office.page.waitForTimeout(500);
    expect(await office.dialog.count()).toBe(1);
    expect(await office.dialogText()).toBe(question);
    await office.press("Deny");
    expect((await called).error).toContain("(approval_declined)");
  });

  test("is asked for calls one after the other", async () => {
    const office = await open();
    const calls = ["first", "second"].map((prompt) => office.call(COMMENT, { prompt }, ["Done."]));
    expect(await office.dialogText()).toContain("first");
    await office.press("Allow once");
    expect(await calls[0]).toEqual(DONE);
    expect(await office.dialogText()).toContain("second");
    await office.press("Allow once");
    expect(await calls[1]).toEqual(DONE);
    expect(await office.steps()).toEqual({ closed: 2, open: 0 });
  });
});

describe("the bridge", () => {
  test("adds each tool once, whichever plugin starts or restarts, and leaves the AI plugin's settings", async () => {
    const office = await open({ start: ["toolcell", "ai"] });
    for (const name of ["toolcell", "ai"]) {
      await office.stop(name);
      await office.start(name);
      await eventually(office.tools).toEqual(WORD_TOOLS);
      expect(await office.allow(COMMENT, EXPLAIN, ["Done."])).toEqual(DONE);
      expect(await office.tools()).toEqual(WORD_TOOLS);
    }
    expect(await office.ai(() => [AI.Models, provider.name])).toEqual([["from the integrator"], undefined]);
    expect(await office.ai(() => AI.Storage.load().Models)).toEqual([]);
  });

  test("tells the user when it does not fit, unless helper files do its work", async () => {
    const helped = await open({ sealed: true, helpers: true });
    const bridged = await open();
    const office = await open({ sealed: true });
    expect(await office.dialogText()).toMatch(/could not be added to the AI agent.*helper files/s);
    expect([await helped.dialog.count(), await bridged.dialog.count()]).toEqual([0, 0]);
  });
});

describe("helper files", () => {
  test("declare the tools with their examples, and run them without the bridge", async () => {
    const office = await open({ sealed: true, helpers: true });
    expect(await office.tools()).toEqual(WORD_TOOLS);
    const [declared] = await office.ai(() => listTools());
    expect(declared.parameters).toMatchObject({ required: ["prompt"], properties: { type: { default: "comment" } } });
    expect(declared.examples[1].arguments).toEqual({ prompt: "Define this term", type: "footnote" });
    for (const name of WORD_TOOLS) expect(await office.allow(name, EXPLAIN, ["Done."])).toEqual(DONE);
  });

  test("are not listed twice beside the bridge", async () => {
    const office = await open({ helpers: true });
    expect(await office.allow(COMMENT, EXPLAIN, ["Done."])).toEqual(DONE);
    expect(await office.tools()).toEqual(WORD_TOOLS);
  });

  test("say what to install when the plugin is missing", async () => {
    const office = await open({ helpers: true, start: ["ai"] });
    expect((await office.call(COMMENT, EXPLAIN)).error).toMatch(/Install it.*plugin_unavailable/);
  });
});
