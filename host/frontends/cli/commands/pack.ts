import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Command, Option } from "commander";
import { forIronClaw } from "../../../authoring/install/ironclaw.ts";
import { readCurrentFolder } from "../../../authoring/install/project.ts";
import { readCandidate } from "../../../authoring/install/source.ts";
import { zipPackage } from "../../../authoring/install/zip.ts";
import { printable } from "../../../core/common/text.ts";
import { digestOf } from "../../../node/packages/parse.ts";

interface Flags {
  readonly package?: string;
  readonly target: "toolcell" | "ironclaw";
  readonly id?: string;
  readonly out?: string;
}

export default function define(command: Command): void {
  const target = new Option("--target <host>", "the host that will load it").choices(["toolcell", "ironclaw"]);
  command
    .description("Write a package as a zip. The same package always gives the same bytes.")
    .argument("[package]", "a bundled name or a built package (default: this folder's project, built afresh)")
    .option("--package <name|path>", "the same as the argument")
    .addOption(target.default("toolcell"))
    .option("--id <id>", "its id in IronClaw (default: its own)")
    .option("-o, --out <file>", "where to write it (default: <id>-<version>.zip)")
    .action(pack);
}

async function pack(given: string | undefined, flags: Flags, command: Command): Promise<void> {
  const isForIronClaw = flags.target === "ironclaw";
  if (flags.id !== undefined && !isForIronClaw) command.error("error: --id needs --target ironclaw");
  const spec = given ?? flags.package;
  const candidate = await (spec === undefined ? readCurrentFolder() : readCandidate(spec));
  const { id = candidate.definition.id } = flags;
  const { files, notes } = isForIronClaw ? await forIronClaw(candidate, id) : { files: candidate.files, notes: [] };
  const version = candidate.definition.version.replace(/[^\w.+-]/g, "_");
  const { out = `${id}-${version}${isForIronClaw ? "-ironclaw" : ""}.zip` } = flags;
  const zip = zipPackage(files);
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, zip);
  for (const note of notes) console.log(printable(note));
  console.log(`Wrote ${out} (${Math.ceil(zip.length / 1024)} KiB), digest ${digestOf(files)}`);
}
