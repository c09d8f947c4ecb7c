import type { Redis } from "ioredis";
import type { RateLimiter } from "../../../core/model/state.ts";
import { MINUTE_MS } from "../window.ts";

// Takes a slot and returns 0, or returns the milliseconds to wait. It keeps the time of each slot, by the server's
// clock, because a count for each minute would let twice the limit through as one minute turns into the next.
const SLIDING_WINDOW = `
local time = redis.call("time")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local oldest = redis.call("lindex", KEYS[1], 0)
for _ = 1, 1000 do
  if not oldest or oldest + ${MINUTE_MS} >= now then break end
  redis.call("lpop", KEYS[1])
  oldest = redis.call("lindex", KEYS[1], 0)
end
if redis.call("llen", KEYS[1]) >= tonumber(ARGV[1]) then
  return math.max(1, (oldest or now) + ${MINUTE_MS} + 1 - now)
end
redis.call("rpush", KEYS[1], string.format("%d", now))
redis.call("pexpire", KEYS[1], ${MINUTE_MS} + 1)
return 0`;

export function createRedisRateLimiter(redis: Redis, keyPrefix: string): RateLimiter {
  return {
    take: async (key, perMinute) => Number(await redis.eval(SLIDING_WINDOW, 1, `${keyPrefix}:${key}`, perMinute)),
  };
}
