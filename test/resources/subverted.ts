// The real host and simulator, with a guest that is a function of the test.
import { onTestFinished } from "vitest";
import { createRuntime } from "../../host/core/call/runtime.ts";
import { checkEndpoints } from "../../host/core/egress/endpoints.ts";
import { loadBundled } from "../../host/node/packages/bundled.ts";
import { inflate } from "../../host/node/transport/inflate.ts";
import { createNodeTransport } from "../../host/node/transport/transport.ts";
import { createNodeServices } from "../../host/services/index.ts";
import { addGrant } from "../../host/state/grants/grants.ts";
import { createState } from "../../host/state/state.ts";
import { toolOf } from "../support/puppet.ts";
import { NO_RATE_LIMIT } from "./worlds.ts";

export const GOOGLE = "https://www.googleapis.com";
export const FILES = `${GOOGLE}/drive/v3/files`;
export const DRIVE = loadBundled("google-drive");

/** Someone else's package, whose one tool, `other.run`, uses the Google account. */
export function otherPackage({ audience = GOOGLE, resources = undefined, ...tool } = {}) {
  const need = { ...DRIVE.definition.tools.find(({ id }) => id.endsWith("update_file")).credentials[0], audience };
  const tools = [toolOf({ id: "other.run", effects: ["network", "external_write"], credentials: [need], ...tool })];
  const definition = { id: "other", digest: "d", componentDigest: "c", tools, auth: {}, throttled: {}, resources };
  return { definition, trust: "named", component: async () => new Uint8Array() };
}

/** `script({ call, send, serve })` is the guest of every tool of `owner`. */
export function subvert(drive, owner, script, { files = [], ...parts } = {}) {
  const endpoints = checkEndpoints(drive.endpoints);
  const network = createNodeTransport({ endpoints });
  const nodeServices = createNodeServices({ files });
  const state = createState({ credentials: { google: drive.token }, packagesNamed: true });
  async function execute(call, _request, imports) {
    async function send({ method, url, headers = {}, body, json }) {
      const all = json ? { "content-type": "application/json", ...headers } : headers;
      const text = json ? JSON.stringify(json) : body;
      const request = { method, url, headersJson: JSON.stringify(all), body: text && Buffer.from(text) };
      const result = await imports.httpRequest(request);
      return result.ok ? { status: result.status, text: Buffer.from(result.body).toString() } : result.error;
    }
    const serve = async (alias, params) => (await imports.toolInvoke(alias, JSON.stringify(params))).json;
    return { ok: true, output: JSON.stringify((await script({ call, send, serve })) ?? null) };
  }
  const host = createRuntime({
    packages: [owner],
    bundled: [DRIVE],
    state,
    sandbox: { execute, close: async () => {} },
    transport: network.transport,
    services: nodeServices.services,
    inflate,
    endpoints,
    limits: { ...NO_RATE_LIMIT, requestsPerCall: 1e6 },
    ...parts,
  });
  onTestFinished(() => Promise.all([host.close(), network.close(), nodeServices.close()]));
  return { host, grant: (terms = {}) => addGrant(state.store, "local", owner, owner.definition.tools[0], terms) };
}
