// The strings in a component's data: what it looks for in a reply, and what it compares values with.

export interface Vocabulary {
  readonly words: readonly string[];
  readonly mediaTypes: readonly string[];
  has(name: string): boolean;
}

/** Rust lays its literals end to end, so one type also ends where the next begins. */
const MEDIA_TYPE = /(?:application|text|image|audio|video)\/(?:(?!application\/|text\/)[\w.+-]){2,80}/g;
const MAX_WORDS = 2000;

export function vocabularyOf(component: Uint8Array): Vocabulary {
  const narrow = Buffer.from(component).toString("latin1");
  // AssemblyScript keeps its string literals in UTF-16, where they stand out from code.
  const wide = (narrow.match(/(?:[ -~]\0){3,}/g) ?? []).map((text) => text.replaceAll("\0", ""));
  const text = `${wide.join("\n")}\n${narrow}`;
  const literals = wide.filter((literal) => /^[\w.+/-]{3,40}$/.test(literal));
  const words = literals.length > 0 ? literals : (narrow.match(/[a-z][a-zA-Z_]{3,30}/g) ?? []);
  return {
    words: [...new Set(["text", ...words])].slice(0, MAX_WORDS),
    mediaTypes: [...new Set(["text/plain", ...(text.match(MEDIA_TYPE) ?? [])])],
    has: (name) => text.includes(name),
  };
}

/** What the guest may expect to find where `old` is. */
export function likelyWords({ words, mediaTypes }: Vocabulary, old: string): readonly string[] {
  return old.search(MEDIA_TYPE) === 0 ? mediaTypes : words;
}
