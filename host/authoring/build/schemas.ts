import type { JsonObject } from "../../core/common/json.ts";
import { alternativesOf, type ClassType, isRequired, type Member, type ScalarKind, type Type } from "./model.ts";

export type Direction = "input" | "output";

export const DRAFT_07: string = "http://json-schema.org/draft-07/schema#";

const SCALARS: Readonly<Record<ScalarKind, JsonObject>> = {
  bool: { type: "boolean" },
  i32: { type: "integer" },
  u32: { type: "integer", minimum: 0 },
  i64: { type: "integer" },
  f64: { type: "number" },
  string: { type: "string" },
  Text: { type: "string" },
  Payload: { type: "string" },
  Json: {},
};

/** A larger integer has been rounded by the time that a JavaScript caller or host holds it. */
const EXACT_INTEGERS = { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };

export function schemaDocument(type: ClassType, direction: Direction): JsonObject {
  return { $schema: DRAFT_07, ...schemaOf(type, direction) };
}

/** A type's JSON Schema. It has no `$ref`, so that every model's API takes it: where a class recurs, the guest checks it. */
export function schemaOf(type: Type, direction: Direction, outer: readonly Type[] = []): JsonObject {
  if (type.kind === "class") {
    if (outer.includes(type)) return type.isUnion ? {} : { type: "object" };
    return (type.isUnion ? unionSchema : classSchema)(type, direction, outer);
  }
  const { id, quoted, ...keywords } = type.constraints;
  if (quoted) return { type: "string", pattern: "^-?(0|[1-9][0-9]*)$" };
  const range = type.kind === "i64" && direction === "input" && EXACT_INTEGERS;
  if (!("element" in type)) return { ...SCALARS[type.kind], ...range, ...(id && { minLength: 1 }), ...keywords };
  const element = schemaOf(type.element, direction, outer);
  if (type.kind === "Box") return element;
  if (type.kind === "Map") return { type: "object", additionalProperties: element };
  return { type: "array", items: element, ...keywords };
}

export function membersOf(type: ClassType, direction: Direction): Member[] {
  return type.members.filter((member) => !(direction === "input" ? member.computed : member.hidden));
}

export function isAlwaysPresent(member: Member, direction: Direction): boolean {
  return direction === "input" ? isRequired(member) : !member.nullable;
}

function unionSchema(type: ClassType, direction: Direction, outer: readonly Type[]): JsonObject {
  const anyOf = alternativesOf(type).map((member) => ({
    ...schemaOf(member.type, direction, [...outer, type]),
    ...(member.description !== "" && { description: member.description }),
  }));
  return { anyOf };
}

function classSchema(type: ClassType, direction: Direction, outer: readonly Type[]): JsonObject {
  const members = membersOf(type, direction);
  const required = members.filter((member) => isAlwaysPresent(member, direction)).map((member) => member.publicName);
  const properties = members.map((member) => [
    member.publicName,
    {
      ...withNull(schemaOf(member.type, direction, [...outer, type]), direction === "input" && member.keepsNull),
      ...(member.description !== "" && { description: member.description }),
      ...(direction === "input" && member.fallback !== undefined && { default: member.fallback }),
    },
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

/** A host removes a null argument unless its schema names that type. */
function withNull(schema: JsonObject, keepsNull: boolean): JsonObject {
  if (!keepsNull) return schema;
  if (Array.isArray(schema.anyOf)) schema = { anyOf: [...schema.anyOf, { type: "null" }] };
  const { type = ["string", "number", "boolean", "object", "array"], enum: choices } = schema;
  return { ...schema, type: [type, "null"].flat(), ...(Array.isArray(choices) && { enum: [...choices, null] }) };
}
