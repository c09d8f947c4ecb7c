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

/** As it was typed. Capability ids are in lower case. */
export function parsePattern(text: string): string {
  return text.trim().toLowerCase();
}
