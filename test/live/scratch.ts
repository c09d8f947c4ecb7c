// A new folder, and ways to work in it. The host holds every action to that folder.
import { openHost } from "../../host/node/open.ts";
import { loadBundled } from "../../host/node/packages/bundled.ts";

export async function openScratch(options, account) {
  const { host, state } = await openHost({ packages: ["google-drive"], approve: async () => true, ...options });
  async function invoke(action, params, more) {
    const { output, error } = await host.invoke(`google-drive.${action}`, params, { account, ...more });
    if (error) throw new Error(`${action} failed as ${error.code}: ${error.message}`);
    return output;
  }
  const { file: folder } = await invoke("create_folder", {
    name: `Toolcell live test ${new Date().toISOString()}`,
  }).catch(async (error) => {
    await host.close();
    throw error;
  });
  const confined = { account, within: [folder.id] };
  const owner = loadBundled("google-drive");
  const needs = owner.definition.tools.flatMap(({ credentials }) => credentials);

  return {
    folder: folder.id,
    call: (action, params) => invoke(action, params, confined),
    /** The failure of a call that should have one. */
    failure: async (action, params) =>
      (await host.invoke(`google-drive.${action}`, params, confined)).error ?? { code: "none" },
    /** Undoes the newest changes in the folder. */
    async undo(count) {
      const ids = (await host.history(confined))
        .filter(({ undone }) => !undone)
        .slice(0, count)
        .map(({ id }) => id);
      for (const { error } of await host.undo(ids, confined))
        if (error) throw new Error(`undo failed as ${error.code}: ${error.message}`);
    },
    /** A request of the test's own, to make what no action can, or to see a file as Google has it. */
    async google(url, body = undefined) {
      const { origin } = new URL(url);
      const [need, endpoint] = [needs.find(({ audience }) => audience === origin), options.endpoints?.[origin]];
      const credential = await state.credentials.find({ package: owner, need, user: "local", account, endpoint });
      const response = await fetch(url.replace(origin, endpoint ?? origin), {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${await credential.secret()}`, "content-type": "application/json" },
        body: body && JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
      return response.json();
    },
    close: () => invoke("trash_file", { file_id: folder.id }).finally(() => host.close()),
  };
}
