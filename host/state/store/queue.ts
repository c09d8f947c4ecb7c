import type { Coordination } from "./store.ts";

/** A lock within one process: work under the same name runs in the order that it was asked for. */
export function createQueues(): Coordination["withLock"] {
  const tails = new Map<string, Promise<unknown>>();
  return (name, work) => {
    const result = (tails.get(name) ?? Promise.resolve()).then(work);
    const release = (): boolean => tails.get(name) === tail && tails.delete(name);
    const tail: Promise<unknown> = result.then(release, release);
    tails.set(name, tail);
    return result;
  };
}
