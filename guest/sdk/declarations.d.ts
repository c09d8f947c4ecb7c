// The build reads calls to these from the source, and replaces them. They exist only as types, for editors.
import type { Route } from "./http/route";
import type { Service } from "./service";

declare global {
  // The compiler's own declarations give numbers no methods.
  interface Object {
    toString(radix?: number): string;
  }
  function __alloc(size: usize): usize;
  function __realloc(block: usize, size: usize): usize;
  function __new(size: usize, classId: u32): usize;
  function __renew(object: usize, size: usize): usize;
}

type Rule = string | number | boolean | null | Rule[] | { [name: string]: Rule };
type Rules = { [name: string]: Rule };
type GateValue = "forbidden" | "ask_always" | "gated_unless_granted" | "consent_sufficient" | "ungated";
type Origins = { loop_run?: GateValue; product?: GateValue; automation?: GateValue };

interface BodyOptions {
  json?: Rule;
  form?: Rules | Rules[];
  text?: Rule;
}

interface RouteOptions extends BodyOptions {
  query?: Rules | Rules[];
  headers?: Rules | Rules[];
  /** `multipart/related`, or `multipart/form-data` if the parts have names. */
  parts?: (BodyOptions & { name?: string; filename?: string; type?: Rule })[];
  /** `"name"`: allowed only when that argument is given. `"!name"`: only when it is not. Spaces join conditions. */
  when?: string;
  /** Sending this write twice does no more than sending it once, so the host may retry it. `"{route.member}"`: when that is present. */
  repeatable?: boolean | string;
  /** `"{route.member}"`: before it retries this write, the host sends that GET again and checks that the member is unchanged. */
  precondition?: string;
  /** Hosts, such as `"*.example.com"`, to which this read may be redirected. The credential stays behind. */
  redirects?: string[];
}

interface ActionOptions {
  examples?: { prompt: string; arguments: Rules }[];
  /** Added to the effects that follow from the routes. */
  effects?: string[];
  scopes?: string[];
  /** It gives access or cannot be undone, so no wildcard grant covers it. */
  sensitive?: boolean;
  /** An argument. The package's exclusive calls with the same value of it run one at a time. */
  exclusive?: string;
  permission?: "allow" | "ask" | "deny";
  origins?: Origins;
  visibility?: "model" | "host_internal" | "api";
  /** Settings by service alias. */
  services?: { [alias: string]: Rules };
  /** Routes that no code of the action names. */
  routes?: object[];
}

interface PackageOptions {
  id: string;
  name: string;
  version: string;
  description: string;
  /** Where the paths of routes lead, and an audience of the credential. */
  origin?: string;
  credential?: {
    vendor: string;
    handle: string;
    /** Origins besides `origin` that the credential may go to. */
    audiences?: string[];
    injection: Rules;
    scopes?: { read: string[]; write: string[] };
    /** The manifest's `[auth.<vendor>]` table. */
    auth: Rules;
    /** What sign-in needs that the manifest has no key for. */
    signIn?: Rules;
  };
  ids?: { [rule: string]: { characters: string; reserved?: string[]; links?: Rules } };
  /** Added to every route. */
  headers?: Rules;
  /** By status, words in a reply that mean "slow down". */
  throttled?: { [status: string]: string[] };
  requestsPerMinute?: number;
  origins?: Origins;
}

/** Declares what holds for the whole package. Call it once, in package.ts. */
export declare function definePackage(options: PackageOptions): void;

/** Declares what `run` in the same file does not show. */
export declare function action(options: ActionOptions): void;

/** A request that an action may make, such as `route<File>("GET /files/{file_id}")`. */
export declare function route<Reply>(methodAndPath: string, options?: RouteOptions): Route<Reply>;

/** A host service that an action may call. */
export declare function service<Params, Result>(alias: string, settings?: Rules): Service<Params, Result>;
