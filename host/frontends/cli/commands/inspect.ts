import type { Command } from "commander";
import { report } from "../../../authoring/install/report.ts";
import { readCandidate } from "../../../authoring/install/source.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { knownNames, loadPackage } from "../../../node/packages/load.ts";

export default function define(command: Command): void {
  command
    .description("Show in plain words what a package may do. Nothing in it is run.")
    .argument("[package]", "a bundled or installed name, a folder, a zip, a .tgz or an npm package")
    .option("--package <name|path>", "the same as the argument")
    .option("--full", "also show each query, header, default and id rule")
    .action(inspect);
}

async function inspect(given: string | undefined, flags: { package?: string; full?: boolean }): Promise<void> {
  const spec = given ?? flags.package ?? ".";
  const home = defaultHome();
  const subject = knownNames(home).includes(spec) ? await loadPackage(spec, home) : await readCandidate(spec);
  console.log(report(subject, { full: flags.full }));
}
