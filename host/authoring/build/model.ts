// What the build learns from a package's source. `read` makes it, and `emit` writes it out.
import type * as Ast from "assemblyscript";
import type { Json, JsonObject } from "../../core/common/json.ts";
import type { Effect, Route, ToolMembers } from "../../core/model/format.ts";
import type { ParsedRoute } from "../../core/routes/tree.ts";
import type { PackageOptions } from "./options.ts";
import type { SourceFile } from "./read/sources.ts";

export type { PackageOptions };

export type ScalarKind = "bool" | "i64" | "f64" | "i32" | "u32" | "string" | "Text" | "Payload" | "Json";

/** The tags of a member. They are named as in JSON Schema, but for `id` and `quoted`. */
export interface Constraints {
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  enum?: string[];
  pattern?: string;
  format?: string;
  id?: string;
  quoted?: boolean;
}

export type Type =
  | { readonly kind: ScalarKind; readonly constraints: Constraints }
  | { readonly kind: "Box" | "Array" | "Map"; readonly element: Type; readonly constraints: Constraints }
  | ClassType;

export interface ClassType {
  readonly kind: "class";
  readonly name: string;
  readonly file: SourceFile;
  readonly node: Ast.ClassDeclaration;
  readonly members: Member[];
  /** From `@union`: its JSON is that of one of its members. */
  readonly isUnion: boolean;
}

export interface Member {
  readonly name: string;
  /** Its name in inputs and outputs. */
  readonly publicName: string;
  /** Its name in replies, request bodies and services. */
  readonly wireName: string;
  readonly type: Type;
  readonly description: string;
  readonly nullable: boolean;
  /** From `@nullable`: in an input, null is a value that a route sends on, and not the same as absent. */
  readonly keepsNull: boolean;
  readonly fallback: Json | undefined;
  readonly hidden: boolean;
  readonly computed: boolean;
}

/** A route with what only the build reads. */
export interface SourceRoute extends Route {
  readonly redirects?: readonly string[];
}

export interface DeclaredRoute {
  readonly name: string;
  readonly node: Ast.Node;
  /** Its case in the generated `fillRoute`. */
  readonly number: number;
  readonly route: Route;
  readonly parsed: ParsedRoute;
}

export interface Action extends ToolMembers {
  readonly name: string;
  readonly file: SourceFile;
  readonly description: string;
  readonly guidance: string;
  readonly input: ClassType;
  readonly output: ClassType;
  /** `output`, with the members that the package adds to every output. */
  readonly fullOutput: ClassType;
  readonly routes: Readonly<Record<string, SourceRoute>>;
  readonly services: Readonly<Record<string, JsonObject>>;
  readonly effects: readonly Effect[];
  readonly scopes: readonly string[];
  readonly permission: string;
  readonly visibility: string;
  readonly origins: JsonObject;
}

export interface PackageModel {
  readonly options: PackageOptions;
  /** package.ts, which may export hooks. */
  readonly file: SourceFile;
  readonly hooks: Readonly<Record<"beforeSend" | "isError" | "explainError", boolean>>;
  /** What the hook `extraOutput` returns. */
  readonly extraOutput: ClassType | undefined;
  readonly actions: readonly Action[];
  readonly routes: readonly DeclaredRoute[];
  /** Every class that JSON can hold. */
  readonly classes: readonly ClassType[];
}

/** The members of a class, and of every class inside it. */
export function membersWithin(type: Type, outer: readonly Type[] = []): Member[] {
  if (type.kind !== "class") return "element" in type ? membersWithin(type.element, outer) : [];
  if (outer.includes(type)) return [];
  return type.members.flatMap((member) => [member, ...membersWithin(member.type, [...outer, type])]);
}

/** The members of a union that its JSON may be. */
export function alternativesOf(union: ClassType): Member[] {
  return union.members.filter((member) => !member.computed);
}

/** The bounds that tags put on a number, a length or a count. */
export function boundsOf(tags: Constraints): [least: number | undefined, most: number | undefined] {
  return [tags.minimum ?? tags.minLength ?? tags.minItems, tags.maximum ?? tags.maxLength ?? tags.maxItems];
}

export function isPayload(member: Member): boolean {
  return member.type.kind === "Payload";
}

export function isRequired(member: Member): boolean {
  return !member.nullable && !member.computed && member.fallback === undefined;
}

/** The audiences of the package's credential that these routes lead to. */
export function audiencesOf(routes: readonly Route[], { credential, origin }: PackageOptions): string[] {
  const audiences = credential && origin ? [...new Set([origin, ...(credential.audiences ?? [])])] : [];
  return audiences.filter((audience) => routes.some((route) => route.url.startsWith(`${audience}/`)));
}
