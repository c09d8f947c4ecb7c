// Readers for JSON Schema keywords, which a package may have written in any shape.
import type { Json, JsonObject } from "../../core/common/json.ts";

export function listOf(value: Json | undefined): Json[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function stringsOf(value: Json | undefined): string[] {
  return listOf(value).filter((each) => typeof each === "string");
}

/** The types that a schema allows, without `null`, which the host reads as "absent". */
export function typesOf(schema: JsonObject): string[] {
  return stringsOf(schema.type).filter((type) => type !== "null");
}
