import { type Call, isolationKey } from "../model/call.ts";

/** Calls may follow each other in one instance or worker only if this is equal. */
export function poolKey(call: Call): string {
  return call.package.definition.componentDigest + isolationKey(call);
}

/** Idle things by key, within a total weight. The key that was given to least recently loses first. */
export class Pool<T extends { readonly weight: number }> {
  readonly #idle = new Map<string, T[]>();
  readonly #maxWeight: number;
  #weight = 0;

  constructor(maxWeight: number) {
    this.#maxWeight = maxWeight;
  }

  take(key: string): T | undefined {
    const items = this.#idle.get(key);
    const item = items?.pop();
    if (items?.length === 0) this.#idle.delete(key);
    this.#weight -= item?.weight ?? 0;
    return item;
  }

  /** Returns what no longer fits. */
  give(key: string, item: T): T[] {
    const items = this.#idle.get(key) ?? [];
    items.push(item);
    this.#idle.delete(key);
    this.#idle.set(key, items);
    this.#weight += item.weight;
    return this.shrinkTo(this.#maxWeight);
  }

  /** Returns what it has put out. */
  shrinkTo(weight: number): T[] {
    const evicted: T[] = [];
    while (this.#weight > weight) {
      const [oldest] = this.#idle.keys();
      evicted.push(this.take(oldest as string) as T);
    }
    return evicted;
  }
}
