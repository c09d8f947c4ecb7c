import { Refusal } from "./refusal.ts";

/** A limit on what open requests hold, such as their bytes. One user may take half, which leaves room for others. */
export class Capacity {
  readonly #what: string;
  readonly #limit: number;
  readonly #byUser = new Map<string, number>();
  #used = 0;

  constructor(what: string, limit: number) {
    this.#what = what;
    this.#limit = limit;
  }

  get used(): number {
    return this.#used;
  }

  take(user: string, amount: number): void {
    const held = (this.#byUser.get(user) ?? 0) + amount;
    if (held > Math.ceil(this.#limit / 2)) {
      throw new Refusal("user_busy", `You have too many ${this.#what} open. Nothing ran; try again in a moment.`);
    }
    if (this.#used + amount > this.#limit) {
      throw new Refusal(
        "server_busy",
        `The server has too many ${this.#what} open. Nothing ran; try again in a moment.`,
      );
    }
    this.#byUser.set(user, held);
    this.#used += amount;
  }

  release(user: string, amount: number): void {
    const held = (this.#byUser.get(user) ?? 0) - amount;
    if (held > 0) this.#byUser.set(user, held);
    else this.#byUser.delete(user);
    this.#used -= amount;
  }
}
