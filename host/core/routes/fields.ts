// Reads a query string or a form body.
import { isJsonObject, type JsonObject } from "../common/json.ts";
import type { Members } from "./tree.ts";

const KEYED_NAME = /^([^[\]]+)(\[[^[\]]+(?:\]\[[^[\]]+)*\])$/;

/**
 * The fields by name, or undefined if servers could read them in more than one way. A repeated name has a list.
 * `name[a][b]=value` gives `name` the object `{ "[a][b]": value }`, unless `rules` list that whole name.
 */
export function parseFields(encoded: string, rules: Members): JsonObject | undefined {
  // Some servers split at ";" as well as at "&".
  if (encoded.includes(";")) return undefined;
  const fields: JsonObject = Object.create(null);
  if (encoded === "") return fields;
  for (const pair of encoded.replaceAll("+", " ").split("&")) {
    const equals = pair.indexOf("=");
    const name = percentDecode(equals < 0 ? pair : pair.slice(0, equals));
    const value = percentDecode(equals < 0 ? "" : pair.slice(equals + 1));
    if (name === undefined || value === undefined) return undefined;
    const [, root, key = name] = (!rules.has(name) && KEYED_NAME.exec(name)) || [];
    if (root !== undefined) fields[root] ??= {};
    const holder = root === undefined ? fields : fields[root];
    if (!isJsonObject(holder)) return undefined;
    const earlier = holder[key];
    if (isJsonObject(earlier)) return undefined;
    if (Array.isArray(earlier)) earlier.push(value);
    else holder[key] = earlier === undefined ? value : [earlier, value];
  }
  return fields;
}

/** Decodes escapes. Undefined for a broken escape, which `URLSearchParams` would quietly repair. */
export function percentDecode(text: string): string | undefined {
  try {
    return text.includes("%") ? decodeURIComponent(text) : text;
  } catch {
    return undefined;
  }
}
