// What a package declares, as plain JSON data. Every later stage reads this and never the package's files.
import type { ValidateFunction } from "ajv";
import type { Json, JsonObject } from "../common/json.ts";

/** Who makes a call: a model, a person's gesture in an app, or a routine. */
export type Origin = "loop_run" | "product" | "automation";
export type GateValue = "forbidden" | "ask_always" | "gated_unless_granted" | "consent_sufficient" | "ungated";
export type HttpMethod = "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE";

export type Effect =
  | "read_filesystem"
  | "network"
  | "use_secret"
  | "dispatch_capability"
  | "write_filesystem"
  | "delete_filesystem"
  | "execute_code"
  | "spawn_process"
  | "modify_extension"
  | "modify_approval"
  | "modify_budget"
  | "external_write"
  | "financial";

const READING_EFFECTS: readonly Effect[] = ["read_filesystem", "network", "use_secret", "dispatch_capability"];

export function writes(effects: readonly Effect[]): boolean {
  return effects.some((effect) => !READING_EFFECTS.includes(effect));
}

export function isRead(method: HttpMethod): boolean {
  return method === "GET" || method === "HEAD";
}

export function splitRouteUrl(url: string): { origin: string; path: string } {
  const pathStart = `${url}/`.indexOf("/", "https://".length);
  return { origin: new URL(url.slice(0, pathStart)).origin, path: url.slice(pathStart) || "/" };
}

/**
 * What one value in a request may be.
 *
 * - `"*"`: whatever the tool chooses, or left out.
 * - `"{name}"`: the approved argument `name`, of any type. Left out exactly when the argument is.
 * - `"{route.path.to.member}"`: that member of an earlier JSON reply to `route`; any element, where it meets an array.
 * - `"text {name} text"`: the same, written into a string. `{{` and `}}` stand for braces.
 * - `{ "$oneOf": [...] }`: any of these. Left out only when all of them would be.
 * - An array or object: exactly these elements or members. A member named `"name?"` may always be left out, and
 *   an array or object with nothing left in it may be too.
 * - Anything else: that constant.
 */
export type Rule = Json;

/**
 * Rules by name. A name that ends in `?` may always be left out; a name that is not listed is refused.
 * In a query or form, a name may be repeated only to send the elements of a list argument.
 */
export type Rules = Readonly<Record<string, Rule>>;

/** A body, or one part of a multipart body. At most one of `json`, `form`, `text` and `parts`. */
export interface BodyRule {
  readonly json?: Rule;
  readonly form?: Rules;
  readonly text?: Rule;
  /** In order. A part with a `name` is a `multipart/form-data` field; `type` is its content type. */
  readonly parts?: readonly (BodyRule & { readonly name?: string; readonly type?: Rule })[];
}

/** One kind of request that an action may make. */
export interface Route extends BodyRule {
  readonly method: HttpMethod;
  /** Origin and path, without a query. A path segment is a string rule; `*` is any one segment. */
  readonly url: string;
  readonly query?: Rules;
  /** Lower-case names. `accept` is always free; so is `content-type`, within the kind of body, unless listed. */
  readonly headers?: Rules;
  /**
   * `"name"`: only when that argument is given. `"!name"`: only when it is not. `false` counts as not given.
   * Several, with spaces between them, must all hold.
   */
  readonly when?: string;
  /**
   * Sending this write twice does no more than sending it once, so the host may retry it. Reads always are.
   * A reference, such as `"{newIds.ids}"`, means: only when that value is present.
   */
  readonly repeatable?: boolean | string;
  /** A member of a GET route's reply, such as `"{metadata.version}"`, that must be unchanged for a write to be retried. */
  readonly precondition?: string;
}

/** Its parts, or else the route itself. */
export function bodiesOf(route: Route): readonly BodyRule[] {
  return route.parts ?? [route];
}

/** Those that are one argument and nothing else. Only there can the host write a withheld one. */
export function bodiesThatAre(argument: string, routes: readonly Route[]): BodyRule[] {
  return routes.flatMap(bodiesOf).filter((body) => body.text === `{${argument}}`);
}

/** A route's `when`: for each argument that it names, whether that must be given or must not. */
export function conditionsOf({ when }: Route): { name: string; given: boolean }[] {
  return (when?.split(" ") ?? []).map((word) => ({ name: word.replace(/^!/, ""), given: !word.startsWith("!") }));
}

/** How the host turns an argument into one id before the gate. */
export interface IdRule {
  /** Characters that an id may hold besides ASCII letters and digits. */
  readonly characters: string;
  /** Words that would reach another endpoint. Compared without regard to case. */
  readonly reserved?: readonly string[];
  readonly links?: {
    readonly hosts: readonly string[];
    /** Path segments that are followed by the id. A link that names two different ids is refused. */
    readonly after?: readonly string[];
    /** Path segments that are followed by a trail of ids, as in `folders/PARENT/CHILD`. The last one counts. */
    readonly lastAfter?: readonly string[];
    /** Query names whose value is the id. */
    readonly query?: readonly string[];
    /** Query names that reach the guest as `links.<argument>.<name>` in its context. */
    readonly keep?: readonly string[];
  };
}

export interface Example {
  readonly prompt: string;
  readonly arguments: JsonObject;
}

/** `toolcell.json`, beside `manifest.toml`: all that IronClaw's manifest has no key for. */
export interface Permissions {
  readonly version: 1;
  readonly requests_per_minute?: number;
  /** By status, words in a reply that mean "slow down" as 429 does. */
  readonly throttled?: Readonly<Record<string, readonly string[]>>;
  readonly ids?: Readonly<Record<string, IdRule>>;
  /** By vendor: what sign-in needs beyond the manifest's `[auth.*]`. */
  readonly auth?: Readonly<Record<string, JsonObject>>;
  /** By capability id. */
  readonly tools: Readonly<Record<string, ToolPermissions>>;
}

export interface ToolPermissions {
  readonly routes?: Readonly<Record<string, Route>>;
  /** By alias: the host services that the action may call, each with settings such as `{ "path": "{path}" }`. */
  readonly services?: Readonly<Record<string, JsonObject>>;
  /** Argument name → the name of its id rule. */
  readonly ids?: Readonly<Record<string, string>>;
  /** No wildcard grant covers it. */
  readonly sensitive?: boolean;
  /** An argument's name. The package's calls that have the same value for theirs run one at a time. */
  readonly exclusive?: string;
  /** String arguments that the guest gets empty. The host writes each where a route's whole `text` is that argument. */
  readonly withheld?: readonly string[];
  readonly examples?: readonly Example[];
}

export type Injection =
  | { readonly type: "header"; readonly name: string; readonly prefix?: string }
  | { readonly type: "query_param"; readonly name: string }
  | { readonly type: "basic"; readonly username: string };

export interface CredentialNeed {
  readonly handle: string;
  readonly vendor: string;
  readonly scopes: readonly string[];
  /** An origin, such as `https://api.example.com`. */
  readonly audience: string;
  readonly injection: Injection;
  readonly required: boolean;
}

export interface NetworkTarget {
  readonly scheme?: string;
  readonly host_pattern: string;
  readonly port?: number;
}

export interface ToolDefinition {
  /** `<package>.<action>`. */
  readonly id: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  /** The prompt document, in Markdown. */
  readonly prompt?: string;
  readonly examples: readonly Example[];
  readonly effects: readonly Effect[];
  readonly defaultPermission: "allow" | "ask" | "deny";
  readonly visibility: "model" | "host_internal" | "api";
  readonly origins: Readonly<Partial<Record<Origin, GateValue>>>;
  readonly sensitive: boolean;
  readonly exclusive?: string;
  readonly withheld?: readonly string[];
  readonly credentials: readonly CredentialNeed[];
  /** Absent when the package has no `toolcell.json`. The tool is then held to its audiences and targets. */
  readonly routes?: Readonly<Record<string, Route>>;
  readonly networkTargets: readonly NetworkTarget[];
  readonly maxRequestBytes?: number;
  readonly services: Readonly<Record<string, JsonObject>>;
  /** By argument name. */
  readonly ids: Readonly<Record<string, IdRule>>;
}

export interface PackageDefinition {
  readonly id: string;
  readonly name: string;
  readonly version: string;
  readonly description: string;
  /** SHA-256, in hex, over every file that the package refers to. */
  readonly digest: string;
  /** SHA-256, in hex, of the component alone. */
  readonly componentDigest: string;
  readonly tools: readonly ToolDefinition[];
  /** By vendor: the manifest's `[auth.<vendor>]` table, with the members of `toolcell.json`'s `auth` added. */
  readonly auth: Readonly<Record<string, JsonObject>>;
  readonly throttled: Readonly<Record<string, readonly string[]>>;
  readonly requestsPerMinute?: number;
  /** One sentence for each tool or table that this host cannot use. */
  readonly leftOut: readonly string[];
}

/** Shipped with Toolcell; installed, with its digest accepted; or only named for this run. */
export type Trust = "bundled" | "installed" | "named";

export interface Package {
  readonly definition: PackageDefinition;
  readonly trust: Trust;
  /** The absolute path of a package that is only named. */
  readonly source?: string;
  /** Why an installed package may not run. It then has no tools. */
  readonly refusal?: string;
  /** The component that `componentDigest` was taken from. */
  component(): Promise<Uint8Array>;
  /** A bundled package's schemas, compiled when Toolcell was built. */
  validators?(toolId: string): Promise<{ input: ValidateFunction; output?: ValidateFunction }>;
}
