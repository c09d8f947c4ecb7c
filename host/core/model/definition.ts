// What a package declares, as plain JSON data. Every later stage reads this and never the package's files.
import type { ValidateFunction } from "ajv";
import type { JsonObject } from "../common/json.ts";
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
export type CallOrigin = "loop_run" | "product" | "automation";
export type HttpMethod = Route["method"];
export type Example = NonNullable<ToolMembers["examples"]>[number];

const READING_EFFECTS: readonly Effect[] = ["read_filesystem", "network", "use_secret", "dispatch_capability"];

export function writes(effects: readonly Effect[]): boolean {
  return effects.some((effect) => !READING_EFFECTS.includes(effect));
}

/** A plain read, which has no body and follows redirects. */
export function isRead(method: HttpMethod): boolean {
  return method === "GET" || method === "HEAD";
}

/** False for a method that only reads, and for a POST that is declared to. */
export function isWrite({ method, reads }: Pick<Route, "method" | "reads">): boolean {
  return !(isRead(method) || ["PROPFIND", "REPORT", "SEARCH"].includes(method) || (method === "POST" && reads));
}

/** Whether the method acts on a second address, in its `destination` header. */
export function namesDestination(method: HttpMethod): boolean {
  return method === "COPY" || method === "MOVE";
}

export function splitRouteUrl(url: string): { origin: string; path: string } {
  const pathStart = `${url}/`.indexOf("/", "https://".length);
  return { origin: new URL(url.slice(0, pathStart)).origin, path: url.slice(pathStart) || "/" };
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
  readonly origins: Readonly<Partial<Record<CallOrigin, GateValue>>>;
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
