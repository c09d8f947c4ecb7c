// A stranger's package, built with the SDK, meets the same sandbox, routes and limits as in Node.
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { temporaryFolder } from "../support/cli.ts";
import { launchChromium } from "./chromium.ts";
import { exportPlugin, openOffice } from "./office.ts";

let browser;
let exported;
beforeAll(async () => {
  const built = temporaryFolder();
  await buildPackage("test/fixtures/browser-sample", built);
  [browser, exported] = await Promise.all([launchChromium(), exportPlugin(built)]);
});
afterAll(() => browser.close());

test.each([
  ["spins", "cpu_limit"],
  ["grows", "memory_limit"],
  ["oversteps", "service_not_allowed"],
])("a tool that writes a comment and then %s is stopped, and its comment is never written", async (how, code) => {
  const office = await openOffice(browser, exported, { doc: { text: "Word" } });
  expect((await office.allow("sample_misbehave", { how })).error).toContain(`(${code})`);
  expect(await office.page.evaluate(() => editor.edits)).toBe(0);
  expect(await office.doc()).toMatchObject({ text: "Word", comments: [] });
  expect(await office.steps()).toEqual({ closed: 0, open: 0 });
});

test("a tool without editor services is in every editor, and its requests carry no cookie", async () => {
  const office = await openOffice(browser, exported, { type: "slide", helpers: true, sealed: true });
  const requests = [];
  await office.page
    .context()
    .addCookies([{ name: "session", value: "s", url: "https://api.example.com", sameSite: "None", secure: true }]);
  await office.page.context().route("https://api.example.com/**", async (route) => {
    const { cookie, referer } = await route.request().allHeaders();
    requests.push({ url: route.request().url(), cookie, referer });
    await route.fulfill({ json: { text: "Disorder" }, headers: { "access-control-allow-origin": "*" } });
  });
  expect(await office.ai(() => listTools())).toMatchObject([
    { name: "sample_define", examples: [{ arguments: { text: "entropy" } }] },
  ]);
  expect(await office.allow("sample_define", { text: "entropy" })).toEqual({ told: { result: { text: "Disorder" } } });
  expect(requests).toEqual([{ url: "https://api.example.com/words/entropy" }]);
});
