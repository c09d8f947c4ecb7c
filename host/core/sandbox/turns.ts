/** How long guests may hold the thread, together, before timers and sockets get a turn. */
const MAX_HOLD_MS = 10;
/** Stands for the host's own work around a stretch, such as refusing a request. */
const OVERHEAD_MS = 0.05;

/** Keeps guests from starving the event loop, since a wait that ends in a microtask gives it no turn. */
export class Turns {
  readonly #schedule: (callback: () => void) => void;
  #heldMs = 0;
  #next: Promise<void> | undefined;

  constructor(schedule: (callback: () => void) => void) {
    this.#schedule = schedule;
  }

  /** While it is true, no guest may run: await `next` and look again. */
  get due(): boolean {
    return this.#heldMs > MAX_HOLD_MS;
  }

  held(ms: number): void {
    this.#heldMs += ms + OVERHEAD_MS;
  }

  next(): Promise<void> {
    this.#next ??= new Promise((resolve) =>
      this.#schedule(() => {
        this.#heldMs = 0;
        this.#next = undefined;
        resolve();
      }),
    );
    return this.#next;
  }
}
