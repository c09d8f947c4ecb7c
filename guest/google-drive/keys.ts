// Adds resource keys to requests. Some files that were shared by link answer 404 without theirs.
import { argument, Blanks, links } from "toolcell/guest/sdk";

export const KEYS_HEADER: string = "x-goog-drive-resource-keys";

let learned: string | null = null;

/** Adds a key from a reply to every later request of this call. */
export function learnKey(id: string, key: string | null): void {
  learned = withKey(learned, id, key);
}

/** Gives a request the keys from earlier replies and from pasted links, besides its own. */
export function addResourceKeys(request: Blanks): void {
  const own = request.get(KEYS_HEADER);
  let keys = own ? joinKeys(learned, own.toString()) : learned;
  const kept = links();
  const names = kept.keys();
  for (let index = 0; index < names.length; index++) {
    const id = argument(names[index]);
    const link = kept.get(names[index]);
    if (id && link.has("resourcekey")) keys = withKey(keys, id.toString(), link.get("resourcekey"));
  }
  request.set(KEYS_HEADER, keys);
}

export function withKey(keys: string | null, id: string, key: string | null): string | null {
  return key ? joinKeys(keys, `${id}/${key}`) : keys;
}

function joinKeys(keys: string | null, more: string): string | null {
  return keys ? `${keys},${more}` : more;
}
