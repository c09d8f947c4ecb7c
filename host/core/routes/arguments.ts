import { isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import type { Reference } from "../model/template.ts";

/** One element of a list, which the list's name stands for inside `forEach`. */
interface Element {
  readonly list: readonly string[];
  readonly value: Json;
  readonly outer: Element | undefined;
}

/** A call's arguments, as a route's references see them. `spend` is told of the work that finding one takes. */
export class Arguments {
  readonly all: JsonObject;
  readonly #spend: (steps: number) => void;
  readonly #element: Element | undefined;

  constructor(all: JsonObject, spend: (steps: number) => void, element?: Element) {
    this.all = all;
    this.#spend = spend;
    this.#element = element;
  }

  /** None if it is absent. Several if a list lies on the way, which stands for any of its elements. */
  valuesOf({ root, path }: Reference): Json[] {
    const names = [root, ...path];
    for (let element = this.#element; element; element = element.outer) {
      const { list, value } = element;
      this.#spend(list.length);
      if (list.every((name, at) => name === names[at])) return this.#follow(value, names, list.length);
    }
    return this.#follow(this.all, names, 0);
  }

  /** These arguments once for each element of a list. Undefined if it is absent, or is not one list. */
  forEach(reference: Reference): Arguments[] | undefined {
    const [elements, ...others] = this.valuesOf(reference);
    if (!Array.isArray(elements) || others.length > 0) return undefined;
    this.#spend(elements.length);
    const list = [reference.root, ...reference.path];
    return elements.map((value) => new Arguments(this.all, this.#spend, { list, value, outer: this.#element }));
  }

  #follow(value: Json | undefined, names: readonly string[], depth: number): Json[] {
    this.#spend(1);
    const name = names[depth];
    if (name === undefined) return value === undefined ? [] : [value];
    if (Array.isArray(value)) return value.flatMap((element) => this.#follow(element, names, depth));
    return isJsonObject(value) ? this.#follow(member(value, name), names, depth + 1) : [];
  }
}
