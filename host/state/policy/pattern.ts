/** Whether `pattern`, in which `*` stands for any text, matches the whole of a capability id. */
export function matchesPattern(pattern: string, id: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === id;
  let position = first.length;
  for (const part of rest) {
    const found = id.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return id.startsWith(first) && id.endsWith(last) && position <= id.length - last.length;
}

export function isWildcard(pattern: string): boolean {
  return pattern.includes("*");
}

/** Tidies a pattern that a person typed. Capability ids are in lower case. */
export function parsePattern(text: string): string {
  return text.trim().toLowerCase();
}

/**
 * Accepts a pattern as MCP clients show tools, with `_` for the dot: `google-drive_list_*` gives `google-drive.list_*`.
 * One that matches some of `ids` as it stands, or could be read in two ways, is returned unchanged.
 */
export function restoreDot(pattern: string, ids: readonly string[]): string {
  const matchesAny = (each: string): boolean => ids.some((id) => matchesPattern(each, id));
  if (pattern.includes(".") || matchesAny(pattern)) return pattern;
  const withDot = [...pattern.matchAll(/_/g)].map(
    ({ index }) => `${pattern.slice(0, index)}.${pattern.slice(index + 1)}`,
  );
  const [reading = pattern, ...others] = withDot.filter(matchesAny);
  return others.length === 0 ? reading : pattern;
}
