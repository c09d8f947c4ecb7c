import type { Call } from "../model/call.ts";
import type { Package } from "../model/definition.ts";
import { invalidComponent } from "./faults.ts";

/** Loads each component once, however many calls ask for it at the same time. A failure is not kept. */
export class Loader<T> {
  readonly #load: (source: Package) => Promise<T>;
  readonly #loading = new Map<string, Promise<T>>();

  constructor(load: (source: Package) => Promise<T>) {
    this.#load = load;
  }

  load({ package: source, deadline }: Call): Promise<T> {
    const digest = source.definition.componentDigest;
    const loading = this.#loading.get(digest) ?? this.#start(digest, source);
    this.#loading.set(digest, loading);
    return deadline.race(loading);
  }

  async #start(digest: string, source: Package): Promise<T> {
    try {
      return await this.#load(source);
    } catch (error) {
      this.#loading.delete(digest);
      throw invalidComponent(source.definition.id, error);
    }
  }
}
