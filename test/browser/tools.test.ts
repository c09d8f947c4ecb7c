import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "./chromium.ts";
import { eventually, exportPlugin, openOffice } from "./office.ts";

let browser;
let exported;
beforeAll(async () => {
  [browser, exported] = await Promise.all([launchChromium(), exportPlugin("office")]);
});
afterAll(() => browser.close());

const TEXT = "Entropy always grows.\n\nOrder has a price.\nThe end.";
const COMMENT = "office_comment_text";
const REWRITE = "office_rewrite_text";
const EXPLAIN = { prompt: "Explain" };
const ONE_STEP = { closed: 1, open: 0 };
const NO_STEP = { closed: 0, open: 0 };
const SELECTED = TEXT.replace("Entropy always", "‹$&›");
const openText = (doc = {}) => openOffice(browser, exported, { doc: { text: SELECTED, ...doc } });

describe("comment_text", () => {
  test("writes the whole answer on the text that was selected, while the person types elsewhere", async () => {
    const office = await openText();
    const told = await office.meanwhile(COMMENT, EXPLAIN, ["\n**First**", " second"], async () => {
      await office.person("click", 3, 8);
      await office.person("type", " Typed");
    });
    expect(told).toEqual({ told: { result: { text: "First second" } } });
    expect(await office.ai(() => model.prompts)).toEqual([expect.stringMatching(/Explain:\nEntropy always$/)]);
    expect(await office.doc()).toMatchObject({
      text: `${TEXT} Typed`,
      comments: [{ text: "First second", author: "Test model", on: "Entropy always" }],
    });
    expect(await office.page.evaluate(() => doc.selection.flat())).toEqual([3, 8, 3, 8]);
    expect(await office.steps()).toEqual({ closed: 2, open: 0 });
  });

  test.each([
    ["in a word", "Entropy al‹›ways grows.", "Entropy always^ grows."],
    ["after a full stop", "Entropy always grows.‹›", "Entropy always grows^."],
  ])("writes one footnote on a word if the cursor is %s", async (_, text, after) => {
    const office = await openText({ text });
    await office.allow(COMMENT, { ...EXPLAIN, type: "footnote" }, ["First", " second"]);
    expect(await office.doc()).toMatchObject({ text: after, comments: [], footnotes: ["First second"] });
    expect(await office.steps()).toEqual(ONE_STEP);
  });

  test("keeps text that looks like code as text, and out of every command", async () => {
    const code = "\"); Api.GetDocument().AddFootnote(); import x; ('\\ </script> \u2028 $& 😀";
    const office = await openText();
    await office.allow(COMMENT, { prompt: code }, [code]);
    expect(await office.doc()).toMatchObject({ comments: [{ text: code }], footnotes: [] });
    expect((await office.page.evaluate(() => editor.commands)).join()).not.toContain("script>");
  });

  test("shows the model all of a long text", async () => {
    const office = await openText({ text: "Word" });
    const prompt = `Start ${"long ".repeat(30_000)}`;
    await office.allow(COMMENT, { prompt }, ["Done."]);
    expect(await office.ai(() => model.prompts[0].includes("Start"))).toBe(true);
  });

  test("changes nothing and stops the model when the user stops the agent", async () => {
    const office = await openText();
    const { error } = await office.meanwhile(COMMENT, EXPLAIN, ["First", " second"], office.stopAgent);
    expect(error).toContain("(cancelled)");
    await eventually(() => office.ai(() => model.aborted)).toBe(true);
    expect((await office.doc()).comments).toEqual([]);
    expect(await office.steps()).toEqual(NO_STEP);
  });

  test("shows that it is busy, and ends when the chat is closed", async () => {
    const office = await openText();
    const status = () => office.page.evaluate(() => editor.status);
    const { error } = await office.meanwhile(COMMENT, EXPLAIN, ["<p1>First", " second"], async () => {
      await eventually(status).toEqual(["Toolcell is working… First"]);
      await office.ai(() => delete window.chatWindow);
      await eventually(status).toEqual([]);
    });
    expect(error).toContain("(cancelled)");
    expect(await office.ai(() => AgentState.isStopped)).toBe(true);
    expect((await office.doc()).comments).toEqual([]);
  });

  test("leaves no step open when the plugin is turned off during a call", async () => {
    const office = await openText();
    const { error } = await office.meanwhile(COMMENT, EXPLAIN, ["First"], () => office.stop("toolcell"));
    expect(error).toContain("(plugin_unavailable)");
    expect(await office.steps()).toEqual(NO_STEP);
  });

  test.each([
    ["the model fails", {}, ["Half", { error: "quota used up" }], /quota used up.*model_failed/],
    ["no model is chosen", {}, null, /no model is chosen.*model_failed/],
    ["the answer is blank", {}, [" \n"], /empty.*model_failed/],
    ["there is no word at the cursor", { text: TEXT.replace("\n\n", "\n‹›\n") }, ["A"], /nothing_selected/],
    ["a picture is selected", { picture: { x: 0 } }, ["A"], /nothing_selected/],
    ["the cursor is where no footnote can go", { inHeader: true }, ["A"], /editor_refused/],
  ])("changes nothing and says why when %s", async (_, doc, script, reason) => {
    const office = await openText(doc);
    expect((await office.allow(COMMENT, { ...EXPLAIN, type: "footnote" }, script)).error).toMatch(reason);
    expect(await office.doc()).toMatchObject({ text: TEXT, footnotes: [] });
    expect(await office.steps()).toEqual(NO_STEP);
  });

  test("says so when the editor is blocked", async () => {
    const office = await openText();
    const block = () => office.page.evaluate(() => void Object.assign(editor, { blocked: true }));
    expect((await office.meanwhile(COMMENT, EXPLAIN, ["A"], block)).error).toContain("(editor_refused)");
    expect((await office.call(COMMENT, EXPLAIN, ["A"])).error).toContain("(editor_refused)");
    expect(await office.steps()).toEqual(NO_STEP);
  });
});

describe("rewrite_text", () => {
  const TABLE = "|Name|Age|\n|Ann|30|";
  const LIST = "- One apple.\n- Two pears.\n- Three plums.";

  /** Each row has a text, the model's answer, and the text that results or why it stays as it is. */
  async function expectRewrites(rows, doc = {}) {
    const office = await openText();
    await office.allow(REWRITE, EXPLAIN, [], "Allow in this document");
    for (const [text, answer, expected] of rows) {
      await office.load({ text, ...doc });
      const [before, { closed }] = [await office.doc(), await office.steps()];
      const { error } = await office.call(REWRITE, EXPLAIN, [answer].flat());
      const refused = expected instanceof RegExp;
      expect({ error, text: (await office.doc()).text, ...(await office.steps()) }, text).toEqual({
        error: refused ? expect.stringMatching(expected) : undefined,
        text: refused ? before.text : expected,
        closed: refused ? closed : closed + 1,
        open: 0,
      });
    }
    return office;
  }

  test("replaces only what is selected", () =>
    expectRewrites([
      ["Entropy ‹always ›grows.", "only", "Entropy only grows."],
      ["‹Entropy› always grows.", "Dis\norder", "Dis order always grows."],
      ["‹A 😀 b.\n\nC d.›\nThe end.", "One 😀.\nTwo.", "One 😀.\n\nTwo.\nThe end."],
      ["‹A b.\n\nC d.›\nThe end.", "One.\r\n\r\nTwo.\r\nThree.", "One.\n\nTwo.\nThree.\nThe end."],
    ]));

  test("changes nothing if the answer is cut short, however the provider says so", () =>
    expectRewrites(
      [
        { choices: [{ finish_reason: "length" }] },
        { choices: [{ finish_reason: "content_filter" }] },
        { delta: { stop_reason: "max_tokens" } },
        { candidates: [{ finishReason: "MAX_TOKENS" }] },
        { choices: [{ finish_reason: null }] },
      ].map((end) => ["First one.\nSecond one.", ["The fir", { end }], /(cut short|broke off).*model_failed/]),
    ));

  test("keeps each value of a table in its cell, or changes nothing", () =>
    expectRewrites([
      [TABLE, "Nom\nÂge\nAnn\n31", "|Nom|Âge|\n|Ann|31|"],
      [TABLE, "Here it is:\nName\nAge\nAnn\n31", /remark.*answer_does_not_fit/],
      [TABLE, "Here it is:\nName\nAge\nAnn 31", /remark.*answer_does_not_fit/],
      [TABLE, "Name | Age\nAnn | 31", /2 lines for 4.*answer_does_not_fit/],
      ["One.\nTwo.", "Here it is:\nUn.\nDeux.", /remark.*answer_does_not_fit/],
    ]));

  test("keeps links and bold on their words", () =>
    expectRewrites([
      [
        "Read [the manual](m) *first*, then go.",
        "Then go, but first read the manual.",
        "Then go, but *first* read [the manual](m).",
      ],
      ["See [the manual](m) or [the FAQ](f).", "See the FAQ or the manual.", "See [the FAQ](f) or [the manual](m)."],
      ["[Teh manual](m) is *grate*.", "The manual is great.", "[The manual](m) is *great*."],
      ["Read [the manual](m) first.", "Lies zuerst das Handbuch.", /link on "the manual".*answer_does_not_fit/],
    ]));

  test("takes paragraphs, links and formatting from the answer's tags", async () => {
    const office = await expectRewrites([
      [TABLE, "Here it is:\n<p1>Nom</p1> | <p2>Âge</p2>\n<p3>Ann</p3> | <p4>31</p4>", "|Nom|Âge|\n|Ann|31|"],
      [TABLE, "<p1>Name | Age</p1>\n<p3>Ann | 31</p3>", /nothing in place of "Age".*answer_does_not_fit/],
      [LIST, "<p1>A.</p1><p1>B.</p1><p3>C.</p3><p3>D.</p3>", "- A.\n- B.\n- C.\n- D."],
      [LIST, "<p1>A.</p1><p2>B", /not closed.*answer_does_not_fit/],
      ["# Title\nOne.\nTwo.", "<p2>Un</p2><p3>Deux</p3>", "Un\nDeux"],
      ["Read it *first*.", "Lies es zuerst.", /formatting of "first".*answer_does_not_fit/],
      [
        "Read [the manual](m) *first*, $x²$ then^ go.",
        "<p1>Lies <f2>zuerst</f2> <a1>das Handbuch</a1>, <x3>x²</x3> dann<x4/> geh.</p1>",
        "Lies *zuerst* [das Handbuch](m), $x²$ dann^ geh.",
      ],
    ]);
    expect(await office.ai(() => model.prompts.at(-1))).toMatch(
      /\n<p1>Read <a1>the manual<\/a1> <f2>first<\/f2>, <x3>x²<\/x3> then<x4><\/x4> go.<\/p1>$/,
    );
  });

  test("joins and adds paragraphs and list items, and leaves none empty", () =>
    expectRewrites([
      [LIST, "Some fruit.", "- Some fruit."],
      [LIST, "Two pears.\nThree plums.", "- Two pears.\n- Three plums."],
      [LIST, "A.\nB.\nC.\nD.\nE.", "- A.\n- B.\n- C.\n- D.\n- E."],
      ["# Title\nOne apple.\n\nTwo pears.", "Title\nDes fruits.", "# Title\nDes fruits."],
    ]));

  test("leaves equations and footnotes where they are", () =>
    expectRewrites([
      ["Energy $x²$ grows^ fast.", "The energy x² rises.", "The energy $x²$ rises^."],
      ["Energy $x²$ grows.", "It grows.", /equation.*answer_does_not_fit/],
    ]));

  test("reads pending changes as accepted, and tracks its own by the word", async () => {
    const rows = [
      [
        "It costs {-100-}{+250+} dolars now.",
        "It costs 250 dollars now.",
        "It costs {-100-}{+250+} {-dolars-}{+dollars+} now.",
      ],
    ];
    const office = await expectRewrites(rows, { tracking: true });
    expect(await office.ai(() => model.prompts.at(-1))).toContain("It costs 250 dolars now.");
  });

  test.each([
    [
      "types in",
      (office) => office.person("click", 0, 3).then(() => office.person("type", "!")),
      "Ent!ropy always grows.",
    ],
    ["deletes", (office) => office.person("deleteParagraph", 0), ""],
  ])("changes nothing if the person %s the paragraph meanwhile", async (_, act, first) => {
    const office = await openText();
    const { error } = await office.meanwhile(REWRITE, EXPLAIN, ["Disorder"], () => act(office));
    expect(error).toContain("(document_changed)");
    expect((await office.doc()).text.split("\n")[0]).toBe(first);
  });
});

describe("explain_formula", () => {
  const FORMULA = "office_explain_formula";
  const MINE = [{ text: "Mine", author: "Person" }];
  const openSheet = () =>
    openOffice(browser, exported, {
      type: "cell",
      doc: { cells: { B3: "3", C3: "=SUM(A3:B3)" }, comments: { B3: MINE }, selection: "C3" },
    });

  test("comments on the cell that was active at the start, and replies to a comment that is there", async () => {
    const office = await openSheet();
    await office.meanwhile(FORMULA, {}, ["Adds ", "two cells."], () => office.person("click", "B3"));
    expect((await office.allow(FORMULA, {})).error).toContain("has no formula");
    await office.person("click", "C3");
    await office.allow(FORMULA, {}, ["A ", "total."]);
    expect((await office.ai(() => model.prompts))[0]).toMatch(/:\n=SUM\(A3:B3\)$/);
    const written = ["Adds two cells.", "A total."].map((text) => ({ text, author: "Test model" }));
    expect((await office.doc()).comments).toEqual({ B3: MINE, C3: written });
    expect(await office.steps()).toEqual({ closed: 2, open: 0 });
  });

  test("leaves what the person typed when it is stopped", async () => {
    const office = await openSheet();
    await office.meanwhile(FORMULA, {}, ["Adds ", "two cells."], async () => {
      await office.person("click", "E5");
      await office.person("type", "typed");
      await office.stopAgent();
    });
    const { cells, comments } = await office.doc();
    expect([cells.E5, comments]).toEqual(["typed", { B3: MINE }]);
  });

  test("does not explain a formula that has been replaced meanwhile", async () => {
    const office = await openSheet();
    const { error } = await office.meanwhile(FORMULA, {}, ["Adds."], () => office.person("type", "=B3*2"));
    expect(error).toContain("(document_changed)");
    expect(await office.doc()).toMatchObject({ cells: { C3: "=B3*2" }, comments: { B3: MINE } });
  });
});

describe("write_speaker_notes", () => {
  const NOTES = "office_write_speaker_notes";
  const slides = [{ title: ["Results"], shapes: [["Up", "Again"]], table: [["Q1", "12"]], notes: ["Smile."] }, {}];
  const openSlides = () => openOffice(browser, exported, { type: "slide", doc: { slides } });

  test("reads shapes and tables, and adds to the notes of the slide that was current at the start", async () => {
    const office = await openSlides();
    await office.meanwhile(NOTES, {}, ["We ", "grew.\nThank", " you."], () => office.person("click", 1));
    expect((await office.ai(() => model.prompts))[0]).toMatch(/:\nResults\nUp\nAgain\nQ1\t12$/);
    expect((await office.doc()).slides.map(({ notes }) => notes)).toEqual([["Smile.", "We grew.", "Thank you."], [""]]);
    expect(await office.steps()).toEqual(ONE_STEP);
  });

  test("follows a slide that is moved, and writes on no other if it is deleted", async () => {
    const office = await openSlides();
    await office.meanwhile(NOTES, {}, ["Moved."], () => office.person("moveSlide", 0, 1));
    expect((await office.doc()).slides.map(({ notes }) => notes)).toEqual([[""], ["Smile.", "Moved."]]);
    await office.person("click", 1);
    const { error } = await office.meanwhile(NOTES, {}, ["Gone."], () => office.person("deleteSlide", 1));
    expect(error).toContain("(document_changed)");
    expect((await office.doc()).slides.map(({ notes }) => notes)).toEqual([[""]]);
  });
});
