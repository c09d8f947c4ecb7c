import { isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import { parseBounded } from "../common/strict-json.ts";
import { decodeText } from "../common/text.ts";
import { refusal } from "../egress/refusal.ts";
import type { Reference } from "../model/template.ts";
import { applies, type ParsedRoute } from "./tree.ts";

/** The budget for matching. A step is about one character of JSON, and the largest honest request takes half. */
const STEPS_PER_MESSAGE_BYTE = 4;
const BASE_STEPS = 4_000_000;

/**
 * What the references in a call's routes stand for. It also meters the matching, which runs outside the sandbox:
 * a stranger wrote the rules, the requests and perhaps the replies, and the work is their product.
 */
export class Bindings {
  readonly #args: JsonObject;
  readonly #withheld: readonly string[];
  readonly #fromReplies = new Map<string, Json[]>();
  #steps: number;

  constructor(args: JsonObject, withheld: readonly string[], messageBytes: number) {
    this.#args = args;
    this.#withheld = withheld;
    this.#steps = BASE_STEPS + STEPS_PER_MESSAGE_BYTE * messageBytes;
  }

  /** The values that a reference may have. Empty if it is absent. */
  valuesOf(reference: Reference): readonly Json[] {
    const values =
      reference.path.length > 0 ? (this.#fromReplies.get(reference.text) ?? []) : this.#argument(reference);
    this.spend(1 + values.length);
    return values;
  }

  /** Whether an argument counts as given in a route's `when`. */
  applies(route: ParsedRoute): boolean {
    return applies(route, this.#args);
  }

  /** The text of an argument that the guest did not get, and that the host must write. */
  withheld(name: string | undefined): string | undefined {
    const value = name !== undefined && this.#withheld.includes(name) && member(this.#args, name);
    return typeof value === "string" ? value : undefined;
  }

  /** Counts work. Throws once the call has no steps left. */
  spend(steps: number): void {
    this.#steps -= steps;
    if (this.#steps < 0) throw refusal("route_not_allowed", "it is too costly to check against the tool's routes");
  }

  /** Keeps the members of a reply that `references` name. It never throws: the request has already succeeded. */
  noteReply(references: readonly Reference[], body: Uint8Array): void {
    this.#steps -= references.length * body.length;
    if (references.length === 0 || this.#steps < 0) return;
    let reply: Json;
    try {
      reply = parseBounded(decodeText(body));
    } catch {
      return; // A malformed reply permits nothing. Reporting it is the guest's job.
    }
    for (const { text, path } of references) {
      this.#fromReplies.set(text, valuesAt(reply, path, 0).concat(this.#fromReplies.get(text) ?? []));
    }
  }

  #argument({ root }: Reference): Json[] {
    const value = member(this.#args, root);
    return value === undefined ? [] : [value];
  }
}

/** The values at a reference's path in a reply. An array on the way stands for each of its elements. */
export function valuesAt(value: Json | undefined, path: readonly string[], depth: number = 0): Json[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((element) => valuesAt(element, path, depth));
  const name = path[depth];
  if (name === undefined) return [value];
  return isJsonObject(value) ? valuesAt(member(value, name), path, depth + 1) : [];
}
