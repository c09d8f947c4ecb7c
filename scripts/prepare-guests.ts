import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileProgram } from "../host/core/sandbox/instance.ts";
import { prepareModule } from "../host/node/sandbox/preparer.ts";
import { sha256 } from "../host/node/sha256.ts";

const PACKAGES = join("dist", "packages");
const PREPARED = join("dist", "prepared");

/** Prepares each bundled component, so that running one never loads Binaryen. The host must be bundled first. */
export async function prepareGuests(): Promise<void> {
  mkdirSync(PREPARED, { recursive: true });
  const stale = new Set(readdirSync(PREPARED));
  const files = readdirSync(PACKAGES, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((path) => path.endsWith(".wasm"))) {
    const component = readFileSync(join(PACKAGES, file));
    const name = `${sha256(component)}.wasm`;
    const path = join(PREPARED, name);
    if (!(stale.delete(name) && (await isFresh(path)))) writeFileSync(path, await prepareModule(component));
  }
  for (const name of stale) rmSync(join(PREPARED, name));
}

function isFresh(path: string): Promise<boolean> {
  return compileProgram(readFileSync(path)).then(
    () => true,
    () => false,
  );
}
