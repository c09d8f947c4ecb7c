// The real services behind the real broker, called by a guest that asks for whatever the test likes.
import { createHash } from "node:crypto";
import { realpathSync, rmSync } from "node:fs";
import { onTestFinished } from "vitest";
import { createNodeServices } from "../../host/services/index.ts";
import { temporaryFolder } from "../support/cli.ts";
import { API, puppet } from "../support/puppet.ts";

const ROUTES = {
  get: { method: "GET", url: `${API}/files/{id}` },
  open: { method: "POST", url: `${API}/uploads` },
  openById: { method: "POST", url: `${API}/uploads/{id}`, repeatable: true },
  elsewhere: { method: "POST", url: "https://other.example.com/uploads" },
};
const SERVICES = {
  documents: {},
  save: { path: "{path}", overwrite: "{overwrite}" },
  upload: { path: "{path}" },
  relay: {},
};

export const OPENING = { method: "POST", url: `${API}/uploads`, headers: {} };

export function source(known = {}, id = "a") {
  return { request: { method: "GET", url: `${API}/files/${id}`, headers: {} }, ...known };
}

export function hash(algorithm: string, bytes: Uint8Array | string) {
  return createHash(algorithm).update(bytes).digest("hex");
}

/** Bytes in which no stretch repeats, so that one out of place shows. */
export function noise(length: number) {
  return createHash("shake128", { outputLength: length }).digest();
}

export function scratchFolder() {
  const folder = realpathSync(temporaryFolder());
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A body that breaks off after these chunks. */
export async function* cutAfter(...chunks: Uint8Array[]) {
  yield* chunks;
  throw new Error("reset");
}

/** `call` gives the service's result or failure, or the failure of the whole call. */
export function withServices(server, { files = [], home = undefined, settings = {}, ...options } = {}) {
  const node = createNodeServices({ files, home });
  const { run, sent, host } = puppet(
    async ({ request, imports }) => {
      const { alias, params, times = 1 } = JSON.parse(request.params);
      // Retries are made as usual, without their waits.
      imports.call.deadline.sleep = async () => {};
      for (let earlier = 1; earlier < times; earlier++) await imports.toolInvoke(alias, params);
      return JSON.parse((await imports.toolInvoke(alias, params)).json);
    },
    {
      server,
      services: node.services,
      token: ({ user: _anyone }) => TOKEN,
      tool: { routes: ROUTES, services: { ...SERVICES, ...settings } },
      ...options,
    },
  );
  const close = () => host.close().then(node.close);
  onTestFinished(close);
  async function call(alias: string, params: object, args = {}, invokeOptions = {}) {
    const result = await run({ id: "a", ...args, alias, params: JSON.stringify(params) }, invokeOptions);
    return result.ok ? result.output : result.error;
  }
  return { call, sent, close };
}

export const TOKEN = "token-0123456789abcdef";
