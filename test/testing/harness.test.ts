import { expect, onTestFinished, test } from "vitest";
import { createHarness } from "../../host/authoring/harness.ts";

test("the harness keeps each call's requests and events apart, also for a caller that listens itself", async () => {
  const harness = await createHarness({ package: "google-drive" });
  onTestFinished(harness.close);
  const heard = [];
  const get = (file_id, replies, options?) => harness.call("google-drive.get_file", { file_id }, replies, options);
  const [unanswered, answered] = await Promise.allSettled([
    get("a", []),
    get("b", [{ json: { id: "b", name: "B", mimeType: "text/plain" } }], { onEvent: (event) => heard.push(event) }),
  ]);
  expect(unanswered.reason.message).toMatch(/files\/a.*no reply left/);
  expect(answered.value).toMatchObject({ result: { ok: true }, requests: [{ method: "GET" }], events: heard });
  expect(heard.map(({ type }) => type)).toEqual(["decision", "request"]);
});
