// What a package declares, as plain JSON data. Every later stage reads this and never the package's files.
import type { ValidateFunction } from "ajv";
import type { Json, JsonObject } from "../common/json.ts";
import type {
  Effect,
  GateValue,
  IdRule,
  PackageMembers,
  Permission,
  Route,
  ToolMembers,
  Visibility,
} from "./format.ts";

export type { Effect, GateValue, IdRule, Permissions, Route } from "./format.ts";

/** Who makes a call: a model, a person's gesture in an app, or a routine. */
export type Origin = "loop_run" | "product" | "automation";
export type HttpMethod = Route["method"];
export type Example = NonNullable<ToolMembers["examples"]>[number];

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

export interface ToolDefinition extends ToolMembers {
  /** `<package>.<action>`. */
  readonly id: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  /** The prompt document, in Markdown. */
  readonly prompt?: string;
  readonly examples: Example[];
  readonly effects: readonly Effect[];
  readonly defaultPermission: Permission;
  readonly visibility: Visibility;
  readonly origins: Readonly<Partial<Record<Origin, GateValue>>>;
  readonly sensitive: boolean;
  readonly withheld?: readonly string[];
  readonly credentials: readonly CredentialNeed[];
  /** Absent when the package has no `toolcell.json`. The tool is then held to its audiences and targets. */
  readonly routes?: Readonly<Record<string, Route>>;
  readonly networkTargets: readonly NetworkTarget[];
  readonly maxRequestBytes?: number;
  readonly services: Readonly<Record<string, JsonObject>>;
  /** By argument name. `kind` is the name of the rule in the package's `ids`. */
  readonly ids: Readonly<Record<string, IdRule & { readonly kind: string }>>;
}

export interface PackageDefinition extends PackageMembers {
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
  readonly throttled: NonNullable<PackageMembers["throttled"]>;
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
