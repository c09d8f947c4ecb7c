import { fromByteString, toByteString } from "../common/bytes.ts";
import { SecretSearch } from "./secret-search.ts";

const REDACTED = "[REDACTED]";
/** A shorter secret cannot be told from ordinary text, and removing it would corrupt files. */
export const MIN_SECRET_LENGTH = 8;

/** Removes the secrets that one call has used. It looks for nothing else, so page tokens and file bytes pass. */
export class Scrubber {
  readonly #searches: SecretSearch[] = [];

  add(secret: string): void {
    if (secret.length >= MIN_SECRET_LENGTH) this.#searches.push(searchFor(secret));
  }

  holdsSecret(content: string | Uint8Array): boolean {
    return this.#searches.some((search) => search.isIn(content));
  }

  /** Returns the same string if it is clean. */
  text(text: string): string {
    return this.holdsSecret(text) ? this.#redact(text) : text;
  }

  /** Returns the same array if it is clean. */
  bytes(bytes: Uint8Array): Uint8Array {
    return this.holdsSecret(bytes) ? fromByteString(this.#redact(toByteString(bytes))) : bytes;
  }

  #redact(text: string): string {
    const spans = this.#searches.flatMap((search) => search.spansIn(text)).sort(([a], [b]) => a - b);
    let scrubbed = "";
    let copied = 0;
    for (const [start, end] of spans) {
      if (start >= copied) scrubbed += text.slice(copied, start) + REDACTED;
      copied = Math.max(copied, end);
    }
    return scrubbed + text.slice(copied);
  }
}

const MAX_REMEMBERED_SECRETS = 256;
const remembered = new Map<string, SecretSearch>();

/** Call after call uses the same secret. */
function searchFor(secret: string): SecretSearch {
  let search = remembered.get(secret);
  if (!search) {
    search = new SecretSearch(secret);
    if (remembered.size >= MAX_REMEMBERED_SECRETS) remembered.clear();
    remembered.set(secret, search);
  }
  return search;
}
