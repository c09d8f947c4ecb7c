// An npm package is read in memory. Nothing in it is extracted, so no name in it can reach the disk.
import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { MIB } from "../../core/common/limits.ts";
import { MANIFEST_FILE } from "../../node/packages/manifest.ts";
import { type PackageFiles, selectPackageFiles } from "../../node/packages/read.ts";

/** Twice a package's limits, since sources and documents may come with it. */
const MAX_UNPACKED_BYTES = 128 * MIB;
const MAX_ENTRIES = 4000;
const GZIP_MAGIC = 0x1f8b;

/** The package at the root of an npm tarball, or else in its `dist`. */
export async function readTarball(file: string): Promise<PackageFiles> {
  const entries = await unzip(file)
    .then(readEntries)
    .catch((error: unknown) => {
      throw new SetupError(`It is not a usable npm tarball: ${messageOf(error)}.`);
    });
  const root = entries.has(MANIFEST_FILE) ? "" : "dist/";
  return selectPackageFiles(async (path) => entries.get(root + path));
}

async function unzip(file: string): Promise<Buffer> {
  const tooLarge = new Error("it unpacks to more than 128 MiB");
  if ((await stat(file)).size > MAX_UNPACKED_BYTES) throw tooLarge;
  const archive = await promisify(gunzip)(await readFile(file), { maxOutputLength: MAX_UNPACKED_BYTES }).catch(
    (error: unknown) => {
      throw error instanceof RangeError ? tooLarge : error;
    },
  );
  // The tar parser would unpack it again, without our limit.
  if (archive.length >= 2 && archive.readUInt16BE() === GZIP_MAGIC) throw new Error("it is compressed twice");
  return archive;
}

/** The archive's files by path, without the top folder, which npm drops whatever its name. */
async function readEntries(archive: Buffer): Promise<Map<string, Uint8Array>> {
  const entries = new Map<string, Uint8Array>();
  const seen = new Set<string>();
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  parser.on("entry", (entry: ReadEntry) => {
    const path = entry.path.replace(/^[^/]*\/?/, "");
    const problem = problemWith(entry, seen.has(path.toLowerCase()));
    if (problem) return parser.abort(new Error(`${JSON.stringify(entry.path)} ${problem}`));
    if (seen.add(path.toLowerCase()).size > MAX_ENTRIES) return parser.abort(new Error("it holds too many files"));
    const chunks: Buffer[] = [];
    entry.on("end", () => entries.set(path, Buffer.concat(chunks))).on("data", (chunk) => chunks.push(chunk));
  });
  const ended = once(parser, "end");
  // `once` hears only the first error, and the parser may report more.
  parser.on("error", () => {}).end(archive);
  await ended;
  return entries;
}

function problemWith({ path, type }: ReadEntry, isRepeated: boolean): string | undefined {
  if (/^(?:\/|[A-Za-z]:)|\\|(?:^|\/)\.\.(?:\/|$)/.test(path)) return "leads out of the package";
  if (type !== "File" && type !== "Directory") return "is a link or a device";
  return isRepeated ? "is there twice" : undefined;
}
