// Reads a description that a stranger wrote. Any member may be missing or of the wrong type.
import { readFileSync, statSync } from "node:fs";
import { CORE_SCHEMA, load, mergeTag } from "js-yaml";
import { messageOf, SetupError } from "../../../core/common/failure.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../core/common/json.ts";
import { decodeText } from "../../../core/common/text.ts";
import { parseUrl } from "../../../core/common/url.ts";
import { Unsupported } from "../api.ts";

const MAX_BYTES = 64 * 2 ** 20;
const MAX_REFERENCES = 32;

export function readDocument(path: string): JsonObject {
  if (/^https?:\/\//i.test(path)) throw new SetupError("--from takes a file. Download the description first.");
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new SetupError(`There is no file ${path}.`);
  if (stats.size > MAX_BYTES) throw new SetupError(`${path} is larger than 64 MiB.`);
  const text = decodeText(readFileSync(path));
  const isJson = /^\s*\{\s*"/.test(text);
  try {
    return objectOf(isJson ? JSON.parse(text) : load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }));
  } catch (error) {
    throw new SetupError(`${path} is not valid ${isJson ? "JSON" : "YAML"}: ${messageOf(error).split("\n")[0]}`);
  }
}

/** Follows `$ref`s with `find`, which looks only inside the document. */
export function resolver(find: (reference: string) => Json | undefined): (value: Json | undefined) => JsonObject {
  return (value) => {
    let object = objectOf(value);
    for (let count = 0; typeof object.$ref === "string"; count++) {
      if (count === MAX_REFERENCES) throw new Unsupported(`its $ref ${object.$ref} leads in a circle`);
      const found = find(object.$ref);
      if (found === undefined) throw new Unsupported(`its $ref ${object.$ref} is not in this file`);
      object = objectOf(found);
    }
    return object;
  };
}

/** A server's URL as `Api.server` has it. Undefined unless a route can lead there. */
export function serverOf(text: string): string | undefined {
  const url = parseUrl(text);
  const isPlain = url?.protocol === "https:" && /^[a-z0-9.-]+$/.test(url.hostname) && !url.username && !url.search;
  return isPlain ? url.origin + url.pathname.replace(/\/+$/, "") : undefined;
}

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function entriesOf(value: Json | undefined): [string, JsonObject][] {
  return Object.entries(objectOf(value)).map(([name, inner]) => [name, objectOf(inner)]);
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : "";
}

export function textsOf(value: Json | undefined): string[] {
  return listOf(value).filter((item) => typeof item === "string");
}
