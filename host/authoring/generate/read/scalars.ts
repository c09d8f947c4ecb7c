// The tags that a schema gives a string, a number or a list.
import type { JsonObject } from "../../../core/common/json.ts";
import type { Constraints } from "../../build/model.ts";
import { isPattern } from "../../build/read/tags.ts";
import { listOf, textOf } from "./document.ts";
import type { Value } from "./values.ts";

const MAX_ENUM_LENGTH = 16_000;

export function scalarOf(declared: string | undefined, schema: JsonObject): Value {
  const choices = (schema.const === undefined ? listOf(schema.enum) : [schema.const]).filter((it) => it !== null);
  const words = choices.filter((it) => typeof it === "string");
  const hasWords = words.length > 0 && words.length === choices.length;
  const type = declared ?? (hasWords ? "string" : undefined);
  if (type === "boolean") return { kind: "bool", tags: {} };
  if (type === "number") return { kind: "f64", tags: rangeOf(schema) };
  if (type === "integer") {
    const tags = rangeOf(schema);
    const isSmall = (tags.minimum ?? -Infinity) >= -(2 ** 31) && (tags.maximum ?? Infinity) < 2 ** 31;
    return { kind: schema.format === "int32" || isSmall ? "i32" : "i64", tags };
  }
  if (type !== "string") return { kind: "Json", tags: {} };
  if (hasWords && words.join().length <= MAX_ENUM_LENGTH && !words.join().includes("\0")) {
    return { kind: "string", tags: { enum: [...new Set(words)] } };
  }
  const [pattern, format] = [textOf(schema.pattern), textOf(schema.format)];
  // A tag has no escapes, so a pattern is kept only if it can stand in a comment as it is.
  const keepsPattern = /^[!-~]{1,200}$/.test(pattern) && !/\*\/|\/\*|^@/.test(pattern) && isPattern(pattern);
  return {
    kind: "string",
    tags: {
      ...sizesOf(schema, "Length"),
      ...(keepsPattern && { pattern }),
      ...(/^[\w-]{1,40}$/.test(format) && { format }),
    },
  };
}

export function sizesOf(schema: JsonObject, unit: "Length" | "Items"): Constraints {
  return boundsOf(schema, `min${unit}`, `max${unit}`, (size) => Number.isSafeInteger(size) && size > 0);
}

function rangeOf(schema: JsonObject): Constraints {
  return boundsOf(schema, "minimum", "maximum", (bound) => Math.abs(bound) <= Number.MAX_SAFE_INTEGER);
}

function boundsOf(schema: JsonObject, least: string, most: string, isUsable: (bound: number) => boolean): Constraints {
  const bounds = [least, most].flatMap((name) => {
    const bound = schema[name];
    return typeof bound === "number" && isUsable(bound) ? [[name, bound] as const] : [];
  });
  const [first, second] = bounds;
  return first && second && first[1] > second[1] ? {} : Object.fromEntries(bounds);
}
