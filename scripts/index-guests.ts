import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../host/core/common/json.ts";
import type { ToolDefinition } from "../host/core/model/definition.ts";
import { subschemasOf } from "../host/core/schema/shape.ts";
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
  const schemas = { input: inputSchema, ...(outputSchema && { output: quickerToCheck(outputSchema) }) };
  // No bundled member shares a name with one of Object.prototype, and asking slows a long list down.
  return validatorModule(schemas, { ownProperties: false });
}

/** The two keywords mean the same in a schema that combines none, and ajv's code for this one takes half the time. */
function quickerToCheck(schema: JsonObject): JsonObject {
  const copy = structuredClone(schema);
  for (const closed of subschemasOf(copy).filter((each) => each.additionalProperties === false)) {
    delete closed.additionalProperties;
    closed.unevaluatedProperties = false;
  }
  return copy;
}
