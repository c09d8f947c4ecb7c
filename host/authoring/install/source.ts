import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import type { Package } from "../../core/model/definition.ts";
import { bundledFolder, bundledNames } from "../../node/packages/bundled.ts";
import { builtLocation } from "../../node/packages/load.ts";
import { parsePackage } from "../../node/packages/parse.ts";
import { type PackageFiles, readPackage } from "../../node/packages/read.ts";

/** A package as it was read, once. What is shown is what is then installed, even if its source changes meanwhile. */
export interface Candidate extends Package {
  readonly files: PackageFiles;
  /** Where it came from, for a person to read. */
  readonly from: string;
}

const NPM_PREFIX = "npm:";

/** Reads a bundled name, a folder, a zip, an npm tarball or an npm package. Nothing in it is run. */
export async function readCandidate(spec: string): Promise<Candidate> {
  try {
    const { files, from } = await readSource(spec);
    return { ...(await parsePackage(files, "installed")), files, from };
  } catch (error) {
    throw new SetupError(`Cannot read the package ${spec}. ${messageOf(error)}`);
  }
}

async function readSource(spec: string): Promise<Pick<Candidate, "files" | "from">> {
  if (bundledNames().includes(spec)) return { files: await readPackage(bundledFolder(spec)), from: "Toolcell" };
  if (existsSync(spec)) return { files: await readLocal(spec), from: resolve(spec) };
  if (spec.includes("://")) throw new SetupError("A URL is not fetched. Download the package, and give its path.");
  const { fetchFromNpm, isRegistrySpec } = await import("./npm.ts");
  const name = spec.startsWith(NPM_PREFIX) ? spec.slice(NPM_PREFIX.length) : spec;
  if (name === spec && !isRegistrySpec(spec)) throw new SetupError("There is no such folder or file.");
  return { files: await fetchFromNpm(name), from: `the npm package ${name}` };
}

async function readLocal(path: string): Promise<PackageFiles> {
  const isTarball = /\.(?:tgz|tar\.gz)$/i.test(path) && statSync(path).isFile();
  return isTarball ? (await import("./tarball.ts")).readTarball(path) : readPackage(builtLocation(path));
}
