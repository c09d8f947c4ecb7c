// An API, whichever format described it. `read` makes it, and `write` turns it into a project.
import type { Json, JsonObject } from "../../core/common/json.ts";

export interface Api {
  readonly title: string;
  readonly description: string;
  /** The https URL that paths are under, with no slash at its end. */
  readonly server: string;
  readonly signIn: SignIn | undefined;
  /** Those that were chosen. */
  readonly operations: readonly Named[];
  /** Follows `$ref`s inside the document. */
  readonly resolve: (value: Json | undefined) => JsonObject;
  /** What the author should check. */
  readonly notes: readonly string[];
}

export type SignIn =
  | { readonly kind: "key"; readonly label: string; readonly injection: JsonObject }
  | { readonly kind: "oauth"; readonly authorizationUrl: string; readonly tokenUrl: string }
  | { readonly kind: "google" };

/** What it takes to choose an operation. Only those chosen are read in full. */
export interface Listed {
  readonly id: string;
  readonly method: string;
  readonly path: string;
  readonly tags: readonly string[];
  /** May throw `Unsupported`. */
  readonly read: () => Operation;
}

export interface Named extends Listed {
  /** Its action's name. */
  readonly name: string;
}

export interface ReadOptions {
  /** Replaces the server that the description names. */
  readonly server: string | undefined;
  readonly choose: <T extends Listed>(operations: readonly T[]) => (T & Named)[];
}

export interface Operation {
  readonly method: string;
  readonly server: string;
  /** With `{name}` for a parameter, and `{+name}` for one of several segments. */
  readonly path: string;
  readonly summary: string;
  readonly description: string;
  readonly deprecated: boolean;
  readonly parameters: readonly Parameter[];
  readonly body: Body | undefined;
  /** The media type to ask for. */
  readonly accept: string;
  readonly scopes: readonly string[];
}

export interface Parameter {
  readonly name: string;
  readonly place: string;
  readonly required: boolean;
  readonly description: string;
  readonly schema: Json | undefined;
  /** As in OpenAPI, or "json". */
  readonly style: string;
  readonly explode: boolean;
}

export interface Body {
  readonly kind: "json" | "form" | "parts" | "text";
  readonly mediaType: string;
  readonly required: boolean;
  readonly description: string;
  readonly schema: Json | undefined;
  /** A form's lists are sent as `name[0]=value`. */
  readonly numbersLists: boolean;
}

export const JSON_TYPE: string = "application/json";

/** Why one operation cannot become an action. The others still can. */
export class Unsupported extends Error {}

export function isJsonType(mediaType: string): boolean {
  return /^application\/([\w.-]+\+)?json$/.test(mediaType);
}
