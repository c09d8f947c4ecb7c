import { afterAll, beforeEach, expect } from "vitest";
import { createHost } from "../../host/index.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";

/** A simulator that starts afresh for each test, and a host that approves every call to it. */
export async function useDrive(options = {}) {
  const drive = await startDriveSimulator();
  const tokens = new Map();
  const host = await createHost({
    packages: ["google-drive"],
    endpoints: drive.endpoints,
    // An account's name stands for the user of that name.
    credentials: {
      google: ({ account }) => {
        const user = account === "robot" ? "robot@example.gserviceaccount.com" : `${account ?? "owner"}@example.com`;
        return tokens.get(user) ?? tokens.set(user, drive.issueToken({ user })).get(user);
      },
    },
    approve: async () => true,
    ...options,
  });
  beforeEach(() => drive.reset());
  afterAll(() => host.close().then(() => drive.close()));

  const call = (action, params = {}, account = undefined) => host.invoke(`google-drive.${action}`, params, { account });
  return {
    drive,
    host,
    call,
    /** The output of a call that must succeed. */
    async ok(action, params = {}, account = undefined) {
      const { output, error } = await call(action, params, account);
      expect(error).toBeUndefined();
      return output;
    },
    /** The failure of a call that must fail. */
    async fails(action, params = {}, account = undefined) {
      const { output, error } = await call(action, params, account);
      expect(output).toBeUndefined();
      expect(error.message.length).toBeLessThanOrEqual(512);
      return error;
    },
    writes: () => drive.requests.filter(({ method }) => method !== "GET"),
    named: (name) => drive.files().filter((file) => file.name === name),
  };
}

export function idsOf(items) {
  return items.map(({ id }) => id);
}

export function inDays(days) {
  return new Date(Date.now() + days * 24 * 60 * 60 * 1000).toISOString();
}
