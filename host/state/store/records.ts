// The stored form of a record: `{ version, key, value }`, or `{ version, key, sealed }` when it is encrypted.
import { tryParseJson } from "../../core/common/try-json.ts";
import { lockLost, recordUnreadable } from "./failure.ts";
import type { Backend, Change, Collection, Store } from "./store.ts";

/** `label` binds a sealed text to its place, so that one user's record cannot stand in for another's. */
export interface Cipher {
  seal(text: string, label: string): string;
  /** Undefined if the key or the label is wrong, or the text was changed. */
  open(sealed: string, label: string): string | undefined;
}

interface Envelope {
  readonly version: number;
  readonly key: string;
  readonly value?: unknown;
  readonly sealed?: string;
}

export function createStore(backend: Backend, cipher?: Cipher): Store {
  const { get, set, all, locate, ...coordination } = backend;
  // Spares parsing and decrypting a record that has not changed.
  const decoded = new Map<string, { readonly text: string; readonly value: unknown }>();

  function decode<T>(collection: Collection<T>, key: string, text: string | undefined): T | undefined {
    if (text === undefined) return undefined;
    const label = labelOf(collection, key);
    const known = decoded.get(label);
    if (known?.text === text) return known.value as T;
    const place = locate(collection.name, key);
    const envelope = parseEnvelope(collection, text, place);
    if (envelope.key !== key) throw recordUnreadable(place, "belongs under another key. Delete it");
    const value = unwrap(collection, envelope, place);
    decoded.set(label, { text, value });
    return value;
  }

  function unwrap<T>(collection: Collection<T>, { key, value, sealed }: Envelope, place: string): T {
    if (sealed === undefined) return value as T;
    const text = cipher?.open(sealed, labelOf(collection, key));
    if (text !== undefined) return JSON.parse(text);
    throw recordUnreadable(place, "is encrypted. Set TOOLCELL_SECRET_KEY to the key that it was saved with");
  }

  function wrap<T>(collection: Collection<T>, key: string, value: T): string {
    const content =
      collection.secret && cipher
        ? { sealed: cipher.seal(JSON.stringify(value), labelOf(collection, key)) }
        : { value };
    return `${JSON.stringify({ version: collection.version, key, ...content })}\n`;
  }

  function update<T>(collection: Collection<T>, key: string, change: Change<T>, always?: boolean): Promise<void> {
    const label = labelOf(collection, key);
    return coordination.withLock(label, async () => {
      const before = await get(collection.name, key);
      const current = decode(collection, key, before);
      const next = await change(current);
      if (next === current && (!always || next === undefined)) return;
      // A lock lapses if its holder is suspended or cut off, and that holder must not undo what others did since.
      if ((await get(collection.name, key)) !== before) throw lockLost(label);
      await set(collection.name, key, next === undefined ? undefined : wrap(collection, key, next));
      decoded.delete(label);
    });
  }

  return {
    ...coordination,
    read: async (collection, key) => decode(collection, key, await get(collection.name, key)),
    update,
    list: async (collection) =>
      new Map(
        Array.from(await all(collection.name), ([place, text]) => {
          const envelope = parseEnvelope(collection, text, place);
          return [envelope.key, unwrap(collection, envelope, place)];
        }),
      ),
    async seal(collection) {
      for (const [place, text] of cipher ? await all(collection.name) : []) {
        const { key, sealed } = parseEnvelope(collection, text, place);
        if (sealed === undefined) await update(collection, key, (value) => value, true);
      }
    },
  };
}

function labelOf(collection: Collection<unknown>, key: string): string {
  return `${collection.name}/${key}`;
}

function parseEnvelope(collection: Collection<unknown>, text: string, place: string): Envelope {
  const envelope = tryParseJson<Envelope>(text);
  if (typeof envelope?.key !== "string") throw recordUnreadable(place, "is damaged. Restore it or delete it");
  if (envelope.version === collection.version) return envelope;
  throw recordUnreadable(place, `has format version ${envelope.version}, not ${collection.version}. Update Toolcell`);
}
