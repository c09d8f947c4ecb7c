// A first guess at each reply, from what the package declares: its output schema, `fields` and references.
import { isJsonObject, type Json, type JsonObject } from "../../../core/common/json.ts";
import type { ToolDefinition } from "../../../core/model/definition.ts";
import { referencesIn } from "../../../core/model/template.ts";
import { propertiesOf } from "../../../core/schema/shape.ts";
import { flatten, typesOf } from "../generators/schema.ts";
import { placesIn } from "../tree.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MAX_DEPTH = 5;
const TEXT_BY_NAME: readonly [RegExp, string][] = [
  [/mime|content_?type/i, "text/plain"],
  [/time$|date$|_at$/i, "2024-01-02T03:04:05.000Z"],
  [/email/i, "team@example.com"],
  [/url$|link$/i, "https://example.com/a"],
];

export function guessReplies(tool: ToolDefinition, vocabulary: Vocabulary): Record<string, Json> {
  const { outputSchema = {}, routes, services } = tool;
  const output = guessObject(outputSchema, vocabulary);
  // An output often wraps the reply, as in `{ file }`.
  const likeOutput: JsonObject = Object.assign({}, ...Object.values(output).filter(isJsonObject), output);
  const known = new Map(placesIn(output).map(({ path, value }) => [path.at(-1), value]));
  const names = [
    ...(routes ? Object.keys(routes) : ["GET", "POST", "PUT", "PATCH", "DELETE"]),
    ...Object.keys(services),
  ];
  const replies = names.map((name) => {
    const fields = routes?.[name]?.query?.fields;
    const reply = typeof fields === "string" && fields !== "*" ? selected(fields, known) : structuredClone(likeOutput);
    for (const { root, path } of referencesIn(routes)) if (root === name) ensure(reply, path, known);
    return [name, reply];
  });
  return Object.fromEntries(replies);
}

/** Guesses a value for every parameter. Ids differ from those in replies, so that a request shows which it took. */
export function guessParams({ inputSchema, ids }: ToolDefinition, vocabulary: Vocabulary): JsonObject {
  return {
    ...guessObject(inputSchema, vocabulary),
    ...Object.fromEntries(Object.keys(ids).map((name) => [name, "2"])),
  };
}

function guessObject(schema: JsonObject, vocabulary: Vocabulary): JsonObject {
  const sample = sampleOf(schema, schema, "", vocabulary, 0);
  return isJsonObject(sample) ? sample : {};
}

/** "1" will do for most strings, even those that must hold a number. */
export function textFor(name: string): string {
  return TEXT_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? "1";
}

function guessFor(name: string): Json {
  if (/^(?:can|is|has)[A-Z_]/.test(name)) return name.startsWith("can");
  return /[^su]s$/.test(name) ? [textFor(name)] : textFor(name);
}

/** A sample with every member of a schema, in camel case too where the component knows that spelling. */
function sampleOf(
  given: Json | undefined,
  root: JsonObject,
  name: string,
  vocabulary: Vocabulary,
  depth: number,
): Json {
  const schema = flatten(given, root);
  const [type] = typesOf(schema);
  if (Array.isArray(schema.enum)) return schema.enum[0] ?? null;
  if (type === "boolean") return name.startsWith("can");
  if (type === "integer" || type === "number") return 1;
  if (type === "array") return depth < MAX_DEPTH ? [sampleOf(schema.items, root, name, vocabulary, depth + 1)] : [];
  if (type !== "object") return textFor(name);
  const members = (depth < MAX_DEPTH ? Object.entries(propertiesOf(schema)) : []).flatMap(([key, inner]) => {
    const value = sampleOf(inner, root, key, vocabulary, depth + 1);
    const camel = key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    return (vocabulary.has(camel) ? [key, camel] : [key]).map((spelling) => [spelling, value]);
  });
  return Object.fromEntries(members);
}

/** A partial response as Google's APIs select one: `nextPageToken,files(id,owners/emailAddress)`. */
function selected(fields: string, known: ReadonlyMap<string | undefined, Json>): JsonObject {
  const reply: JsonObject = {};
  const open: string[][] = [];
  for (const [, item = "", mark] of fields.replaceAll(" ", "").matchAll(/([^,()]*)([,()]|$)/g)) {
    if (mark === "(") open.push(item.split("/"));
    else if (item) ensure(reply, [...open.flat(), ...item.split("/")], known);
    if (mark === ")") open.pop();
  }
  return reply;
}

function ensure(
  reply: JsonObject,
  [name, ...rest]: readonly string[],
  known: ReadonlyMap<string | undefined, Json>,
): void {
  if (name === undefined || name in Object.prototype) return;
  if (rest.length === 0) {
    reply[name] ??= structuredClone(known.get(name)) ?? guessFor(name);
    return;
  }
  reply[name] ??= Array.isArray(known.get(name)) ? [{}] : {};
  const [inner] = [reply[name]].flat();
  if (isJsonObject(inner)) ensure(inner, rest, known);
}
