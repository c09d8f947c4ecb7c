export const TICK_MS = 250;
export const MINUTE_MS = 60_000;

/**
 * The slots taken in the last minute. They are counted by tick, so memory does not grow with the limit. A slot is
 * freed a minute after its tick ends, which is never too early.
 */
export class SlidingWindow {
  readonly #ticks: { readonly freedAt: number; count: number }[] = [];
  #total = 0;

  add(time: number): void {
    const freedAt = (Math.floor(time / TICK_MS) + 1) * TICK_MS + MINUTE_MS;
    const last = this.#ticks.at(-1);
    if (last && last.freedAt >= freedAt) last.count++;
    else this.#ticks.push({ freedAt, count: 1 });
    this.#total++;
  }

  /** 0 if fewer than `limit` slots are taken, or else the milliseconds until one is freed. */
  wait(limit: number, now: number): number {
    for (let first = this.#ticks[0]; first && first.freedAt <= now; first = this.#ticks[0]) {
      this.#total -= first.count;
      this.#ticks.shift();
    }
    return this.#total < limit ? 0 : Math.ceil((this.#ticks[0]?.freedAt ?? now + MINUTE_MS) - now);
  }
}
