import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolDefinition } from "../host/core/model/definition.ts";
import { indexPackage } from "../host/node/packages/parse.ts";
import { readPackage } from "../host/node/packages/read.ts";
import { validatorModule } from "./compile-schemas.ts";

/** Parses each bundled package and compiles its schemas now, so that no start-up has to. */
export async function indexGuests(): Promise<void> {
  rmSync("dist/bundled", { recursive: true, force: true });
  mkdirSync("dist/bundled", { recursive: true });
  for (const name of readdirSync("dist/packages")) {
    const index = await indexPackage(await readPackage(join("dist/packages", name)));
    const folder = join("dist/bundled", name);
    mkdirSync(folder);
    writeFileSync(join(folder, "index.json"), JSON.stringify(index));
    for (const tool of index.definition.tools) writeFileSync(join(folder, `${tool.id}.cjs`), validatorsOf(tool));
  }
}

function validatorsOf({ inputSchema, outputSchema }: ToolDefinition): string {
  return validatorModule({ input: inputSchema, ...(outputSchema && { output: outputSchema }) });
}
