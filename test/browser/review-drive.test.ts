// The review page in Chromium, with real calls to the Drive simulator.
import { expect, onTestFinished, test } from "vitest";
import { createHost } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { callDrive, endpointFlags, eventually, failureOf, REVISIONS, stdioClient } from "../mcp/support.ts";
import { fakeBrowser, openHome, startReview } from "../review/support.ts";
import { toolcell } from "../support/cli.ts";
import { button, openPage, shows } from "./review-support.ts";

const INVOICES = ["a", "b", "c"];
const MOVES = INVOICES.map((file_id) => ({
  id: "google-drive.update_file",
  params: { file_id, move_to_parent: "filed" },
}));

async function setUp(env = {}) {
  const drive = await startDriveSimulator({ samples: false });
  onTestFinished(() => drive.close());
  for (const id of ["inbox", "filed", "other"]) drive.addFile({ id, name: id, folder: true });
  for (const id of INVOICES) drive.addFile({ id, name: `Invoice ${id}`, content: "Pay teh sum", parent: "inbox" });
  const state = await openHome({ TOOLCELL_GOOGLE_TOKEN: drive.token, ...env });
  return { ...state, drive, places: () => INVOICES.map((id) => drive.file(id).parent) };
}

async function withPage() {
  const setting = await setUp();
  const { home, env, drive } = setting;
  const host = await createHost({ home, endpoints: drive.endpoints, credentials: { google: drive.token } });
  onTestFinished(() => host.close());
  return { ...setting, host, page: await openPage((await startReview(env, endpointFlags(drive))).link) };
}

test("of a batch, only the calls that stay ticked run", async () => {
  const { host, page, places } = await withPage();
  await host.invokeAll(MOVES);
  await page.getByText("See and choose").click();
  await page.getByLabel("Invoice b").uncheck();
  await button(page, "Approve 2 of 3").click();
  await shows(page, "Nothing is waiting");
  expect((await host.invokeAll(MOVES)).map(({ error }) => error?.code)).toEqual([
    undefined,
    "approval_declined",
    undefined,
  ]);
  expect(places()).toEqual(["filed", "inbox", "filed"]);
});

test("an undo shows its preview first, asks again if that changes, and says what it left", async () => {
  const { host, page, drive, env, places } = await withPage();
  await host.invokeAll(MOVES, { approveAll: () => true });
  await toolcell(["grant", "google-drive.*"], { env });
  await button(page, "History").click();
  const dialog = page.getByRole("dialog");

  await button(page, "Undo batch").click();
  await shows(dialog, "Move 3 files");
  await page.keyboard.press("Escape");
  await button(page, "Undo batch").click();
  await shows(dialog, "Move 3 files");
  drive.file("a").name = "Renamed";
  await button(dialog, "Undo").click();
  await shows(dialog, "Things have changed, so nothing ran");
  expect(places()).toEqual(["filed", "filed", "filed"]);
  await button(dialog, "Cancel").click();

  drive.file("b").parent = "other";
  await button(page, "Undo batch").click();
  await button(dialog, "Undo").click();
  await shows(dialog, "Undid 2 of 3 changes");
  expect(await dialog.getByRole("listitem").first().textContent()).toMatch(/Invoice b.*changed since.*Not undone/);
  expect(places()).toEqual(["inbox", "other", "inbox"]);
  await button(dialog, "Close").click();
  await shows(page, "2 undone");
});

test("one call is undone alone, and what cannot be undone has no button", async () => {
  const { host, page, drive } = await withPage();
  await host.invoke("google-drive.trash_file", { file_id: "a" }, { approve: () => true });
  await host.invoke("google-drive.delete_file", { file_id: "b" }, { approve: () => true });
  await button(page, "History").click();
  await shows(page, "Cannot be undone");
  await button(page, "Undo").click();
  await button(page.getByRole("dialog"), "Undo").click();
  await shows(page, "Undid 1 change");
  expect(drive.file("a").trashed).toBe(false);
});

test.each(REVISIONS)(
  "in revision %s, a client that cannot ask writes through the page, with no grant",
  async (revision) => {
    const browser = fakeBrowser();
    const { env, drive } = await setUp({ TOOLCELL_BROWSER: browser.program });
    const client = await stdioClient(endpointFlags(drive), env, { revision });
    const edit = callDrive(client, "replace_content", { file_id: "a", content: "Pay the sum" });
    await eventually(() => expect(browser.links()).toHaveLength(1));
    const [link] = browser.links();
    const page = await openPage(link);
    await shows(page, "+ Pay the sum");
    expect(String(drive.content("a"))).toBe("Pay teh sum");
    await button(page, "Approve").click();
    const edited = await edit;
    expect([failureOf(edited), String(drive.content("a"))]).toEqual([undefined, "Pay the sum"]);

    // The page is open now, so the next request appears in it.
    await shows(page, "Nothing is waiting");
    const trash = callDrive(client, "trash_file", { file_id: "a" });
    await button(page, "Deny").click();
    const refused = await trash;
    expect([failureOf(refused).code, drive.file("a").trashed]).toEqual(["approval_declined", false]);
    expect(browser.links()).toEqual([link]);
    expect(JSON.stringify([edited, refused])).not.toContain(new URL(link).host);
    const [status, audit] = await Promise.all(
      [["status"], ["audit", "--json"]].map((words) => toolcell(words, { env })),
    );
    expect(status.stdout).toContain("Grants: none");
    expect(audit.stdout).toContain('"by":"page"');
    expect(audit.stdout).not.toContain(new URL(link).hash.slice(-64));
  },
);
