// Values that fit a JSON Schema, as far as its common keywords go. One that misses is still a useful case.
import fc from "fast-check";
import { isJsonObject, type Json, type JsonObject, member, valueAt } from "../../../core/common/json.ts";
import type { IdRule, ToolDefinition } from "../../../core/model/definition.ts";
import { propertiesOf } from "../../../core/schema/shape.ts";
import type { Vocabulary } from "../learning/vocabulary.ts";
import { anyNumber, anyText, anyValue } from "./values.ts";

const MAX_DEPTH = 4;
const MAX_LENGTH = 10_000;
const FORMATS: Readonly<Record<string, readonly string[]>> = {
  email: ["team@example.com", "a+b@example.com"],
  "date-time": ["2024-01-02T03:04:05Z", "1999-12-31T23:59:59.999+14:00"],
  date: ["2024-01-02"],
  uri: ["https://example.com/a?b=c"],
};

/** One schema with its `$ref` and `allOf` merged in. */
export function flatten(schema: Json | undefined, root: JsonObject): JsonObject {
  if (!isJsonObject(schema)) return {};
  const { $ref, allOf } = schema;
  const target = typeof $ref === "string" ? valueAt(root, $ref) : undefined;
  return Object.assign({}, ...[target, ...[allOf].flat(), schema].filter(isJsonObject));
}

export function typesOf(schema: JsonObject): Json[] {
  return [schema.type ?? (schema.properties ? "object" : [])].flat();
}

export function validParams({ inputSchema, ids }: ToolDefinition, vocabulary: Vocabulary): fc.Arbitrary<Json> {
  const fitting = (given: Json | undefined, depth: number): fc.Arbitrary<Json> => {
    const schema = flatten(given, inputSchema);
    const { oneOf, anyOf, ...common } = schema;
    const branches = [oneOf ?? anyOf ?? []].flat().map((branch) => ({ ...common, ...flatten(branch, inputSchema) }));
    const listed = "const" in schema ? [schema.const] : [schema.enum ?? []].flat();
    if (listed.length > 0) return fc.constantFrom(...(listed as Json[]));
    if (depth > MAX_DEPTH) return anyValue;
    if (branches.length > 0) return fc.oneof(...branches.map((branch) => fitting(branch, depth + 1)));
    const types = depth === 0 ? ["object"] : typesOf(schema);
    return types.length === 0 ? anyValue : fc.oneof(...types.map((type) => ofType(type, schema, depth)));
  };
  const ofType = (type: Json, schema: JsonObject, depth: number): fc.Arbitrary<Json> => {
    if (type === "string") return text(schema, vocabulary);
    if (type === "integer" || type === "number") return number(schema, type === "integer");
    if (type === "boolean") return fc.boolean();
    if (type === "array") {
      const minLength = Math.min(Number(schema.minItems ?? 0), 100);
      const maxLength = Math.max(minLength, Math.min(Number(schema.maxItems ?? 4), 4));
      return fc.array(fitting(schema.items, depth + 1), { minLength, maxLength });
    }
    if (type !== "object") return fc.constant(null);
    const members = Object.entries(propertiesOf(schema)).map(([name, inner]): [string, fc.Arbitrary<Json>] => {
      const rule = depth === 0 ? member(ids, name) : undefined;
      return [name, rule ? id(rule) : fitting(inner, depth + 1)];
    });
    if (members.length === 0 && schema.additionalProperties !== false) {
      return fc.dictionary(anyText, fitting(schema.additionalProperties, depth + 1), { maxKeys: 3 });
    }
    const requiredKeys = members.map(([name]) => name).filter((name) => [schema.required].flat().includes(name));
    const optional = members.map(([name, value]) => [
      name,
      requiredKeys.includes(name) ? value : fc.option(value, { freq: 2, nil: undefined }),
    ]);
    return fc.record(Object.fromEntries(optional)).map((record) => JSON.parse(JSON.stringify(record)));
  };
  return fitting(inputSchema, 0);
}

function text(
  { minLength = 0, maxLength = Infinity, pattern, format }: JsonObject,
  vocabulary: Vocabulary,
): fc.Arbitrary<string> {
  const known = [vocabulary.words, vocabulary.mediaTypes].map((words) => fc.constantFrom(...words));
  const sized = fc.oneof({ weight: 4, arbitrary: anyText }, ...known).map((value) => {
    const characters = [...value];
    const padding = "a".repeat(Math.max(0, Math.min(Number(minLength), MAX_LENGTH) - characters.length));
    return characters.slice(0, Number(maxLength)).join("") + padding;
  });
  const samples = member(FORMATS, String(format));
  if (samples) return fc.oneof(fc.constantFrom(...samples), sized);
  try {
    return typeof pattern === "string" ? fc.stringMatching(new RegExp(pattern, "u")) : sized;
  } catch {
    // fast-check knows no lookaround. The examples and their edits must do.
    return sized;
  }
}

function number(schema: JsonObject, isInteger: boolean): fc.Arbitrary<number> {
  const min = Number(schema.minimum ?? Number(schema.exclusiveMinimum ?? -Infinity) + 1);
  const max = Number(schema.maximum ?? Number(schema.exclusiveMaximum ?? Infinity) - 1);
  return fc
    .oneof(fc.nat(100), anyNumber)
    .map((value) => Math.min(Math.max(isInteger ? Math.round(value) : value, min), max));
}

function id({ characters, links }: IdRule): fc.Arbitrary<string> {
  const plain = fc.string({ unit: fc.constantFrom(..."aZ09", ...characters), minLength: 1 });
  if (!links?.after?.length) return plain;
  const kept = (links.keep ?? []).map((name) => `${name}=0-kept`).join("&");
  return fc.oneof(
    plain,
    plain.map((value) => `https://${links.hosts[0]}/${links.after?.[0]}/${value}?${kept}`),
  );
}
