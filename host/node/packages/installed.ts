// An installed package is a folder under `packages/`, and beside it a pin that names the folder and its digest.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { tryParseJson } from "../../core/common/json.ts";
import type { Package } from "../../core/model/definition.ts";
import { cached, cacheFolder } from "../home/cache.ts";
import { ifPresent, namesIn } from "../home/private-file.ts";
import { toolcellVersion } from "../version.ts";

export const PIN_VERSION = 1;
const PIN_SUFFIX = ".json";
/** Names a cached `PackageIndex`. Raise it when parsing the same files gives another result. */
const INDEX_FORMAT = "index2";

export interface Pin {
  readonly version: typeof PIN_VERSION;
  readonly digest: string;
  /** Its name under `packages/`: new at each install, so that replacing the pin replaces the whole package. */
  readonly folder: string;
  readonly paths: readonly string[];
}

export function packagesFolder(home: string): string {
  return join(home, "packages");
}

export function pinPath(home: string, id: string): string {
  return join(packagesFolder(home), id + PIN_SUFFIX);
}

export function installedIds(home: string): string[] {
  const pins = namesIn(packagesFolder(home)).filter((name) => name.endsWith(PIN_SUFFIX) && !name.startsWith("."));
  return pins.map((name) => name.slice(0, -PIN_SUFFIX.length));
}

/** Loads an installed package. Throws a `SetupError` unless every file is as it was when it was installed. */
export async function loadInstalled(home: string, id: string): Promise<Package> {
  const readPin = (): string => readFileSync(pinPath(home, id), "utf8");
  let pinText: string | undefined;
  try {
    pinText = readPin();
    return await loadPinned(home, id, parsePin(pinText));
  } catch (error) {
    // Another process may have updated the package, and removed the old files, since the pin was read.
    if (pinText !== undefined && (ifPresent(readPin) ?? pinText) !== pinText) return loadInstalled(home, id);
    throw new SetupError(
      `The installed package ${id} is refused: ${messageOf(error).replace(/\.$/, "")}. ` +
        `Install it again, or run: toolcell uninstall ${id}`,
    );
  }
}

function parsePin(text: string): Pin {
  const pin = tryParseJson<Partial<Pin> | null>(text);
  if (pin?.version !== PIN_VERSION || !pin.digest || !pin.folder || !Array.isArray(pin.paths)) {
    throw new Error("its pin is damaged, or was written by another version of Toolcell");
  }
  return pin as Pin;
}

async function loadPinned(home: string, id: string, { digest, folder, paths }: Pin): Promise<Package> {
  const { digestOf, indexPackage, packageOf } = await import("./parse.ts");
  const root = join(packagesFolder(home), folder);
  const files = new Map(paths.map((path) => [path, readFileSync(join(root, path))]));
  if (digestOf(files) !== digest) throw new Error(`a file in ${root} has changed since it was installed`);
  const entry = `${digest}.${INDEX_FORMAT}.${toolcellVersion()}`;
  const index = await cached(cacheFolder(home), entry, () => indexPackage(files));
  if (index.definition.id !== id) throw new Error(`its pin is that of ${index.definition.id}`);
  return packageOf(index, files, "installed");
}
