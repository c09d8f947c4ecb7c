import { SetupError } from "../core/common/failure.ts";
import { isJsonObject, member } from "../core/common/json.ts";
import type { Limits } from "../core/common/limits.ts";
import type { Transport } from "../core/egress/egress.ts";
import type { Endpoints } from "../core/egress/endpoints.ts";
import type { Approvers } from "../core/gate/approval.ts";
import type { ReadyTokens } from "../state/accounts/ready.ts";

export interface HostOptions extends Approvers {
  /** Each a bundled or installed name, a package folder or a zip. Default: Drive and whatever is installed. */
  readonly packages?: readonly string[] | undefined;
  /** By vendor: a token, or a function that gives one; or `{ token, site, username }`. */
  readonly credentials?: ReadyTokens | undefined;
  /** Folders, as ids or links, that every call is confined to. */
  readonly within?: readonly string[] | undefined;
  /** Sends an origin's requests to a server on this machine instead. */
  readonly endpoints?: Endpoints | undefined;
  /** The hosts of people's own sites that may have a private address, besides those of the policy file. */
  readonly privateSites?: readonly string[] | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** The folders that file transfers may use. Default: none. */
  readonly files?: readonly string[] | undefined;
  /** Replaces the last hop: DNS, address checks and the socket. */
  readonly transport?: Transport | undefined;
  /** The folder for accounts, grants, policy and audit. Default: memory only. */
  readonly home?: string | undefined;
  /** A `redis://` URL, to share that state between hosts. */
  readonly store?: string | undefined;
}

type Kind = readonly [words: string, fits: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string" && value !== "";
const TEXT: Kind = ["a string that is not empty", isText];
const TEXTS: Kind = ["an array of strings that are not empty", (value) => Array.isArray(value) && value.every(isText)];
const OBJECT: Kind = ["an object", isJsonObject];
const FUNCTION: Kind = ["a function", (value) => typeof value === "function"];
const OPTION_KINDS: Readonly<Record<keyof HostOptions, Kind>> = {
  packages: TEXTS,
  credentials: OBJECT,
  approve: FUNCTION,
  approveAll: FUNCTION,
  within: TEXTS,
  endpoints: OBJECT,
  privateSites: TEXTS,
  limits: OBJECT,
  files: TEXTS,
  transport: FUNCTION,
  home: TEXT,
  store: TEXT,
};

/** Checks the options, and drops those that are not set. A misspelt `endpoints` or `transport` would send a trial run to the real service. */
export function checkOptions(given: HostOptions): HostOptions {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of entries) {
    const kind = member<Kind>(OPTION_KINDS, name);
    if (!kind) throw new SetupError(`There is no option "${name}". Use: ${Object.keys(OPTION_KINDS).join(", ")}.`);
    const [words, fits] = kind;
    if (!fits(value)) throw new SetupError(`The option "${name}" must be ${words}.`);
  }
  return Object.fromEntries(entries);
}
