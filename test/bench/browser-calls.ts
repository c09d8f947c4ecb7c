// From the agent's call to its result, with a model that answers at once.
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../browser/chromium.ts";
import { exportPlugin, openOffice } from "../browser/office.ts";
import { takeTurns } from "./row.ts";

const SENTENCE = "The results hold for every sample that the study was able to reach. ";
const CALL = ["office_comment_text", { prompt: "Explain" }];

test("comment_text", async ({ task }) => {
  const [browser, exported] = await Promise.all([launchChromium(), exportPlugin("office")]);
  onTestFinished(() => browser.close());
  const timers = [];
  for (const scale of [1, 10]) {
    const [text, answer] = [SENTENCE.repeat(30 * scale), SENTENCE.repeat(10 * scale).trim()];
    const office = await openOffice(browser, exported, { doc: { text } });
    await office.allow(...CALL, [answer], "Allow in this document");
    timers.push(async () => {
      const start = performance.now();
      const result = await office.call(...CALL, [answer]);
      const elapsed = performance.now() - start;
      expect(result).toEqual({ told: { result: { text: answer } } });
      return elapsed;
    });
  }
  const [ours, tenfold] = await takeTurns(11, timers);
  task.meta.rows = [{ work: "Browser: `comment_text` on 2,000 characters", unit: "ms", ours, tenfold }];
});
