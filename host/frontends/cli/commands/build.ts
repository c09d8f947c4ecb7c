import { existsSync, type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";
import { buildPackage } from "../../../authoring/build/build.ts";
import { sourceFolders } from "../../../authoring/build/project.ts";
import { SetupError } from "../../../core/common/failure.ts";
import { printableLines } from "../../../core/common/text.ts";
import { ifPresent } from "../../../node/home/private-file.ts";

interface Flags {
  readonly out?: string;
  readonly debug?: boolean;
  readonly watch?: boolean;
}

/** An editor saves in several steps. */
const SETTLE_MS = 50;

export default function define(command: Command): void {
  command
    .description("Compile a project's package.ts and actions/ into a package.")
    .argument("[project]", "the project's folder", ".")
    .option("--out <folder>", "where to write the package (default: dist in the project)")
    .option("--debug", "make a fault in the tool name its files and lines")
    .option("--watch", "build again whenever a source file changes")
    .action((project: string, flags: Flags) => (flags.watch ? buildOnChange(project, flags) : build(project, flags)));
}

async function build(project: string, { out = join(project, "dist"), debug }: Flags): Promise<void> {
  const { id, actions, componentBytes } = await buildPackage(project, out, { debug });
  const count = actions.length === 1 ? "1 action" : `${actions.length} actions`;
  console.log(`Built ${id} in ${out}: ${count}, ${Math.ceil(componentBytes / 1000)} KB of WebAssembly.`);
}

async function buildOnChange(project: string, flags: Flags): Promise<never> {
  for (;;) {
    if (!existsSync(project)) throw new SetupError(`There is no folder ${project}. \`toolcell new\` starts a project.`);
    // Watching starts before the build, so that a change during it is not missed.
    const changed = nextChange(project);
    await build(project, flags).catch((error) => {
      if (!(error instanceof SetupError)) throw error;
      console.error(printableLines(error.message));
    });
    await changed;
    await setTimeout(SETTLE_MS);
  }
}

/** Folder by folder, since a recursive watch would take in node_modules. */
function nextChange(project: string): Promise<void> {
  const folders = sourceFolders(project);
  return new Promise((resolve) => {
    const watchers: FSWatcher[] = folders.map((folder) =>
      watch(folder, (_event, name) => {
        const isSource = name?.endsWith(".ts") && !name.endsWith(".d.ts");
        if (!isSource && hasFolders(project, folders)) return;
        for (const watcher of watchers) watcher.close();
        resolve();
      }),
    );
  });
}

/** A new folder has no watcher yet, and one that was moved in or out gives no event for its files. */
function hasFolders(project: string, folders: readonly string[]): boolean {
  return isDeepStrictEqual(
    ifPresent(() => sourceFolders(project)),
    folders,
  );
}
