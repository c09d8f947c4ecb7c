import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../host/frontends/mcp/http/listener.ts";
import { issueKey } from "../../host/frontends/mcp/keys.ts";
import { ReviewOpener } from "../../host/frontends/review/opener.ts";
import { isPageOpen } from "../../host/frontends/review/presence.ts";
import { issueLink } from "../../host/frontends/review/sessions.ts";
import { hasDesktop } from "../../host/node/browser.ts";
import { openHost } from "../../host/node/open.ts";
import { createHistory } from "../../host/state/history/history.ts";
import { eventually, headersFor, send } from "../mcp/support.ts";
import { toolcell } from "../support/cli.ts";
import { ask, callOf, fakeBrowser, linkFor, openHome, post, signIn, take } from "./support.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function hostIn(home) {
  const { host, state } = await openHost({ home });
  onTestFinished(() => host.close());
  return { host, store: state.store };
}

async function teamServer(mcp = {}) {
  const state = await openHome();
  const options = { address: "127.0.0.1", port: 0, hostnames: ["mcp.example.com"], maxRequests: 10 };
  const listener = await listen({ ...(await hostIn(state.home)), ...mcp }, options);
  let drained;
  const drain = () => (drained ??= listener.drain(60_000));
  onTestFinished(drain);
  const link = (user) => issueLink(state.store, user, new URL(listener.url).origin, 60_000);
  return { ...state, url: listener.url, drain, link, session: async (user) => signIn(await link(user)) };
}

describe("beside /mcp", () => {
  test("a link signs in once, until it expires, and only hashes are stored", async () => {
    const { home, url, env, link } = await teamServer();
    const printed = await linkFor("ana", url, env);
    const code = new URL(printed).hash.slice(1);
    expect((await ask(url, code, "waiting")).status).toBe(401);
    const tokens = (await Promise.all([1, 2, 3].map(() => signIn(printed)))).filter((each) => !each.error);
    expect(tokens).toHaveLength(1);
    expect((await ask(url, tokens[0], "waiting")).json.user).toBe("ana");
    expect((await ask(url, tokens[0], "signIn")).status).toBe(401);
    const [file] = readdirSync(join(home, "review-sessions"));
    expect(readFileSync(join(home, "review-sessions", file), "utf8")).not.toContain(tokens[0].split(".")[1]);

    const late = await link("ana");
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    expect((await signIn(late)).error.data.reason).toBe("unauthenticated");
    vi.setSystemTime(Date.now() + 30 * 86_400_000);
    expect((await ask(url, tokens[0], "waiting")).status).toBe(401);
  });

  test("an agent's key and a request's id open nothing, and a session is no key", async () => {
    const { url, store, waiting, session } = await teamServer();
    const { key } = await issueKey(store, "ana");
    const call = callOf({}, { user: "ana" });
    const id = await post(waiting, [call]);
    const token = await session("ana");
    const asBo = token.replace(/^\w+/, Buffer.from("bo").toString("hex"));
    for (const secret of [key, id, "", asBo]) {
      for (const name of ["signIn", "waiting", "answer", "grants", "undo"])
        expect((await ask(url, secret, name, { id, approved: [true] })).status).toBe(401);
    }
    expect(await take(waiting, call)).toEqual([undefined]);
    expect((await send(url, { headers: headersFor(token), body: "{}" })).status).toBe(401);
  });

  test("other sites and names are refused, even with the token", async () => {
    const { url, session } = await teamServer();
    const token = await session("ana");
    const statusWith = async (headers) => (await ask(url, token, "grants", {}, headers)).status;
    for (const headers of [
      { origin: "https://other.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { origin: "" },
      { "sec-fetch-site": "same-site" },
      { host: "other.example", origin: "http://other.example" },
    ]) {
      expect(await statusWith(headers), JSON.stringify(headers)).toBe(403);
    }
    expect(await statusWith({ "content-type": "text/plain" })).toBe(415);
    // What the documented proxy passes on.
    expect(await statusWith({ host: "mcp.example.com", origin: "https://mcp.example.com" })).toBe(200);
    const page = new URL("/review", url);
    expect((await send(page, { method: "GET", headers: { host: "other.example" } })).status).toBe(403);
    const { headers } = await send(page, { method: "GET" });
    expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(JSON.stringify(headers)).not.toMatch(/unsafe-|set-cookie|access-control/);
    expect((await send(`${page}/answer`, { method: "OPTIONS" })).status).toBe(405);
  });

  test("bad input is refused by name, and answers nothing", async () => {
    const { url, waiting, session } = await teamServer();
    const token = await session("ana");
    const id = await post(waiting, [callOf({}, { user: "ana" })]);
    expect((await ask(url, token, "answer", { id, approved: ["no"] })).json.error.message).toContain("approved[0]");
    expect((await ask(url, token, "answer", { id: "x".repeat(200_000) })).status).toBe(413);
    expect((await ask(url, token, "constructor")).status).toBe(404);
    expect(await waiting.ids("ana")).toEqual([id]);
  });

  test("each person sees and changes only their own", async () => {
    const { url, env, waiting, session } = await teamServer();
    await toolcell(["grant", "google-drive.create_folder", "--user", "ana"], { env });
    const id = await post(waiting, [callOf({ name: "Salaries" }, { user: "ana" })]);
    const [ana, bo] = [await session("ana"), await session("bo")];
    const [grant] = (await ask(url, ana, "grants")).json;
    expect((await ask(url, bo, "waiting")).json.ids).toEqual([]);
    expect((await ask(url, bo, "arguments", { id, call: 0 })).json).toBeNull();
    expect((await ask(url, bo, "answer", { id, approved: [true] })).json).toBe(false);
    expect((await ask(url, bo, "grants")).json).toEqual([]);
    await ask(url, bo, "revoke", { ids: [grant.id] });
    expect((await ask(url, ana, "grants")).json).toEqual([grant]);
    expect((await ask(url, ana, "arguments", { id, call: 0 })).json).toContain("Salaries");
  });

  test("a change is listed and undone only by its own user, and not on a read-only server", async () => {
    const { url, store, session } = await teamServer({ readOnly: true });
    const open = await teamServer();
    const step = { tool: "google-drive.restore_file", args: { file_id: "a" }, expect: {}, done: {}, removes: false };
    const traits = { time: new Date().toISOString(), sequence: 0, within: [], ids: [], unconfirmed: false };
    const change = { ...traits, id: "c1", user: "ana", tool: "google-drive.trash_file", text: "Trash", steps: [step] };
    for (const each of [store, open.store]) await createHistory(each.expiring).put(change);
    const bo = await open.session("bo");
    expect((await ask(open.url, await open.session("ana"), "history")).json).toMatchObject([{ id: "c1" }]);
    expect((await ask(open.url, bo, "history")).json).toEqual([]);
    const reasonOf = async (...request) => (await ask(...request, "undo", { ids: ["c1"] })).json.outcomes[0].reason;
    expect(await reasonOf(open.url, bo)).toContain("has no change");
    expect(await reasonOf(url, await session("ana"))).toContain("read-only");
  });

  test("signing a person out also ends the reply that waits for news", async () => {
    const { url, env, store, waiting, session } = await teamServer();
    const held = ask(url, await session("ana"), "waiting", { known: [] });
    await eventually(async () => expect(await isPageOpen(store, "ana")).toBe(true));
    expect((await toolcell(["review", "--user", "ana", "--sign-out"], { env })).code).toBe(0);
    await post(waiting, [callOf({}, { user: "ana" })]);
    expect((await held).status).toBe(401);
  });

  test("revoking all of a user's keys signs them out, and revoking one key does not", async () => {
    const { url, env, store, session } = await teamServer();
    const [{ id }, token] = [await issueKey(store, "ana"), await session("ana"), await issueKey(store, "ana")];
    const statusAfter = async (name) => {
      await toolcell(["key", "revoke", name], { env });
      return (await ask(url, token, "grants")).status;
    };
    expect([await statusAfter(id), await statusAfter("ana")]).toEqual([200, 401]);
  });

  test("an open page does not hold up a server that stops", async () => {
    const { url, store, session, drain } = await teamServer();
    const held = ask(url, await session("ana"), "waiting", { known: [] });
    await eventually(async () => expect(await isPageOpen(store, "ana")).toBe(true));
    await drain();
    expect((await held).status).toBe(200);
    expect(await isPageOpen(store, "ana")).toBe(false);
  });
});

describe.skipIf(process.platform === "win32")("when a request starts to wait", () => {
  async function openers(count, browser) {
    vi.stubEnv("TOOLCELL_BROWSER", browser);
    const { home } = await openHome();
    const made = [];
    while (made.length < count) {
      const opener = new ReviewOpener(await hostIn(home));
      onTestFinished(() => opener.close());
      made.push(opener);
    }
    return made;
  }

  test("one page is opened, by one of the hosts, and again only after it has gone", async () => {
    const browser = fakeBrowser();
    const hosts = await openers(3, browser.program);
    const showAll = () => Promise.all(hosts.map((each) => each.show("local")));
    expect(await showAll()).toEqual([true, true, true]);
    await eventually(() => expect(browser.links()).toHaveLength(1));
    const [link] = browser.links();
    const tab = new AbortController();
    const headers = {
      origin: new URL(link).origin,
      authorization: `Bearer ${await signIn(link)}`,
      "content-type": "application/json",
    };
    fetch(new URL("/review/waiting", link), {
      method: "POST",
      headers,
      body: '{"known":[]}',
      signal: tab.signal,
    }).catch(() => {});
    await ask(link, headers.authorization.slice(7), "waiting");
    expect(await showAll()).toEqual([true, true, true]);
    expect(browser.links()).toHaveLength(1);
    tab.abort();
    await eventually(async () => {
      await showAll();
      expect(browser.links()).toHaveLength(2);
    });
  });

  test("nobody is expected if the browser fails or is turned off, or for another user", async () => {
    for (const program of [fakeBrowser(1).program, "/no/such/browser", "none"]) {
      const [opener] = await openers(1, program);
      expect([await opener.show("local"), await opener.show("local")]).toEqual([false, false]);
    }
    const browser = fakeBrowser();
    expect(await (await openers(1, browser.program))[0].show("ana")).toBe(false);
    expect(browser.links()).toEqual([]);
  });
});

test.each([
  [{}, "darwin", true],
  [{}, "win32", true],
  [{}, "linux", false],
  [{ WAYLAND_DISPLAY: "wayland-0" }, "linux", true],
  [{ SSH_CONNECTION: "x" }, "darwin", false],
  [{ CI: "true", DISPLAY: ":0" }, "linux", false],
  [{ TOOLCELL_BROWSER: "firefox" }, "linux", true],
  [{ TOOLCELL_BROWSER: "none" }, "darwin", false],
])("a desktop: %o on %s", (env, platform, expected) => {
  expect(hasDesktop(env, platform)).toBe(expected);
});
