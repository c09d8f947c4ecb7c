import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { listenForCallback } from "../../host/state/accounts/node/callback.ts";
import { readClientFile, readServiceKey } from "../../host/state/accounts/node/key-files.ts";
import { planLogin } from "../../host/state/accounts/node/plan.ts";
import { temporaryFolder } from "../support/cli.ts";
import { NEED, packageOf, RECIPE } from "./fixtures.ts";

describe("the plan", () => {
  const elsewhere = { ...RECIPE, token_endpoint: "https://other.example.com/token" };
  const writer = (scopes: string[]) =>
    packageOf({ name: "writer", effects: ["external_write"], credentials: [{ ...NEED, scopes }] });

  test("no package can take over a bundled vendor's sign-in, or gain its account by trying", async () => {
    const rival = packageOf({ name: "rival", trust: "named", recipe: elsewhere });
    const friend = packageOf({ name: "friend", trust: "installed", digest: "d2" });
    expect(await planLogin("acme", [rival, friend, packageOf()], false)).toMatchObject({
      recipe: RECIPE,
      accepted: [
        { package: "friend", digest: "d2" },
        { package: "acme", digest: undefined },
      ],
      leftOut: ["rival"],
    });
  });

  test("equals that disagree are not chosen between", async () => {
    const packages = [RECIPE, elsewhere].map((recipe, at) => packageOf({ name: `p${at}`, trust: "installed", recipe }));
    await expect(planLogin("acme", packages, false)).rejects.toThrow("p0 and p1 sign in to acme in different places");
  });

  test.each([
    [{ identity: { endpoint: { url: "https://other.example.com/me" }, account_id: "/id" } }, "would send a secret"],
    [{ revoke: { endpoint: "https://other.example.com/revoke" } }, "would send a secret"],
    [{ token_endpoint: "http://auth.example.com/token" }, '"token_endpoint" must match'],
    [{ authorization_endpoint: "file:///bin/sh" }, '"authorization_endpoint" must match'],
    [{ scopes: undefined }, '"scopes" is required'],
    [{ method: "device_link" }, '"method" must be "oauth2_code" or "api_key"'],
  ])("a recipe with %j is refused", async (change, message) => {
    await expect(planLogin("acme", [packageOf({ recipe: { ...RECIPE, ...change } })], false)).rejects.toThrow(message);
  });

  test("--read-only asks for what reading needs, or says that it would not hold", async () => {
    expect((await planLogin("acme", [packageOf(), writer(["write"])], true)).scopes).toEqual(["read"]);
    await expect(planLogin("acme", [packageOf(), writer(["read"])], true)).rejects.toThrow("also allow writer.run");
  });

  test("a scope that another covers is not asked for", async () => {
    expect((await planLogin("acme", [packageOf(), writer(["write"])], false)).scopes).toEqual(["write"]);
  });

  test("an unknown vendor is told the known ones", async () => {
    await expect(planLogin("acne", [packageOf()], false)).rejects.toThrow("Choose one of: acme");
  });
});

test("the listener takes its own state once, by its own host name", async () => {
  const callback = await listenForCallback("state-1");
  onTestFinished(() => void callback.close());
  const visit = (query: string, headers = {}) =>
    new Promise((done) =>
      get(`${callback.redirectUri}/?${query}`, { headers }, (reply) => done(reply.resume().statusCode)),
    );
  expect(callback.redirectUri).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await visit("code=no-state")).toBe(400);
  expect(await visit("code=wrong-state&state=state-2")).toBe(400);
  expect(await visit("code=wrong-host&state=state-1", { host: "other.example.com" })).toBe(400);
  expect(await visit("code=right&state=state-1")).toBe(200);
  expect(await visit("code=again&state=state-1")).toBe(400);
  expect((await callback.returned).get("code")).toBe("right");
});

describe("a client file", () => {
  const client = { client_id: "id-1", client_secret: "secret-1" };
  const pretty = JSON.stringify({ installed: { ...client, token_uri: "https://other.example.com" } }, null, 2);

  function saved(content: string | Buffer | object) {
    const path = join(temporaryFolder(), "client_secret.json");
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return path;
  }

  test.each([
    ["as downloaded", pretty],
    ["with a BOM and CRLF", `\uFEFF${pretty.replaceAll("\n", "\r\n")}\r\n`],
    ["with stray spaces, and no wrapper", { client_id: " id-1 ", client_secret: "secret-1\n" }],
  ])("%s gives the client, and none of its URLs", async (_kind, content) => {
    expect(await readClientFile(saved(content))).toEqual({ id: "id-1", secret: "secret-1" });
  });

  test("a web client is held to its loopback redirect URI", async () => {
    const redirect_uris = ["https://app.example.com/back", "http://localhost:8765/back"];
    expect((await readClientFile(saved({ web: { ...client, redirect_uris } }))).redirectUri).toBe(redirect_uris[1]);
  });

  test.each([
    [pretty.replace('"secret-1",', '"secret-1"'), "at line 5, column 5"],
    [Buffer.from(`\uFEFF${pretty}`, "utf16le"), "UTF-8"],
    ["", "not valid JSON"],
    [[client], "must hold a JSON object"],
    [{ installed: { client_secret: "secret-1" } }, 'has no "client_id"'],
    [{ installed: { client_id: "id-1" } }, "Add a new secret"],
    [{ web: client }, '"Desktop app"'],
    [{ type: "service_account", client_id: "1" }, "Use --service-account"],
  ])("a fault is named, and no secret quoted: case %#", async (content, cause) => {
    const { message } = await readClientFile(saved(content)).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain("secret-1");
  });

  test("a service account's key loads with CRLF, and a broken one is named", async () => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const read = (private_key: string) => readServiceKey(saved({ client_email: "robot@example.com", private_key }));
    expect(await read(pem.replaceAll("\n", "\r\n"))).toEqual({ email: "robot@example.com", privateKey: pem });
    await expect(read(pem.slice(0, 200))).rejects.toThrow('"private_key" is not an RSA key');
    await expect(readServiceKey(saved(pretty))).rejects.toThrow("Use --client");
  });
});
