import { resolve } from "node:path";
import { SetupError } from "../../../core/common/failure.ts";
import { createMemoryStore } from "../memory.ts";
import { type Cipher, createStore } from "../records.ts";
import type { Store } from "../store.ts";
import { createCipher } from "./cipher.ts";
import { createFileBackend } from "./files.ts";

export interface StoreOptions {
  /** The folder for state. With neither this nor `store`, state is kept in memory. */
  readonly home?: string | undefined;
  /** A `redis://` or `rediss://` URL. It wins over `home`. */
  readonly store?: string | undefined;
  /** Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** The cipher for Redis when no key is set. It refuses to store a secret, since others can reach the server. */
const KEY_REQUIRED: Cipher = {
  seal() {
    throw keyRequired();
  },
  open: () => undefined,
};

export async function openStore({ home, store, env = process.env }: StoreOptions): Promise<Store> {
  if (store === undefined && home === undefined) return createMemoryStore();
  const key = secretKey(env);
  const cipher = key ? createCipher(key) : undefined;
  if (store === undefined) return createStore(createFileBackend(resolve(home ?? "")), cipher);
  const url = URL.canParse(store) ? new URL(store) : undefined;
  if (url?.protocol !== "redis:" && url?.protocol !== "rediss:") {
    throw new SetupError(
      "The store must be a URL such as redis://127.0.0.1:6379, or rediss://… for TLS. Percent-encode a password's punctuation.",
    );
  }
  const { createRedisBackend } = await import("./redis.ts");
  const backend = await createRedisBackend(url);
  return cipher ? createStore(backend, cipher) : createStore({ ...backend, expiring: undefined }, KEY_REQUIRED);
}

export function secretKey(env: NodeJS.ProcessEnv): string | undefined {
  return env.TOOLCELL_SECRET_KEY?.trim() || undefined;
}

export function keyRequired(): SetupError {
  return new SetupError("Accounts in a shared store are encrypted. Set TOOLCELL_SECRET_KEY to 64 hex digits.");
}
