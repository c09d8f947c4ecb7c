// Expiring records as keys that the server expires itself, with a sorted set of each collection's keys.
import type { Redis } from "ioredis";
import type { Expiring, RecordTexts } from "../store.ts";

/** Saves a record and lists it. The set drops what has expired, and expires with its last record. */
const SAVE = `
redis.call("set", KEYS[2], ARGV[3], "PXAT", ARGV[2])
redis.call("zadd", KEYS[1], ARGV[2], ARGV[1])
redis.call("zremrangebyscore", KEYS[1], "-inf", redis.call("time")[1] .. "000")
local last = redis.call("zrange", KEYS[1], -1, -1)[1]
if last then redis.call("pexpireat", KEYS[1], string.match(last, "^%d+")) end`;

export function createExpiringKeys(
  redis: Redis,
  prefix: string,
  guarded: <T>(command: Promise<T>) => Promise<T>,
): RecordTexts & Expiring {
  const locate = (collection: string, key: string): string => `${prefix}${collection}:${key}`;

  async function each<T>(collection: string, read: (place: string) => Promise<T>): Promise<[string, T][]> {
    const keys = await guarded(redis.zrangebyscore(prefix + collection, "-inf", "+inf"));
    return guarded(
      Promise.all(keys.map(async (key): Promise<[string, T]> => [key, await read(locate(collection, key))])),
    );
  }

  async function drop(collection: string, keys: readonly string[]): Promise<void> {
    if (keys.length === 0) return;
    await guarded(redis.del(keys.map((key) => locate(collection, key))));
    await guarded(redis.zrem(prefix + collection, [...keys]));
  }

  return {
    locate,
    get: async (collection, key) => (await guarded(redis.get(locate(collection, key)))) ?? undefined,
    async set(collection, key, text) {
      if (text === undefined) return drop(collection, [key]);
      const expiresAt = Number.parseInt(key, 10);
      await guarded(redis.eval(SAVE, 2, prefix + collection, locate(collection, key), key, expiresAt, text));
    },
    async all(collection) {
      const texts = await each(collection, (place) => redis.get(place));
      return new Map(texts.flatMap(([key, text]) => (text === null ? [] : [[locate(collection, key), text]])));
    },
    sizes: async (collection) => new Map(await each(collection, (place) => redis.strlen(place))),
    drop,
  };
}
