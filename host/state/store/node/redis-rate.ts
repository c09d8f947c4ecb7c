import type { Redis } from "ioredis";
import { RateLimiterRedis, RateLimiterRes } from "rate-limiter-flexible";
import type { RateLimiter } from "../../../core/model/state.ts";
import { MINUTE_MS } from "../window.ts";

// The library's own script counts in fixed windows, which lets twice the limit through around a boundary, and it
// counts refusals. This one keeps the time of each slot, by the server's clock. It answers as the library expects:
// the points that would be consumed, and the milliseconds to wait.
const SLIDING_WINDOW = `
local time = redis.call("time")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local oldest = redis.call("lindex", KEYS[1], 0)
for _ = 1, 1000 do
  if not oldest or oldest + ${MINUTE_MS} >= now then break end
  redis.call("lpop", KEYS[1])
  oldest = redis.call("lindex", KEYS[1], 0)
end
local taken = redis.call("llen", KEYS[1])
if taken >= tonumber(ARGV[3]) then return {taken + 1, (oldest or now) + ${MINUTE_MS} + 1 - now} end
redis.call("rpush", KEYS[1], string.format("%d", now))
redis.call("pexpire", KEYS[1], ${MINUTE_MS} + 1)
return {taken + 1, 0}`;

export function createRedisRateLimiter(redis: Redis, keyPrefix: string): RateLimiter {
  const byLimit = new Map<number, RateLimiterRedis>();
  return {
    async take(key, points) {
      const limiter =
        byLimit.get(points) ??
        new RateLimiterRedis({
          storeClient: redis,
          keyPrefix,
          points,
          duration: MINUTE_MS / 1000,
          customIncrTtlLuaScript: SLIDING_WINDOW,
        });
      byLimit.set(points, limiter);
      try {
        await limiter.consume(key);
        return 0;
      } catch (refusal) {
        if (refusal instanceof RateLimiterRes) return Math.max(1, refusal.msBeforeNext);
        throw refusal;
      }
    },
  };
}
