import { isJsonObject, type Json, type JsonObject } from "../common/json.ts";

const MAX_SUBSCHEMAS = 2000;
const MAX_PATTERN_LENGTH = 1000;
const LOCAL_REFERENCE = /^#(?:\/(?:definitions|\$defs)\/[\w.-]+)?$/;
const SCHEMA_MAPS = [
  "properties",
  "patternProperties",
  "definitions",
  "$defs",
  "dependencies",
  "dependentSchemas",
  "dependentRequired",
];
const SCHEMA_LISTS = [
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
  "items",
  "prefixItems",
  "contains",
  "additionalItems",
  "additionalProperties",
  "propertyNames",
  "unevaluatedItems",
  "unevaluatedProperties",
];

export function propertiesOf(schema: JsonObject): JsonObject {
  return isJsonObject(schema.properties) ? schema.properties : {};
}

/** A schema and all those inside it. */
export function subschemasOf(schema: Json | undefined): JsonObject[] {
  return isJsonObject(schema) ? [schema, ...childrenOf(schema).flatMap(subschemasOf)] : [];
}

/** A schema's direct subschemas, `true` and `false` included, and each list of names that a member depends on. */
export function childrenOf(schema: JsonObject): Json[] {
  return [
    ...SCHEMA_MAPS.flatMap((keyword) => Object.values(schema[keyword] ?? {})),
    ...SCHEMA_LISTS.flatMap((keyword) => schema[keyword] ?? []),
  ];
}

/** Refuses a schema that is too large or uses what is not supported, without compiling it. */
export function checkSchemaShape(schema: JsonObject): void {
  const subschemas = subschemasOf(schema);
  // `true` and `false` are schemas too, and each name that a member depends on becomes code as a schema does.
  const plain = subschemas
    .flatMap(childrenOf)
    .flat()
    .filter((child) => !isJsonObject(child));
  if (subschemas.length + plain.length > MAX_SUBSCHEMAS)
    throw new Error(`it has more than ${MAX_SUBSCHEMAS} subschemas`);
  for (const { $ref, $dynamicRef, $async, pattern, patternProperties } of subschemas) {
    if ($async !== undefined || $dynamicRef !== undefined) throw new Error("$async and $dynamicRef are not supported");
    if ($ref !== undefined && !LOCAL_REFERENCE.test(String($ref))) {
      throw new Error(`$ref ${JSON.stringify($ref)} must name one of the schema's own definitions`);
    }
    const patterns = [String(pattern), ...Object.keys(patternProperties ?? {})];
    if (patterns.some((text) => text.length > MAX_PATTERN_LENGTH)) {
      throw new Error(`a pattern is longer than ${MAX_PATTERN_LENGTH} characters`);
    }
  }
}
