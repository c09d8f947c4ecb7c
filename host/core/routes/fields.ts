/** A name that is repeated has a list, which only a rule tied to a list argument accepts. */
type Fields = Record<string, string | string[]>;

/** A query string or form body by name. Undefined if servers could read it in more than one way. */
export function parseFields(encoded: string): Fields | undefined {
  // Some servers split at ";" as well as at "&".
  if (encoded.includes(";")) return undefined;
  const fields: Fields = Object.create(null);
  if (encoded === "") return fields;
  for (const pair of encoded.replaceAll("+", " ").split("&")) {
    const equals = pair.indexOf("=");
    const name = percentDecode(equals < 0 ? pair : pair.slice(0, equals));
    const value = percentDecode(equals < 0 ? "" : pair.slice(equals + 1));
    if (name === undefined || value === undefined) return undefined;
    const earlier = fields[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else fields[name] = earlier === undefined ? value : [earlier, value];
  }
  return fields;
}

/** Undefined for a broken escape, which `URLSearchParams` would quietly repair. */
export function percentDecode(text: string): string | undefined {
  try {
    return text.includes("%") ? decodeURIComponent(text) : text;
  } catch {
    return undefined;
  }
}
