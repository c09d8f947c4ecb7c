// Places in a JSON value, and copies of it with one place changed.
import { isJsonObject, type Json } from "../../core/common/json.ts";

export interface Place {
  readonly path: readonly string[];
  readonly value: Json;
}

/** The value itself, then all that it holds. */
export function placesIn(value: Json, path: readonly string[] = [], found: Place[] = []): Place[] {
  found.push({ path, value });
  if (typeof value === "object" && value !== null) {
    for (const [name, inner] of Object.entries(value)) placesIn(inner, [...path, name], found);
  }
  return found;
}

/** `undefined` removes what is at `path`. */
export function withValueAt(whole: Json, path: readonly string[], value: Json | undefined): Json {
  const [name, ...rest] = path;
  if (name === undefined) return value ?? null;
  const replace = (old: Json = null): Json | undefined => (rest.length === 0 ? value : withValueAt(old, rest, value));
  if (Array.isArray(whole)) {
    const replaced = whole.map((element, at) => (String(at) === name ? replace(element) : element));
    return replaced.filter((element) => element !== undefined);
  }
  const members = isJsonObject(whole) ? whole : {};
  const changed = { ...members, [name]: replace(members[name]) };
  if (changed[name] === undefined) delete changed[name];
  return changed as Json;
}

/** Every string in the value replaced. */
export function withStrings(value: Json, text: string): Json {
  return JSON.parse(JSON.stringify(value, (_name, inner: Json) => (typeof inner === "string" ? text : inner)));
}
