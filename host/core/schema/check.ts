import type { ErrorObject, ValidateFunction } from "ajv";
import { pointerPath } from "../common/json.ts";
import { truncate } from "../common/text.ts";

interface SchemaFault {
  /** The names and indexes that lead to the value. */
  readonly path: readonly string[];
  /** Names the value, as in `"page_size" must be <= 1000`. */
  readonly message: string;
}

/** The first way in which a value fails a schema, if any. */
export type SchemaCheck = (value: unknown) => SchemaFault | undefined;

export function checkWith(validate: ValidateFunction): SchemaCheck {
  return (value) => (validate(value) ? undefined : describe(validate.errors?.at(-1) as ErrorObject));
}

function describe({ instancePath, keyword, params, message }: ErrorObject): SchemaFault {
  const path = pointerPath(instancePath);
  let problem = message;
  if (keyword === "required") {
    path.push(params.missingProperty);
    problem = "is required";
  } else if (keyword === "additionalProperties" || keyword === "unevaluatedProperties") {
    path.push(params.additionalProperty ?? params.unevaluatedProperty);
    problem = "is not a known name";
  } else if (keyword === "enum" || keyword === "const") {
    const allowed: unknown[] = params.allowedValues ?? [params.allowedValue];
    problem = `must be ${allowed.map((value) => JSON.stringify(value)).join(" or ")}`;
  }
  const name = path.length === 0 ? "the value" : JSON.stringify(truncate(path.join("."), 200));
  return { path, message: truncate(`${name} ${problem}`, 600) };
}
