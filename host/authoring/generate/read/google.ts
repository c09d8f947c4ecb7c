// What holds for Google's APIs, in either format.

/** Scopes that reach only a part of a person's data, or only work in an add-on, by the words of their names. */
const PARTIAL = /\.(addons|app|appdata|apps|file|freebusy|meet|metadata|owned|photos|public|scripts|self)(\.|$)/;

export function isGoogle(server: string): boolean {
  return /^[a-z0-9-]+\.googleapis\.com$/.test(new URL(server).host);
}

/**
 * A method lists every scope that lets it run, and needs one. Given the lists of all methods, this chooses the scope
 * that the fewest accept, and for a read a read-only one.
 */
export function narrowestScope(all: readonly string[][]): (scopes: readonly string[], reads: boolean) => string[] {
  const counts = new Map<string, number>();
  for (const scope of all.flat()) counts.set(scope, (counts.get(scope) ?? 0) + 1);
  return (scopes, reads) => {
    const whole = scopes.filter((scope) => !PARTIAL.test(scope));
    const readOnly = reads ? whole.filter((scope) => /read[-_]?only$/.test(scope)) : [];
    const candidates = [readOnly, whole].find((list) => list.length > 0) ?? [...scopes];
    return candidates.sort((left, right) => (counts.get(left) ?? 0) - (counts.get(right) ?? 0)).slice(0, 1);
  };
}
