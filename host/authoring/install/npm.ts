// npm itself fetches, so the user's registry, proxy and sign-in apply, and it checks the tarball's integrity.
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";
import { SetupError } from "../../core/common/failure.ts";
import type { PackageFiles } from "../../node/packages/read.ts";
import { readTarball } from "./tarball.ts";

/** A name, with a version, range or tag. Given a git URL or a folder instead, npm would run its scripts. */
const REGISTRY_SPEC = /^(?:@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*(?:@[\w^~*<>=][\w.^~*+<>=-]*)?$/;
const ARCHIVE = /\.(?:zip|tgz|tar|tar\.gz)$/i;

export function isRegistrySpec(spec: string): boolean {
  return REGISTRY_SPEC.test(spec) && !ARCHIVE.test(spec);
}

export async function fetchFromNpm(spec: string): Promise<PackageFiles> {
  if (!isRegistrySpec(spec)) throw new SetupError("Name an npm package as name, @scope/name or name@version.");
  const folder = mkdtempSync(join(tmpdir(), "toolcell-npm-"));
  try {
    // Otherwise npm would look in the shared folders above for a project, and obey its .npmrc.
    writeFileSync(join(folder, "package.json"), "{}");
    await runNpm(["pack", spec, "--ignore-scripts", "--no-workspaces", "--no-dry-run", "--pack-destination=."], folder);
    const tarball = readdirSync(folder).find((name) => name.endsWith(".tgz"));
    if (!tarball) throw new SetupError("npm wrote no tarball.");
    return await readTarball(join(folder, tarball));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function runNpm(args: readonly string[], cwd: string): Promise<void> {
  // On Windows npm is a batch file, which cross-spawn finds and quotes the arguments for.
  const npm = spawn("npm", [...args, "--loglevel=error"], { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const [complaint, [code]] = await Promise.all([text(npm.stderr as NodeJS.ReadableStream), once(npm, "close")]);
  if (code !== 0) throw new SetupError(`npm could not fetch it:\n${complaint.trim().split("\n", 4).join("\n")}`);
}
