// The review page in Chromium, with requests that the test posts.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { isPageOpen } from "../../host/frontends/review/presence.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { eventually, startHostProcess } from "../mcp/support.ts";
import { answer, callOf, linkFor, openHome, post, previewOf, startReview, take } from "../review/support.ts";
import { signIn, startAuthServer } from "../support/accounts.ts";
import { toolcell } from "../support/cli.ts";
import { button, openPage, shows } from "./review-support.ts";

const [a, b, c] = ["a", "b", "c"].map((name) => callOf({ name }));

async function ownPage(options = {}) {
  const state = await openHome();
  const review = await startReview(state.env);
  const page = await openPage(review.link, options);
  await shows(page, "Nothing is waiting");
  return { ...state, ...review, page };
}

function postBatch(waiting, calls) {
  const each = calls.map((call) => ({ call, preview: previewOf(`Move "${call.args.name}"`), shown: { readers: [] } }));
  return waiting.post(each, previewOf(`Move ${calls.length} files`));
}

test("a request appears without a reload, with its warning, diff and arguments, and goes when answered elsewhere", async () => {
  const { page, waiting, store } = await ownPage();
  const id = await post(
    waiting,
    [a],
    'Edit "Plan"\n! Anyone can read it.\n- in teh end\n+ in the end\nAs ana@example.com.',
  );
  await shows(page, 'Edit "Plan"');
  const texts = [page.getByLabel("Warnings"), page.locator("del"), page.locator("ins")];
  expect(await Promise.all(texts.map((each) => each.textContent()))).toEqual([
    "Anyone can read it.",
    "- in teh end",
    "+ in the end",
  ]);
  expect(await page.locator("mark").allTextContents()).toEqual(["teh", "the"]);
  await eventually(async () => expect(await page.title()).toBe("(1) Toolcell"));
  await page.getByText("Arguments").click();
  await shows(page, '"name": "a"');
  await answer(waiting, id, [false]);
  await shows(page, "Nothing is waiting");
  expect(await isPageOpen(store, "local")).toBe(true);
  await page.close();
  await eventually(async () => expect(await isPageOpen(store, "local")).toBe(false));
});

test("by keyboard alone, a call of a batch is unticked and the others approved", async () => {
  const { page, waiting } = await ownPage();
  await postBatch(waiting, [a, b, c]);
  await shows(page, "Move 3 files");
  const tabTo = async (target) => {
    for (let n = 0; n < 20 && !(await target.evaluate((each) => each === document.activeElement)); n++)
      await page.keyboard.press("Tab");
  };
  await tabTo(page.getByText("See and choose"));
  await page.keyboard.press("Enter");
  await tabTo(page.getByLabel('Move "b"'));
  await page.keyboard.press("Space");
  const approve = button(page, "Approve 2 of 3");
  await approve.and(page.locator("[aria-disabled=false]")).waitFor();
  await tabTo(approve);
  await page.keyboard.press("Enter");
  await shows(page, "Nothing is waiting");
  expect(await take(waiting, a, b, c)).toEqual([true, false, true]);
});

test("a request that appears or moves under the pointer is not approved by that click", async () => {
  const { page, waiting } = await ownPage();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const clickFirst = () => button(page, "Approve").first().dispatchEvent("click");
  const first = await post(waiting, [a], "First");
  const second = await post(waiting, [b], "Second");
  await shows(page, "Second");
  await clickFirst();
  await page.clock.runFor(1000);
  expect(await answer(waiting, first, [false])).toBe(true);
  await page.getByText("First").waitFor({ state: "detached" });
  await clickFirst();
  await page.clock.runFor(1000);
  await button(page, "Deny").click();
  await shows(page, "Denied.");
  expect([await waiting.find("local", second), await take(waiting, b)]).toEqual([undefined, [false]]);
});

test("hostile text stays text, and fits a phone", async () => {
  const { page, waiting } = await ownPage({ viewport: { width: 320, height: 640 } });
  const markup = `</script><img src=x onerror="document.title='owned'"><a href="/x">${"W".repeat(300)}</a>`;
  await post(waiting, [callOf({ name: `${markup}\u202e` })], `${markup}\n! ${markup}\n+ ${markup}\n${markup}`);
  await page.getByText("Arguments").click();
  await shows(page, "\\u202e");
  expect(await page.getByText(markup).count()).toBe(4);
  expect(await page.locator("main img, main a").count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  expect(await page.title()).not.toBe("owned");
});

test("another local server is handed no secret, and can neither frame the page nor post to it", async () => {
  const { page, link, waiting } = await ownPage();
  const id = await post(waiting, [a]);
  const heard = [];
  const other = createServer((request, response) => {
    heard.push(request.headers.cookie ?? request.headers.authorization);
    response.setHeader("content-type", "text/html").end(`<iframe src="${new URL("/review", link)}"></iframe>`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  expect(page.url()).not.toContain("#");

  const tab = await page.context().newPage();
  await tab.goto(`http://127.0.0.1:${other.address().port}/`);
  expect(tab.frames()[1].url()).toMatch(/^chrome-error:/);
  expect([heard.filter(Boolean), await tab.evaluate(() => localStorage.length)]).toEqual([[], 0]);
  // Even a site that had the token could not use it from a browser.
  const token = await page.evaluate(() => localStorage.getItem("toolcell-review"));
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const init = { method: "POST", headers, body: JSON.stringify({ id, approved: [true] }) };
  const url = new URL("/review/answer", link).href;
  await expect(tab.evaluate(([url, init]) => fetch(url, init), [url, init])).rejects.toThrow("Failed to fetch");
  expect(await waiting.ids("local")).toEqual([id]);
});

test("a link works in one browser, a reload keeps the session, and a stopped server is reported", async () => {
  const { page, link, stop } = await ownPage();
  await shows(await openPage(link), "You need a new link");
  await page.reload();
  await shows(page, "Nothing is waiting");
  await stop();
  await shows(page, "Toolcell cannot be reached");
});

test("on a team's server a person sees their own account and grants, revokes one, and signs out", async () => {
  const { env } = await openHome();
  const drive = await startDriveSimulator();
  const auth = await startAuthServer(drive);
  const host = await startHostProcess([], env);
  onTestFinished(() => Promise.all([host.stop(), auth.close(), drive.close()]));
  await signIn(auth, env, ["--user", "ana"]);
  for (const tool of ["create_folder", "trash_file"])
    await toolcell(["grant", `google-drive.${tool}`, "--user", "ana"], { env });

  const bo = await openPage(await linkFor("bo", host.url, env));
  await button(bo, "Accounts").click();
  await shows(bo, "No stored accounts");

  const page = await openPage(await linkFor("ana", host.url, env));
  await button(page, "Accounts").click();
  await shows(page, "owner@example.com");
  expect(await page.content()).not.toContain(auth.issued[0]);
  await button(page, "Grants").click();
  await button(page, "Revoke").first().click();
  await shows(page, "Revoked google-drive.create_folder.");
  const { grants } = JSON.parse((await toolcell(["status", "--json", "--user", "ana"], { env })).stdout);
  expect(grants.map(({ tool }) => tool)).toEqual(["google-drive.trash_file"]);
  await button(page, "Sign out ana").click();
  await shows(page, "You need a new link");
});
