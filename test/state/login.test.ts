import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test } from "vitest";
import { loadBundled } from "../../host/node/packages/bundled.ts";
import { type DriveSimulator, startDriveSimulator } from "../../host/simulator/index.ts";
import { notes } from "../supply/support.ts";
import { type AuthServer, CLIENT, signIn, startAuthServer, startLogin } from "../support/accounts.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { guest, packageFolder, RELAY, request } from "../support/components.ts";
import { serve } from "../support/server.ts";
import { KEY, textUnder } from "./fixtures.ts";

const DRIVE = "https://www.googleapis.com/auth/drive";
let drive: DriveSimulator;
let auth: AuthServer;
let env: { TOOLCELL_HOME: string; [name: string]: string };

const run = (...args: string[]) => toolcell(args, { env });
const call = async (action: string, ...flags: string[]) =>
  JSON.parse((await run("call", `google-drive.${action}`, '{"file_id":"notes"}', ...auth.flags, ...flags)).stdout);

beforeEach(async () => {
  drive = await startDriveSimulator();
  auth = await startAuthServer(drive);
  env = { TOOLCELL_HOME: temporaryFolder() };
});
afterEach(() => Promise.all([drive.close(), auth.close()]));

test("a person signs in with PKCE, calls through a 401, and is told to sign in again once refresh is refused", async () => {
  env.TOOLCELL_SECRET_KEY = KEY;
  const { address, stdout, stderr } = await signIn(auth, env);
  expect(Object.fromEntries(address.searchParams)).toMatchObject({
    code_challenge_method: "S256",
    access_type: "offline",
    prompt: "consent",
    scope: DRIVE,
  });
  expect(auth.requests).toMatchObject([{ ...CLIENT, code_verifier: expect.stringMatching(/^[\w-]{43,}$/) }]);
  expect(stdout).toMatch(/default: owner@example\.com.*7 days/s);

  drive.expireToken(auth.issued[0]!);
  expect(await call("get_file")).toMatchObject({ ok: true, output: { file: { name: "notes.md" } } });
  expect(auth.refreshes()).toBe(1);

  const secrets = [...auth.issued, ...auth.consents.keys(), CLIENT.client_secret];
  drive.expireToken(auth.issued[1]!);
  auth.consents.clear();
  expect((await call("get_file")).error).toMatchObject({
    kind: "auth_required",
    message: expect.stringMatching(/toolcell login google`.*7 days/),
  });
  const status = await run("status");
  expect(status.stdout).toContain("its last refresh was refused");
  const shown = [stdout, stderr, status.stdout, (await run("status", "--json")).stdout, textUnder(env.TOOLCELL_HOME)];
  expect(secrets.filter((secret) => shown.join().includes(secret))).toEqual([]);
});

test("two logins run at once, one by pasting the address, and free their ports", async () => {
  const start = (name: string) =>
    startLogin(["google", "--client", auth.clientFile, "--account", name, ...auth.flags], env);
  const [work, home] = [start("Work"), start("home")];
  const addresses = [(await work.address)!, (await home.address)!];
  await fetch(addresses[0]!);
  auth.user = "sales@example.com";
  const returned = (await fetch(addresses[1]!, { redirect: "manual" })).headers.get("location");
  home.child.stdin.write(`not the address\n ${returned} \r\n`);
  expect([(await work.done).code, (await home.done).code]).toEqual([0, 0]);
  await expect(fetch(addresses[0]!.searchParams.get("redirect_uri")!)).rejects.toThrow();

  drive.requests.length = 0;
  for (const account of ["work", "home"]) await call("get_file", "--account", account);
  expect(drive.requests.map(({ user }) => user)).toEqual(["owner@example.com", "sales@example.com"]);
});

test("--read-only keeps an account from writing, even if the vendor grants more", async () => {
  auth.scopes = [DRIVE];
  const { address } = await signIn(auth, env, ["--read-only"]);
  expect(address.searchParams.get("scope")).toBe(`${DRIVE}.readonly`);
  expect(address.searchParams.get("include_granted_scopes")).toBe("false");
  expect((await call("get_file")).ok).toBe(true);
  expect((await call("trash_file", "--yes")).error.code).toBe("scope_missing");
  expect(drive.file("notes")?.trashed).toBe(false);
});

test("a login that is declined, or gives no useful scope, saves nothing", async () => {
  auth.service.once("beforeAuthorizeRedirect", ({ url }) => url.searchParams.set("error", "access_denied"));
  await expect(signIn(auth, env)).rejects.toThrow("did not finish: access_denied");
  auth.scopes = [`${DRIVE}.file`];
  await expect(signIn(auth, env)).rejects.toThrow("None of these scopes was granted");
  auth.scopes = [`${DRIVE}.readonly`];
  await expect(signIn(auth, env)).rejects.toThrow("--read-only");
  expect(textUnder(env.TOOLCELL_HOME)).toBe("");
});

/** A package that signs in as Drive does. */
function googlePackage(id: string, scopes: string[] = []) {
  const { definition } = loadBundled("google-drive");
  const { method, display_name, authorization_endpoint, token_endpoint, token_response } = definition.auth.google!;
  const google = { method, display_name, authorization_endpoint, token_endpoint, token_response, scopes };
  const audience = { scheme: "https", host: "api.example.com" };
  const credentials = [
    { handle: "key", vendor: "google", audience, scopes, injection: definition.tools[0]!.credentials[0]!.injection },
  ];
  return notes({ id, tool: { credentials }, manifest: { auth: { google } } });
}

test("a login says which scopes were not allowed", async () => {
  auth.scopes = [DRIVE];
  const { stderr } = await signIn(auth, env, ["--package", googlePackage("mail", ["mail.read"])]);
  expect(stderr).toMatch(/not allowed: mail\.read\./);
});

test("a login admits an installed package only if it is named, or was accepted for that very account", async () => {
  const admits = async (...flags: string[]) => (await signIn(auth, env, flags)).stdout.includes("for notes at");
  expect((await run("install", googlePackage("notes", ["notes.read"]), "--yes")).code).toBe(0);
  const plain = await signIn(auth, env);
  expect([plain.stdout.includes("notes"), plain.address.searchParams.get("scope")]).toEqual([false, DRIVE]);
  expect(plain.stderr).toContain("--package notes");

  expect(await admits("--package", "notes")).toBe(true);
  expect(await Promise.all([admits(), admits("--user", "ops"), admits("--account", "work")])).toEqual([
    true,
    false,
    false,
  ]);
  auth.user = "sales@example.com";
  expect(await admits()).toBe(false);
});

test("status shows that the environment wins, and --endpoint cannot move the stored account", async () => {
  await signIn(auth, env);
  const seen: unknown[] = [];
  const other = await serve((incoming, response) => response.end(seen.push(incoming.url) && "{}"));
  const moved = await call("get_file", "--endpoint", `https://www.googleapis.com=${other.url}`);
  expect([moved.error.code, seen]).toEqual(["credential_not_accepted", []]);

  expect((await run("status")).stdout).toMatch(/use the stored account "default"\n.*owner@example\.com.*\n.*scope/);
  env.TOOLCELL_GOOGLE_TOKEN = drive.token;
  expect((await run("status")).stdout).toContain("use the token in TOOLCELL_GOOGLE_TOKEN");
  expect((await run("status", "--user", "ops")).stdout).toMatch(/run `.*toolcell login google --user ops`/);
});

test("the client is remembered for its own token endpoint, and logout --revoke ends the access", async () => {
  await signIn(auth, env);
  const other = await serve((_incoming, response) => response.end());
  const moved = startLogin(["google", ...auth.flags, "--endpoint", `https://oauth2.googleapis.com=${other.url}`], env);
  if (await moved.address) moved.child.kill();
  expect((await moved.done).stderr).toContain("with --client");
  const again = startLogin(["google", ...auth.flags], env);
  await fetch((await again.address)!);
  expect((await again.done).code).toBe(0);

  auth.service.once("beforeRevoke", (response) => Object.assign(response, { statusCode: 503 }));
  expect(await run("logout", "google", "--revoke")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("still signed in"),
  });
  const revoked = new Promise<string>((done) =>
    auth.service.once("beforeRevoke", (_reply, incoming) => done(text(incoming))),
  );
  expect((await run("logout", "google", "--revoke")).code).toBe(0);
  expect(new URLSearchParams(await revoked).get("token")).toBe([...auth.consents.keys()].at(-1));
  expect((await call("get_file")).error.code).toBe("credential_missing");
  expect(textUnder(env.TOOLCELL_HOME)).not.toContain(CLIENT.client_secret);
});

test("a service account signs in with its key", async () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = { type: "service_account", client_email: "robot@example.com", token_uri: "https://other.example.com" };
  const file = join(temporaryFolder(), "key.json");
  writeFileSync(file, JSON.stringify({ ...key, private_key: privateKey.export({ type: "pkcs8", format: "pem" }) }));
  const vendor = await serve((_incoming, response) => response.end(JSON.stringify({ access_token: drive.token })));
  const flags = [...auth.flags, "--endpoint", `https://oauth2.googleapis.com=${vendor.url}`];
  expect((await run("install", googlePackage("notes"), "--yes")).code).toBe(0);
  const { stdout } = await run("login", "google", "--service-account", file, ...flags);
  expect(stdout).toContain("robot@example.com");
  expect(stdout).not.toContain("notes");
  expect((await call("get_file")).ok).toBe(true);
});

test("an API key is checked, stored, and sent by the package that was named and by no other", async () => {
  const seen: unknown[] = [];
  const api = await serve(({ url, headers }, response) => {
    seen.push(`${url} ${headers["x-key"]}`);
    response.writeHead(headers["x-key"] === "right-key" ? 200 : 401).end("{}");
  });
  const inject = { type: "header", name: "x-key" };
  const validation = { url: "https://api.example.com/me", success_status: [200], inject: { handle: "key", ...inject } };
  const acme = { method: "api_key", display_name: "Acme", fields: [{ handle: "key", label: "Key" }], validation };
  const credential = {
    handle: "key",
    vendor: "acme",
    audience: { scheme: "https", host: "api.example.com" },
    injection: inject,
  };
  const flagsFor = async (path: string) => {
    const component = await guest(`${request("GET", `https://api.example.com${path}`)} ${RELAY}`);
    const tool = { effects: ["network", "use_secret"], credentials: [credential] };
    const folder = packageFolder(component, { tool, manifest: { auth: { acme } } });
    return ["--package", folder, "--endpoint", `https://api.example.com=${api.url}`];
  };
  const [accepted, changed] = [await flagsFor("/a"), await flagsFor("/b")];
  const login = (input: string) => toolcell(["login", "acme", ...accepted], { env, input });

  expect((await login("wrong-key")).stderr).toContain("answered 401 to that key");
  expect((await login("\uFEFF right-key \r\n")).code).toBe(0);
  expect((await run("call", "tiny.run", "--yes", ...accepted)).code).toBe(0);
  expect((await run("call", "tiny.run", "--yes", ...changed)).stdout).toContain("credential_not_accepted");
  expect(seen).toEqual(["/me wrong-key", "/me right-key", "/a right-key"]);
});
