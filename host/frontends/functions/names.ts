import { sha256 } from "../../node/sha256.ts";

/** Leaves room for a client's prefix, such as `mcp__toolcell__`, within the 64 characters that model APIs allow. */
const MAX_LENGTH = 48;
const SUFFIX_LENGTH = 8;

/**
 * Names that OpenAI, Anthropic and Gemini accept, in the order of `ids`.
 *
 * Ids that would share a name all get a suffix. If one kept the plain name, a package could take over the
 * "always allow" that a client remembers for another package's tool.
 */
export function portableNames(ids: readonly string[]): string[] {
  const uses = new Map<string, number>();
  for (const name of ids.map(plainName)) uses.set(name, (uses.get(name) ?? 0) + 1);
  return ids.map((id) => {
    const name = plainName(id);
    if (uses.get(name) === 1 && name.length < MAX_LENGTH) return name;
    // Only suffixed names have the full length, so no plain name can imitate one.
    const stem = name.slice(0, MAX_LENGTH - SUFFIX_LENGTH - 1);
    return `${stem}_${sha256(id)}`.slice(0, MAX_LENGTH);
  });
}

/** How clients put the server's name before a tool's. */
const CLIENT_PREFIX = /^(mcp__\w[\w-]{0,63}?(__|\.)|(mcp_)?toolcell_)/;

/** Which of `names` a model may mean by the name that its client showed it. Codex also turns each `-` into `_`. */
export function namesMeant(shown: string, names: readonly string[]): string[] {
  const bare = shown.replace(CLIENT_PREFIX, "");
  return names.includes(bare) ? [bare] : names.filter((name) => name.replaceAll("-", "_") === bare);
}

function plainName(id: string): string {
  return id.replace(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
}
