// Reads a query string or a form body.
import { isJsonObject, type JsonObject } from "../common/json.ts";
import { type Members, SPREAD } from "./tree.ts";

const FIELD_NAME = /^([^[\]]+)(\[[^[\]]+(?:\]\[[^[\]]+)*\])?$/;
/** How many keys deep a name may be that has a rule of its own and further keys. It bounds the search for that name. */
const MAX_LISTED_KEYS = 8;

/**
 * The fields by name, or undefined if servers could read them in more than one way. A repeated name has a list.
 * `name[a][b]=value` gives `name` the object `{ "[a][b]": value }`, unless `rules` list `name[a]` or the whole name.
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
    if (name === SPREAD) return undefined;
    const [root, key] = splitName(name, rules);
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

/** The listed name that a field belongs to, if not its own, and its keys within that. */
function splitName(name: string, rules: Members): [root: string | undefined, keys: string] {
  const [, root, keys = ""] = (!rules.has(name) && FIELD_NAME.exec(name)) || [];
  if (root === undefined || root === SPREAD) return [undefined, name];
  let listed = "";
  for (let at = root.length, depth = 0; at > 0 && depth <= MAX_LISTED_KEYS; at = name.indexOf("[", at + 1), depth++) {
    if (rules.has(name.slice(0, at))) listed = name.slice(0, at);
  }
  if (listed) return [listed, name.slice(listed.length)];
  return rules.has(SPREAD) ? [SPREAD, `[${root}]${keys}`] : [undefined, name];
}

/** Groups fields by their first key: `{ "[a][b]": x }` gives `{ a: { "[b]": x } }`. Undefined if `[a]` is there too. */
export function byFirstKey(fields: JsonObject): JsonObject | undefined {
  const grouped: JsonObject = Object.create(null);
  for (const [keys, value] of Object.entries(fields)) {
    const end = keys.indexOf("]");
    const [first, rest] = [keys.slice(1, end), keys.slice(end + 1)];
    const earlier = grouped[first];
    if (earlier !== undefined && (rest === "" || !isJsonObject(earlier))) return undefined;
    grouped[first] = rest === "" ? value : Object.assign(earlier ?? {}, { [rest]: value });
  }
  return grouped;
}

/** Decodes escapes. Undefined for a broken escape, which `URLSearchParams` would quietly repair. */
export function percentDecode(text: string): string | undefined {
  try {
    return text.includes("%") ? decodeURIComponent(text) : text;
  } catch {
    return undefined;
  }
}
