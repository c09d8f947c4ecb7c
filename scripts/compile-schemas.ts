import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2019 } from "ajv/dist/2019.js";
import standalone from "ajv/dist/standalone/index.js";
import type { JsonObject } from "../host/core/common/json.ts";
import { AJV_OPTIONS } from "../host/core/schema/compile.ts";
import { deriveFormats } from "./derive-formats.ts";

/** Compiles the schemas of Toolcell's own formats now, so that reading a manifest or a policy needs no ajv. */
export function compileFormats(): void {
  deriveFormats();
  mkdirSync("dist/formats", { recursive: true });
  for (const name of readdirSync("schemas").filter((file) => file.endsWith(".json"))) {
    const validate = JSON.parse(readFileSync(join("schemas", name), "utf8"));
    writeFileSync(join("dist/formats", `${name}.cjs`), validatorModule({ validate }));
  }
}

/** The source of a CommonJS module that exports a validator under each schema's name. */
export function validatorModule(schemas: Record<string, JsonObject>): string {
  const ajv = new Ajv2019({ ...AJV_OPTIONS, validateSchema: false, schemas, code: { source: true } });
  return standalone.default(ajv, Object.fromEntries(Object.keys(schemas).map((name) => [name, name])));
}
