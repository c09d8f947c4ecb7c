/** What a call needs to itself, and what it may share with other calls that only rely on it. */
export interface Claims {
  readonly exclusive: readonly string[];
  readonly shared: readonly string[];
}

interface Line {
  /** Resolves once every call up to the last exclusive one has left. */
  exclusive: Promise<unknown> | undefined;
  /** Resolves once every call so far has left. */
  all: Promise<unknown>;
}

/** Lets calls whose claims clash run in the order that they entered, and all others side by side. */
export class Order {
  readonly #lines = new Map<string, Line>();

  enter({ exclusive, shared }: Claims): { readonly turn: Promise<unknown>; leave(): void } {
    const keys = [...new Set([...exclusive, ...shared])];
    const turn = Promise.all(keys.map((key) => this.#lines.get(key)?.[exclusive.includes(key) ? "all" : "exclusive"]));
    let leave = (): void => {};
    const left = new Promise<void>((resolve) => {
      leave = resolve;
    }).then(() => turn.then(() => {}));
    for (const key of keys) {
      const before = this.#lines.get(key);
      const line = { exclusive: exclusive.includes(key) ? left : before?.exclusive, all: left.then(() => before?.all) };
      this.#lines.set(key, line);
      line.all.then(() => this.#lines.get(key) === line && this.#lines.delete(key));
    }
    return { turn, leave };
  }
}
