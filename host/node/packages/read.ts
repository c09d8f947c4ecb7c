import { readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { MIB } from "../../core/common/limits.ts";
import { isInside } from "../paths.ts";
import { MANIFEST_FILE, PERMISSIONS_FILE, parseManifest, referencedPaths } from "./manifest.ts";

/** The manifest, `toolcell.json` and each file that the manifest names, by path from the package's root. */
export type PackageFiles = ReadonlyMap<string, Uint8Array>;

type ReadFile = (path: string) => Promise<Uint8Array | undefined>;

const MAX_PACKAGE_BYTES = 64 * MIB;
const MAX_ARCHIVE_ENTRIES = 2000;
/** No dot segment, drive letter or backslash: a path means the same file on every system. */
const PLAIN_PATH = /^[\w-]+(?:\.[\w-]+)*(?:\/[\w-]+(?:\.[\w-]+)*)*$/;
const UNIX_FILE_TYPE = 0o170000;
const UNIX_SYMLINK = 0o120000;

/** Reads a folder or a zip. Nothing in it is run. */
export async function readPackage(location: string): Promise<PackageFiles> {
  const info = await stat(location);
  return selectPackageFiles(info.isDirectory() ? await openFolder(location) : await openZip(location));
}

export async function selectPackageFiles(read: ReadFile): Promise<PackageFiles> {
  const files = new Map<string, Uint8Array>();
  const manifestBytes = await read(MANIFEST_FILE);
  const manifest = await parseManifest(manifestBytes);
  let size = 0;
  for (const path of [MANIFEST_FILE, PERMISSIONS_FILE, ...referencedPaths(manifest)]) {
    if (!PLAIN_PATH.test(path)) throw new SetupError(`${JSON.stringify(path)} is not a plain path inside the package.`);
    const bytes = path === MANIFEST_FILE ? manifestBytes : await read(path);
    if (!bytes) continue;
    size += bytes.length;
    checkSize(size);
    files.set(path, bytes);
  }
  return files;
}

function checkSize(bytes: number): void {
  if (bytes > MAX_PACKAGE_BYTES) throw new SetupError("The package is larger than 64 MiB.");
}

async function openFolder(folder: string): Promise<ReadFile> {
  const root = await realpath(folder);
  return async (path) => {
    const file = await realpath(join(root, path)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
    });
    if (!file) return undefined;
    if (!isInside(root, file)) throw new SetupError(`${path} is a link that leads out of the package.`);
    const info = await stat(file);
    if (!info.isFile()) throw new SetupError(`${path} is not a file.`);
    checkSize(info.size);
    return readFile(file);
  };
}

async function openZip(file: string): Promise<ReadFile> {
  const { default: yauzl } = await import("yauzl");
  const entries = new Map<string, Uint8Array>();
  const seen = new Set<string>();
  let size = 0;
  try {
    // yauzl refuses names that lead outside, and entries longer than they claim to be.
    const zip = await yauzl.openPromise(file);
    for await (const entry of zip.eachEntry()) {
      const name = entry.fileName;
      if (seen.has(name.toLowerCase())) throw new Error(`it holds ${name} twice`);
      if (seen.add(name.toLowerCase()).size > MAX_ARCHIVE_ENTRIES) throw new Error("it holds too many files");
      if (((entry.externalFileAttributes >>> 16) & UNIX_FILE_TYPE) === UNIX_SYMLINK)
        throw new Error(`${name} is a link`);
      size += entry.uncompressedSize;
      checkSize(size);
      entries.set(name, await buffer(await zip.openReadStreamPromise(entry)));
    }
  } catch (error) {
    throw error instanceof SetupError ? error : new SetupError(`It is not a usable zip: ${messageOf(error)}.`);
  }
  return async (path) => entries.get(path);
}
