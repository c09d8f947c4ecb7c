// The argument `body`, and the options of a route that send it.
import type { Json, JsonObject } from "../../../core/common/json.ts";
import { type Body, JSON_TYPE, Unsupported } from "../api.ts";
import { type Described, TEXT, type Value } from "../read/values.ts";
import type { Argument } from "./classes.ts";

export interface PlannedBody {
  readonly field: Argument;
  readonly options: JsonObject;
  readonly contentType?: string | undefined;
}

export function planBody(isRead: boolean, body: Body, described: Described): PlannedBody | undefined {
  const { kind, mediaType, required } = body;
  const { value } = described;
  const isEmpty = value.kind === "class" && value.fields.length === 0;
  if (isRead) {
    if (required && !isEmpty) throw new Unsupported("it needs a body, which a read cannot have");
    return undefined;
  }
  if (isEmpty && !(required && kind === "json")) return undefined;
  const field = {
    ...described,
    name: "body",
    required,
    nullable: false,
    description: body.description || described.description,
  };
  if (kind === "text") return { field: { ...field, value: TEXT }, options: { text: "{body}" }, contentType: mediaType };
  if (kind === "json")
    return { field, options: { json: "{body}" }, contentType: mediaType === JSON_TYPE ? undefined : mediaType };
  if (kind === "parts") return { field, options: { parts: partsOf(value) } };
  const isObject = (value.kind === "union" ? value.alternatives : [value]).every(
    (it) => it.kind === "class" || it.kind === "Map",
  );
  return {
    field: isObject ? field : { ...field, value: { kind: "Map", element: TEXT, tags: {} } },
    options: { form: "{body}" },
  };
}

function partsOf(value: Value): Json[] {
  if (value.kind !== "class") throw new Unsupported("its multipart body does not list its parts");
  const isFile = (part: Value): boolean =>
    "element" in part
      ? isFile(part.element)
      : part.kind === "Json" || ("tags" in part && part.tags.format === "binary");
  if (value.fields.some((field) => isFile(field.value))) throw new Unsupported("its body has a file to upload");
  return value.fields.map(({ name, value: part }): Json => {
    if (!/^\w+$/.test(name) || part.kind === "Array") throw new Unsupported(`a route cannot send its part ${name}`);
    return "tags" in part && part.kind !== "Map" ? { name, text: `{body.${name}}` } : { name, json: `{body.${name}}` };
  });
}
