import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { OAuth2Server } from "oauth2-mock-server";
import type { DriveSimulator } from "../../host/simulator/index.ts";
import { CLI, cleanEnvironment, temporaryFolder } from "./cli.ts";

export const CLIENT = { client_id: "client-1.apps.example.com", client_secret: "client-secret-0123456789" };

export type AuthServer = Awaited<ReturnType<typeof startAuthServer>>;

/** oauth2-mock-server at Google's paths. `drive` accepts the tokens that it issues. Members may be set between calls. */
export async function startAuthServer(drive: DriveSimulator) {
  const server = new OAuth2Server(undefined, undefined, { endpoints: { authorize: "/o/oauth2/v2/auth" } });
  await server.issuer.keys.generate("ES256");
  await server.start(0, "127.0.0.1");
  const url = `http://127.0.0.1:${server.address().port}`;
  const clientFile = join(temporaryFolder(), "client_secret.json");
  writeFileSync(clientFile, JSON.stringify({ installed: CLIENT }));
  const endpoints = { ...drive.endpoints, "https://accounts.google.com": url, "https://oauth2.googleapis.com": url };
  const auth = {
    url,
    clientFile,
    service: server.service,
    endpoints,
    /** For `login`, and for `call` or `mcp`. */
    flags: Object.entries(endpoints).flatMap((pair) => ["--endpoint", pair.join("=")]),
    /** Who signs in next. */
    user: "owner@example.com",
    /** What they allow. Default: all that is asked for. */
    scopes: undefined as string[] | undefined,
    expiresIn: 3600,
    /** Whether a refresh token works only once. */
    rotate: false,
    /** Each form that the token endpoint got. */
    requests: [] as Record<string, string>[],
    /** Access tokens, oldest first. */
    issued: [] as string[],
    /** By code or refresh token. Delete one to have it refused. */
    consents: new Map<string, { user: string; scopes: string[] }>(),
    refreshes: () => auth.requests.filter((form) => form.grant_type === "refresh_token").length,
    close: () => server.stop(),
  };

  server.service.on("beforeAuthorizeRedirect", ({ url }, request) => {
    const scopes = auth.scopes ?? String(request.query.scope).split(" ");
    auth.consents.set(url.searchParams.get("code") ?? "", { user: auth.user, scopes });
  });
  server.service.on("beforeResponse", (response, { body: form }) => {
    auth.requests.push({ ...form });
    const proof = form.code ?? form.refresh_token;
    const consent = auth.consents.get(proof);
    if (!consent) return Object.assign(response, { statusCode: 400, body: { error: "invalid_grant" } });
    const refresh_token = form.code || auth.rotate ? `refresh-${randomUUID()}` : undefined;
    if (refresh_token) auth.consents.set(refresh_token, consent).delete(proof);
    const access_token = drive.issueToken({ ...consent, token: `access-${randomUUID()}` });
    auth.issued.push(access_token);
    const scope = consent.scopes.join(" ");
    response.body = { token_type: "Bearer", access_token, refresh_token, scope, expires_in: auth.expiresIn };
  });
  return auth;
}

/** Starts `toolcell login`. `address` is where it asks the person to go, or undefined if it ends first. */
export function startLogin(args: string[], env: Record<string, string>) {
  const child = spawn(process.execPath, [CLI, "login", ...args, "--no-browser"], { env: cleanEnvironment(env) });
  let stderr = "";
  const address = new Promise<URL | undefined>((resolve) => {
    child.on("close", () => resolve(undefined));
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
      const [line] = /^http:\/\/127\.0\.0\.1:\S+(?=\n)/m.exec(stderr) ?? [];
      if (line) resolve(new URL(line));
    });
  });
  const done = Promise.all([text(child.stdout), once(child, "close")]).then(([stdout, [code]]) => ({
    code: code as number,
    stdout,
    stderr,
  }));
  return { child, address, done };
}

/** Signs in to Google through the built CLI, playing the browser. Throws if that fails. */
export async function signIn(auth: AuthServer, env: Record<string, string>, args: string[] = []) {
  const login = startLogin(["google", "--client", auth.clientFile, ...auth.flags, ...args], env);
  const address = await login.address;
  if (address) await (await fetch(address)).text();
  const result = await login.done;
  if (result.code !== 0) throw new Error(`login failed: ${result.stderr}`);
  return { ...result, address: address as URL };
}
