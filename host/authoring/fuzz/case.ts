import { deflateRawSync, inflateRawSync } from "node:zlib";
import { SetupError } from "../../core/common/failure.ts";
import type { Json } from "../../core/common/json.ts";
import { MIB } from "../../core/common/limits.ts";

export type FaultKind =
  "status" | "cut" | "truncated" | "corrupt" | "not_json" | "redirect" | "echo_secret" | "deep" | "huge" | "past_limit";

/** What goes wrong with a reply. */
export interface Fault {
  readonly kind: FaultKind;
  /** Which reply of the call, from 0. */
  readonly at: number;
  /** Whether the later replies have it too. */
  readonly lasting: boolean;
  /** Picks the status, the place or the variety. */
  readonly pick: number;
}

/** All that decides one call, as plain data, so that it can be replayed after the package has been mended. */
export interface Case {
  readonly tool: string;
  readonly params: Json;
  /** Goes to the guest in place of `params`, as from a host that checks nothing. */
  readonly raw?: string | undefined;
  /** By route name or service alias. For a package without routes, by method. */
  readonly replies: Readonly<Record<string, Json>>;
  readonly fault?: Fault | undefined;
  /** The person says no. */
  readonly declined?: boolean | undefined;
  /** It is run again, on a used instance and on a new one, to see whether calls leave anything behind. */
  readonly repeated?: boolean | undefined;
}

/** Takes the choice that a random number stands for. */
export function choose<T>(choices: readonly T[], pick: number): T {
  return choices[pick % choices.length] as T;
}

const FORMAT = "v1.";

/** Encodes a case for `--replay`, as one word that any shell passes on unchanged. */
export function encodeCase(fuzzCase: Case): string {
  return FORMAT + deflateRawSync(JSON.stringify(fuzzCase), { level: 9 }).toString("base64url");
}

export function decodeCase(word: string): Case {
  try {
    if (!word.startsWith(FORMAT)) throw new Error("another format");
    const bytes = Buffer.from(word.slice(FORMAT.length), "base64url");
    return JSON.parse(inflateRawSync(bytes, { maxOutputLength: 16 * MIB }).toString());
  } catch {
    throw new SetupError("That is not a whole case. Copy all that follows --replay in the fuzzer's report.");
  }
}
