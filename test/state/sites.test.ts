// A server and a username that each person gives at login.
import { describe, expect, onTestFinished, test } from "vitest";
import { Deadline } from "../../host/core/common/deadline.ts";
import { parseSite, SITE } from "../../host/core/model/site.ts";
import { loadPackages } from "../../host/node/packages/load.ts";
import { createNodeTransport } from "../../host/node/transport/transport.ts";
import { planLogin } from "../../host/state/accounts/node/plan.ts";
import { createState } from "../../host/state/state.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { guest, packageFolder, RELAY, request } from "../support/components.ts";
import { API, reply, SECRET, toolOf, tryRequest } from "../support/puppet.ts";
import { serve } from "../support/server.ts";
import { NEED, packageOf } from "./fixtures.ts";

const OWN = "https://cloud.example.com";
const BASIC = { type: "basic", username: "{username}" };
const basic = (text) => `Basic ${Buffer.from(text).toString("base64")}`;

test.each([
  [" Cloud.Example.com ", OWN],
  ["HTTPS://cloud.example.com:443/", OWN],
  ["cloud.example.com:8443/dav/ana//", `${OWN}:8443/dav/ana`],
  ...["", "http://cloud.example.com", "a:b@cloud.example.com", `${OWN}/?a`, `${OWN}/#a`, "a b"].map((text) => [
    text,
    undefined,
  ]),
])("the site %j is read as %s", (typed, site) => {
  expect(parseSite(typed)).toBe(site);
});

describe("a guest", () => {
  const need = { ...toolOf().credentials[0], audience: SITE, injection: BASIC };
  const routes = {
    read: { method: "GET", url: `${SITE}/*` },
    move: { method: "MOVE", url: `${SITE}/a`, headers: { destination: "*" } },
    other: { method: "GET", url: `${OWN}/*` },
  };
  const token = { token: SECRET, site: `${OWN}/ana`, username: "anä" };
  const attempt = (sent, options = {}) =>
    tryRequest(sent, { tool: { credentials: [need], routes }, token, ...options });
  const redirecting = (location) => ({ server: (_, count) => (count === 1 ? reply(302, "", { location }) : reply()) });

  test("reaches the person's site, under its path, as that person", async () => {
    const { sent } = await attempt(["MOVE", `${SITE}/a`, undefined, { destination: "/b" }]);
    const headers = { authorization: basic(`anä:${SECRET}`), destination: `${OWN}/ana/b` };
    expect(sent).toMatchObject([{ url: `${OWN}/ana/a`, isSite: true, headers }]);
  });

  test("cannot leave that path, nor have the key sent by naming the host itself", async () => {
    expect((await attempt(["GET", `${SITE}/%2e%2e`])).sent).toEqual([]);
    expect((await attempt(["MOVE", `${SITE}/a`, undefined, { destination: "/../bob/a" }])).sent).toEqual([]);
    const [direct] = (await attempt(["GET", `${OWN}/bob`])).sent;
    expect([direct.isSite, direct.headers.authorization]).toEqual([false, undefined]);
  });

  test("never sees the key that the site echoes", async () => {
    const { got } = await attempt(["GET", `${SITE}/a`], { server: ({ headers }) => reply(200, headers.authorization) });
    expect(got.body).not.toContain(basic(`anä:${SECRET}`).slice(20, 40));
  });

  test.each([`${OWN}/ana/b`, "/ana/b", "b"])("follows a redirect to %s with the key", async (location) => {
    const { sent } = await attempt(["GET", `${SITE}/a`], redirecting(location));
    expect(sent[1]).toMatchObject({ url: `${OWN}/ana/b`, headers: { authorization: expect.any(String) } });
  });

  test.each(["/anabel", "/bob/b", `${OWN}.evil.example/ana/b`])("takes no key along to %s", async (location) => {
    const { sent } = await attempt(["GET", `${SITE}/a`], redirecting(location));
    expect(sent.filter(({ headers }) => headers.authorization)).toHaveLength(1);
  });

  test.each([
    ["has no site", { token: SECRET }],
    ["has no username", { token: { ...token, username: undefined } }],
    ["has a site that is not", { token: { ...token, site: "http://cloud.example.com" } }],
    ["has a username that is not", { token: { ...token, username: "a:b" } }],
    [`goes only to ${OWN}/ana, not to ${API}`, { tool: { routes } }],
  ])("does not run with a token that %s", async (words, options) => {
    const { got, sent } = await attempt(["GET", `${SITE}/a`], options);
    expect([got.kind, got.message, sent]).toEqual(["auth_required", expect.stringContaining(words), []]);
  });

  test("cannot have one vendor's key sent to another's site", async () => {
    const credentials = { example: token, other: { ...token, site: "https://other.example.com" } };
    const tool = { credentials: [need, { ...need, vendor: "other" }], routes };
    const state = { credentials: createState({ credentials }).credentials };
    expect((await attempt(["GET", `${SITE}/a`], { tool, state })).sent).toEqual([]);
  });
});

test("a private address is reached only as a site that the operator has listed", async () => {
  const { server, url } = await serve(() => {});
  let connections = 0;
  server.on("connection", () => connections++);
  const { host } = new URL(url);
  const send = (privateSites, isSite) => {
    const { transport, close } = createNodeTransport({ env: {}, privateSites });
    onTestFinished(close);
    const sent = { method: "GET", url: `https://${host}/`, headers: {}, isSite, deadline: new Deadline(60_000) };
    return transport(sent).catch((error) => error);
  };
  expect((await send([], true)).message).toContain(`private_sites = ["${host}"]`);
  expect((await send(["127.0.0.1:1"], true)).code).toBe("private_address");
  expect((await send([host], false)).code).toBe("private_address");
  expect(connections).toBe(0);
  // The server speaks no TLS, which is still required.
  expect((await send([host], true)).code).toBe("transport_error");
  expect(connections).toBe(1);
});

describe("a package", () => {
  const validation = { url: `${SITE}/me`, success_status: [200], inject: { handle: "key", ...BASIC } };
  const acme = { method: "api_key", display_name: "Acme", fields: [{ handle: "key", label: "Key" }], validation };
  const at = (host, vendor = "acme") => ({
    handle: "key",
    vendor,
    audience: { scheme: "https", host },
    injection: BASIC,
  });
  const folderOf = (component, credentials, auth = { acme, other: acme }) =>
    packageFolder(component, { tool: { effects: ["network", "use_secret"], credentials }, manifest: { auth } });

  test.each([
    ["no other audience", [at("site.invalid"), at("evil.example.com")], undefined],
    ["no other vendor", [at("site.invalid"), at("site.invalid", "other")], undefined],
    ['"api_key"', [at("site.invalid")], { acme: { method: "oauth2_code" } }],
  ])("for a site can have %s", async (words, credentials, auth) => {
    await expect(loadPackages([folderOf(Buffer.from("-"), credentials, auth)], undefined)).rejects.toThrow(words);
  });

  test("with a fixed server is left out of a login for a site", async () => {
    const own = packageOf({ trust: "named", recipe: acme, credentials: [{ ...NEED, audience: SITE }] });
    const fixed = packageOf({ trust: "installed", name: "fixed", recipe: acme });
    expect((await planLogin("acme", [own, fixed], false)).leftOut).toEqual(["fixed"]);
  });

  test("gets the key that was checked at login, only at that site and that endpoint", async () => {
    const seen = [];
    const api = await serve(({ url, headers }, response) => {
      seen.push(url);
      response.writeHead(headers.authorization === basic("ana:right-key") ? 200 : 401).end("{}");
    });
    const env = { TOOLCELL_HOME: temporaryFolder() };
    const named = [
      "--package",
      folderOf(await guest(`${request("GET", `${SITE}/a`)} ${RELAY}`), [at("site.invalid")], { acme }),
    ];
    const flags = [...named, "--endpoint", `${OWN}=${api.url}`];
    const login = (...more) => toolcell(["login", "acme", ...flags, ...more], { env, input: "right-key" });
    const site = ["--site", "cloud.example.com/base/"];

    expect((await login(...site)).stderr).toContain("Give --username");
    expect((await login(...site, "--username", "bob")).stderr).toContain("cloud.example.com answered 401");
    expect((await login(...site, "--username", "ana")).stdout).toContain(`default: ana at ${OWN}/base`);
    const call = (more, variables = {}) =>
      toolcell(["call", "tiny.run", "{}", "--yes", ...more], { env: { ...env, ...variables } });
    expect((await call(flags, { TOOLCELL_ACME_SITE: `${OWN}/other` })).code).toBe(0);
    const moved = await call([...named, "--endpoint", `${OWN}=${api.url.replace("127.0.0.1", "localhost")}`]);
    expect(moved.stdout + moved.stderr).toContain("goes only to");
    const ready = { TOOLCELL_ACME_TOKEN: "right-key", TOOLCELL_ACME_SITE: `${OWN}/env`, TOOLCELL_ACME_USERNAME: "ana" };
    expect((await call(flags, ready)).code).toBe(0);
    expect(seen).toEqual(["/base/me", "/base/me", "/base/a", "/env/a"]);
  });
});
