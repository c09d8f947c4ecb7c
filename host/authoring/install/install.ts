// Installs and uninstalls. Each takes effect in one rename or removal of a pin, so a crash leaves old or new.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../core/common/failure.ts";
import { flushFolder, namesIn, writePrivateFile } from "../../node/home/private-file.ts";
import { bundledNames } from "../../node/packages/bundled.ts";
import {
  installedIds,
  loadInstalled,
  PIN_VERSION,
  type Pin,
  packagesFolder,
  pinPath,
} from "../../node/packages/installed.ts";
import { knownNames } from "../../node/packages/load.ts";
import { acceptPackage, withdrawPackage } from "../../state/accounts/acceptance.ts";
import { type Grant, removeGrants } from "../../state/grants/grants.ts";
import { withFileLock } from "../../state/store/node/lock.ts";
import type { Store } from "../../state/store/store.ts";
import type { Candidate } from "./source.ts";

const LOCK = "packages";

/** Throws if the package could pass for another, or could not be stored on every system. */
export function checkInstallable(home: string, { definition: { id }, files }: Candidate): void {
  if (bundledNames().includes(id)) throw new SetupError(`"${id}" is the id of a package that comes with Toolcell.`);
  // The packages "a" and "a.b" could both declare the tool "a.b.c".
  const rival = knownNames(home).find((other) => id.startsWith(`${other}.`) || other.startsWith(`${id}.`));
  if (rival) throw new SetupError(`The tools of "${id}" could be mistaken for those of the package "${rival}".`);
  if (new Set([...files.keys()].map((path) => path.toLowerCase())).size < files.size) {
    throw new SetupError("Two of its files have names that differ only in case.");
  }
}

/** Installs or updates. Returns the grants that it ended: those that were given to other contents under this id. */
export function install(home: string, store: Store, candidate: Candidate, withAccounts: boolean): Promise<Grant[]> {
  const { definition, files } = candidate;
  const { id, digest } = definition;
  return withFileLock(home, LOCK, async () => {
    checkInstallable(home, candidate);
    const pin: Pin = { version: PIN_VERSION, digest, folder: `${id}@${randomUUID()}`, paths: [...files.keys()] };
    const folder = join(packagesFolder(home), pin.folder);
    for (const [path, content] of files) writePrivateFile(join(folder, path), content);
    writePrivateFile(pinPath(home, id), JSON.stringify(pin));
    sweep(home, id, pin.folder);
    await (withAccounts ? acceptPackage(store, definition) : withdrawPackage(store, id));
    // This also fills the cache, so that the next start parses nothing.
    await loadInstalled(home, id);
    return removeGrants(store, (grant) => grant.package === id && grant.pin !== digest);
  });
}

/** Uninstalls, and returns the grants that it removed. They go first, so that it can be run again after a crash. */
export function uninstall(home: string, store: Store, id: string): Promise<Grant[]> {
  return withFileLock(home, LOCK, async () => {
    const installed = installedIds(home);
    if (!installed.includes(id)) {
      const why = bundledNames().includes(id) ? "comes with Toolcell; disable it in policy.toml" : "is not installed";
      throw new SetupError(`"${id}" ${why}. Installed: ${installed.join(", ") || "nothing"}.`);
    }
    const removed = await removeGrants(store, (grant) => grant.package === id);
    await withdrawPackage(store, id);
    rmSync(pinPath(home, id));
    flushFolder(packagesFolder(home));
    sweep(home, id);
    return removed;
  });
}

/** Removes a package's folders but for `kept`, and any draft pins that a crash left behind. */
function sweep(home: string, id: string, kept?: string): void {
  for (const name of namesIn(packagesFolder(home))) {
    const isOwn = name.startsWith(`${id}@`) || name.startsWith(`${id}.json.`);
    if (isOwn && name !== kept) rmSync(join(packagesFolder(home), name), { recursive: true });
  }
}
