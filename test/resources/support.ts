import { rmSync } from "node:fs";
import { onTestFinished } from "vitest";
import { openHost } from "../../host/node/open.ts";
import { loadBundled } from "../../host/node/packages/bundled.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { addGrant } from "../../host/state/grants/grants.ts";
import { temporaryFolder } from "../support/cli.ts";

export const ANYONE = { type: "anyone", role: "reader", allowFileDiscovery: false };
export const person = (emailAddress, role = "reader") => ({ type: "user", role, emailAddress });

/** An empty Drive and a host for it, both closed after the test. With `history`, the host has a state folder. */
export async function setUp({ history = false, user = undefined, ...options } = {}) {
  const drive = await startDriveSimulator({ samples: false });
  const home = history ? temporaryFolder() : undefined;
  const google = user ? drive.issueToken({ user }) : drive.token;
  const hosts = [];
  async function open(more = {}) {
    const opened = await openHost({
      packages: ["google-drive"],
      endpoints: drive.endpoints,
      credentials: { google },
      home,
      ...options,
      ...more,
    });
    hosts.push(opened.host);
    return opened;
  }
  onTestFinished(async () => {
    await Promise.all(hosts.map((each) => each.close()));
    await drive.close();
    if (home) rmSync(home, { recursive: true, force: true });
  });
  const { host, state } = await open();
  const call = (action, params = {}, more = {}) => host.invoke(`google-drive.${action}`, params, more);
  return {
    drive,
    host,
    open,
    call,
    add: (id, seed = {}) => drive.addFile({ id, name: id, owner: user, ...seed }),
    folder: (id, seed = {}) => drive.addFile({ id, name: id, owner: user, folder: true, ...seed }),
    writes: () => drive.requests.filter(({ method }) => method !== "GET"),
    /** Grants what `google-drive.*` does. */
    async grantAll(terms = {}) {
      const owner = loadBundled("google-drive");
      for (const tool of owner.definition.tools)
        if (!tool.sensitive) await addGrant(state.store, "local", owner, tool, terms);
    },
    /** The preview of a call, which is then declined. */
    async preview(action, params) {
      let shown;
      const result = await call(action, params, { approve: async (request) => !(shown = await request.preview()) });
      return shown ?? result.error;
    },
  };
}

export const codeOf = (result) => (result.ok ? "ok" : result.error.code);
export const drive = (action, params) => ({ id: `google-drive.${action}`, params });
