const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `listener` when `signal` aborts, at once if it has. Returns a function that unsubscribes.
 * Calls that share a signal share one listener: Node warns of a leak at the eleventh, and each costs a walk over all.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = watchers.get(signal) ?? watch(signal);
  if (signal.aborted) listener();
  else listeners.add(listener);
  return () => listeners.delete(listener);
}

function watch(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  const tell = (): void => {
    for (const listener of listeners) listener();
  };
  signal.addEventListener("abort", tell, { once: true });
  watchers.set(signal, listeners);
  return listeners;
}
