import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isProject } from "../../node/packages/load.ts";
import type { BuildOptions } from "../build/build.ts";
import { type Candidate, readCandidate } from "./source.ts";

/**
 * The package in the current folder, built afresh if it is a project. Building runs the project's own compiler,
 * so a project that is only named on the command line is never built.
 */
export async function readCurrentFolder(options?: BuildOptions): Promise<Candidate> {
  if (!isProject(".")) return readCandidate(".");
  const { buildPackage } = await import("../build/build.ts");
  const folder = mkdtempSync(join(tmpdir(), "toolcell-build-"));
  try {
    await buildPackage(process.cwd(), folder, options);
    return await readCandidate(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
