import pLimit, { type LimitFunction } from "p-limit";

const PARSERS_AT_ONCE = 4;
const PARSERS_FOR_ONE_USER = 3;

/** Who may run a parser now. One user never has them all, so that another's small file does not wait for their large ones. */
export class Turns {
  readonly #all = pLimit(PARSERS_AT_ONCE);
  readonly #byUser = new Map<string, { readonly limit: LimitFunction; calls: number }>();

  async take<T>(user: string, work: () => Promise<T>): Promise<T> {
    const own = this.#byUser.get(user) ?? { limit: pLimit(PARSERS_FOR_ONE_USER), calls: 0 };
    this.#byUser.set(user, own);
    own.calls++;
    try {
      return await own.limit(() => this.#all(work));
    } finally {
      if (--own.calls === 0) this.#byUser.delete(user);
    }
  }
}
