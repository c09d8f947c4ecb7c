import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/** All that a component is made with, besides its own folder. */
const TOOLCHAIN = ["guest/sdk", "host/authoring/build", "wit", "asconfig.json", "package-lock.json"];
const STAMPS = ".cache/guests";

/**
 * Builds each folder of guest/ into dist/packages, and copies its schemas to schemas/, where they are committed.
 * Also builds the demo's rogue package. Needs the bundled host.
 */
export async function buildGuests(): Promise<void> {
  const ids = foldersOf("guest").filter((id) => id !== "sdk");
  await Promise.all([
    ...ids.map((id) => buildIfChanged(join("guest", id), join("dist/packages", id))),
    buildIfChanged("examples/rogue", "dist/demo/rogue"),
  ]);
  for (const id of foldersOf("dist/packages")) {
    if (!ids.includes(id)) rmSync(join("dist/packages", id), { recursive: true });
  }
  for (const id of foldersOf("schemas")) rmSync(join("schemas", id), { recursive: true });
  for (const id of ids) cpSync(join("dist/packages", id, "schemas", id), join("schemas", id), { recursive: true });
}

async function buildIfChanged(source: string, folder: string): Promise<void> {
  const stampFile = join(STAMPS, basename(folder));
  const stamp = (): string => digestOf([source, folder, ...TOOLCHAIN]);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp()) return;
  // A process each: they run side by side, and tsx would take many seconds to load the compiler.
  const child = spawn(process.execPath, ["dist/cli.js", "build", source, "--out", folder], { stdio: "inherit" });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${source} did not build.`);
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stampFile, stamp());
}

function foldersOf(parent: string): string[] {
  return existsSync(parent) ? readdirSync(parent).filter((name) => statSync(join(parent, name)).isDirectory()) : [];
}

function digestOf(paths: string[]): string {
  const hash = createHash("sha256");
  for (const path of paths.filter((it) => existsSync(it))) {
    const inside = statSync(path).isDirectory() ? readdirSync(path).sort() : undefined;
    hash.update(`${path}\n`).update(inside ? digestOf(inside.map((name) => join(path, name))) : readFileSync(path));
  }
  return hash.digest("hex");
}
