import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { printable } from "../../core/common/text.ts";
import type { Package } from "../../core/model/definition.ts";
import { spellCommands } from "../spell-commands.ts";
import { bundledNames, loadBundled } from "./bundled.ts";
import { installedIds, loadInstalled } from "./installed.ts";

const DEFAULT_PACKAGE = "google-drive";

/** Each name is a bundled or installed package, a folder or a zip. With no names: Drive and whatever is installed. */
export async function loadPackages(names: readonly string[] | undefined, home: string | undefined): Promise<Package[]> {
  if (names) return Promise.all([...new Set(names)].map((name) => loadPackage(name, home)));
  const installed = home === undefined ? [] : installableIds(home).map((id) => loadOrRefuse(home, id));
  return Promise.all([loadPackage(DEFAULT_PACKAGE, undefined), ...installed]);
}

export async function loadPackage(name: string, home: string | undefined): Promise<Package> {
  if (bundledNames().includes(name)) return loadBundled(name);
  if (home !== undefined && installedIds(home).includes(name)) return loadInstalled(home, name);
  if (!existsSync(name)) {
    throw new SetupError(
      `There is no package "${name}". Name a folder, a zip or one of: ${knownNames(home).join(", ")}.`,
    );
  }
  const [{ readPackage }, { parsePackage }] = await Promise.all([import("./read.ts"), import("./parse.ts")]);
  try {
    return { ...(await parsePackage(await readPackage(builtLocation(name)), "named")), source: resolve(name) };
  } catch (error) {
    throw new SetupError(`Cannot load the package ${name}. ${messageOf(error)}`);
  }
}

export function knownNames(home: string | undefined): string[] {
  return [...bundledNames(), ...(home === undefined ? [] : installedIds(home))];
}

export function isProject(folder: string): boolean {
  return existsSync(join(folder, "package.ts"));
}

/** A project's package is in its `dist`. Any other location stands for itself. */
export function builtLocation(location: string): string {
  const isBuilt = (folder: string): boolean => existsSync(join(folder, "manifest.toml"));
  const dist = join(location, "dist");
  if (isBuilt(location)) return location;
  if (isBuilt(dist)) return dist;
  if (isProject(location)) throw new SetupError("It has not been built. Run toolcell build in its folder.");
  return location;
}

/** A later Toolcell may bundle a package whose id was free when another was installed under it. */
function installableIds(home: string): string[] {
  return installedIds(home).filter((id) => {
    const isTaken = bundledNames().includes(id);
    if (isTaken) warn(`The installed package ${id} has the id of a bundled one. Run: toolcell uninstall ${id}`, home);
    return !isTaken;
  });
}

/** One bad package must not stop the others. It stays, with no tools, so that a call to it learns why. */
async function loadOrRefuse(home: string, id: string): Promise<Package> {
  try {
    return await loadInstalled(home, id);
  } catch (error) {
    warn(messageOf(error), home);
    const unknown = { version: "", description: "", digest: "", componentDigest: "" };
    return {
      definition: { id, name: id, ...unknown, tools: [], auth: {}, throttled: {}, leftOut: [] },
      trust: "installed",
      refusal: messageOf(error),
      component: () => Promise.reject(error),
    };
  }
}

function warn(message: string, home: string): void {
  process.emitWarning(printable(spellCommands(message, { home })), "ToolcellWarning");
}
