// Reduces a JSON Schema to what the SDK's types can say. What they cannot say is left for the API to check.
import type { Json, JsonObject } from "../../../core/common/json.ts";
import type { Constraints } from "../../build/model.ts";
import { isMemberName } from "../../build/read/types.ts";
import { type Api, Unsupported } from "../api.ts";
import { entriesOf, listOf, objectOf, textOf, textsOf } from "./document.ts";
import { scalarOf, sizesOf } from "./scalars.ts";

export type Value =
  | { readonly kind: "string" | "bool" | "i32" | "i64" | "f64" | "Json"; readonly tags: Constraints }
  | { readonly kind: "Array" | "Map"; readonly element: Value; readonly tags: Constraints }
  | { readonly kind: "class"; readonly name: string; readonly fields: readonly Field[] }
  | { readonly kind: "union"; readonly alternatives: readonly Value[] }
  /** A class that this value is inside of. 0 is the nearest. */
  | { readonly kind: "outer"; readonly level: number };

export interface Described {
  readonly value: Value;
  readonly nullable: boolean;
  readonly description: string;
  /** What the API takes when this is left out. */
  readonly fallback: Json | undefined;
}

export interface Field extends Described {
  readonly name: string;
  readonly required: boolean;
}

export const TEXT: Value = { kind: "string", tags: {} };
const ANY: Value = { kind: "Json", tags: {} };
/** The most schemas that one action's arguments may take. A model has to read them all. */
const MAX_SCHEMAS = 1000;
/** How deep objects are described, from the best to the last resort. */
const DEPTHS = [24, 6, 5, 4, 3, 2, 1, 0];
const MAX_NESTING = 100;

class TooLarge extends Error {}

/** Reads all of an action's schemas. If they are too large together, their deepest objects become `Json`. */
export function readValues(
  schemas: readonly (Json | undefined)[],
  resolve: Api["resolve"],
): { values: Described[]; isCut: boolean } {
  for (const depth of DEPTHS) {
    const reader = new ValueReader(resolve, depth);
    try {
      return { values: schemas.map((schema) => reader.read(schema, [], 0)), isCut: reader.isCut };
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }
  throw new Unsupported("its parameters are too many, or a schema is defined by itself");
}

class ValueReader {
  isCut: boolean = false;
  private count: number = 0;
  private readonly resolve: Api["resolve"];
  private readonly depth: number;
  /** The schemas being read, to notice a list or a union that holds itself. */
  private readonly open: Set<JsonObject> = new Set();

  constructor(resolve: Api["resolve"], depth: number) {
    this.resolve = resolve;
    this.depth = depth;
  }

  /** `outer` has the schemas of the classes around this value, nearest first. */
  read(written: Json | undefined, outer: readonly JsonObject[], nesting: number): Described {
    const target = this.resolve(written);
    const schema = this.merged(written, nesting);
    const nullable = schema.nullable === true || typesOf(schema).includes("null") || listOf(schema.enum).includes(null);
    const about = { nullable, description: textOf(schema.description), fallback: schema.default };
    if (outer.includes(target)) return { ...about, value: { kind: "outer", level: outer.indexOf(target) } };
    if (this.open.has(target)) return { ...about, value: ANY };
    this.open.add(target);
    const types = typesOf(schema).filter((type) => type !== "null");
    const { oneOf, anyOf, description, ...common } = schema;
    const choices = schema.properties ? [] : listOf(oneOf ?? anyOf);
    let described: Described;
    if (choices.length > 0 || types.length > 1) {
      // An alternative with no type of its own is narrowed by what stands beside the list.
      const narrowed = choices.map((it) => (objectOf(it).type || objectOf(it).$ref ? it : { allOf: [common, it] }));
      const all = choices.length > 0 ? narrowed : types.map((type) => ({ ...common, type }));
      const alternatives = all
        .filter((it) => objectOf(it).type !== "null")
        .map((it) => this.read(it, outer, nesting + 1));
      described = {
        ...about,
        value: unionOf(alternatives.map((it) => it.value)),
        nullable: nullable || alternatives.length < all.length || alternatives.some((it) => it.nullable),
        description: about.description || (alternatives.find((it) => it.description)?.description ?? ""),
      };
    } else {
      const name = /[^/]*$/.exec(referenceOf(written))?.[0] || textOf(schema.title);
      described = { ...about, value: this.valueOf(types[0], schema, name, [target, ...outer], nesting + 1) };
    }
    this.open.delete(target);
    return described;
  }

  /** `classes` starts with this schema, should it be a class. */
  private valueOf(
    type: string | undefined,
    schema: JsonObject,
    name: string,
    classes: JsonObject[],
    nesting: number,
  ): Value {
    const elementOf = (written: Json | undefined): Value => {
      const { value, nullable } = this.read(written, classes.slice(1), nesting);
      return nullable ? ANY : value;
    };
    if (type === "array" || (!type && schema.items)) {
      return {
        kind: "Array",
        element: schema.prefixItems ? ANY : elementOf(schema.items),
        tags: sizesOf(schema, "Items"),
      };
    }
    if (type !== "object" && !schema.properties && !schema.additionalProperties) return scalarOf(type, schema);
    const properties = this.propertiesOf(schema, nesting).filter(([, it]) => it.readOnly !== true);
    if (properties.length === 0 && schema.additionalProperties !== false) {
      return { kind: "Map", element: elementOf(schema.additionalProperties), tags: {} };
    }
    const isTooDeep = classes.length > this.depth;
    this.isCut ||= isTooDeep;
    const takesOthers = schema.additionalProperties || schema.patternProperties;
    if (isTooDeep || takesOthers || properties.some(([key]) => !isMemberName(key) || key === "__proto__")) {
      return { kind: "Map", element: ANY, tags: {} };
    }
    this.count++;
    const required = textsOf(schema.required);
    const fields = properties.map(([key, it]) => ({
      ...this.read(it, classes, nesting),
      name: key,
      required: required.includes(key),
    }));
    return { kind: "class", name, fields };
  }

  /** An object's own members, and those that only some of its alternatives have. */
  private propertiesOf(schema: JsonObject, nesting: number): [string, JsonObject][] {
    const own = new Map(entriesOf(schema.properties));
    const added = new Map<string, Json[]>();
    for (const choice of listOf(schema.oneOf ?? schema.anyOf)) {
      for (const [key, it] of entriesOf(this.merged(choice, nesting).properties))
        added.set(key, [...(added.get(key) ?? []), it]);
    }
    for (const [key, anyOf] of added) if (!own.has(key)) own.set(key, { anyOf });
    return [...own];
  }

  /** A schema with its `$ref` and its `allOf` folded in. */
  private merged(written: Json | undefined, nesting: number): JsonObject {
    if (++this.count > MAX_SCHEMAS || nesting > MAX_NESTING) throw new TooLarge();
    const { $ref, ...beside } = objectOf(written);
    const { allOf, ...own } = $ref ? { ...this.resolve(written), ...beside } : beside;
    const parts = [...listOf(allOf).map((part) => this.merged(part, nesting + 1)), own];
    if (parts.length === 1) return own;
    const properties = parts.flatMap((part) => entriesOf(part.properties));
    const byName = new Map<string, JsonObject>();
    for (const [key, it] of properties) byName.set(key, byName.has(key) ? { allOf: [byName.get(key) ?? {}, it] } : it);
    return {
      ...Object.fromEntries(parts.flatMap((part) => Object.entries(part))),
      ...(properties.length > 0 && { properties: Object.fromEntries(byName) }),
      required: parts.flatMap((part) => textsOf(part.required)),
    };
  }
}

/** The `$ref` that a schema is, or only wraps to add a description. */
function referenceOf(written: Json | undefined): string {
  const { $ref, allOf, properties } = objectOf(written);
  return textOf($ref ?? (listOf(allOf).length === 1 && !properties ? objectOf(listOf(allOf)[0]).$ref : ""));
}

function typesOf({ type }: JsonObject): string[] {
  return [...new Set(textsOf([type ?? []].flat()))];
}

function unionOf(values: readonly Value[]): Value {
  const all = values.flatMap((value) => (value.kind === "union" ? value.alternatives : [value]));
  const tags = all.flatMap((value) => (value.kind === "string" ? [value.tags] : []));
  const words = tags.every((it) => it.enum) ? { enum: [...new Set(tags.flatMap((it) => it.enum ?? []))] } : {};
  // Several kinds of string are one string.
  const joined = all.map(
    (it): Value => (it.kind === "string" && tags.length > 1 ? { kind: "string", tags: words } : it),
  );
  const alternatives = [...new Map(joined.map((value) => [JSON.stringify(value), value])).values()];
  if (alternatives.some(({ kind }) => kind === "Json")) return ANY;
  return alternatives.length > 1 ? { kind: "union", alternatives } : (alternatives[0] ?? ANY);
}
