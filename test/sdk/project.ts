import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "../support/cli.ts";

const PACKAGE = `import { definePackage } from "toolcell/guest/sdk";
definePackage({ id: "tiny", name: "Tiny", version: "1.0.0", description: "Tiny.", origin: "https://api.example.com" });`;

/** A project of these files, with the package `tiny`. */
export function projectOf(files: Record<string, string>) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries({ "package.ts": PACKAGE, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
