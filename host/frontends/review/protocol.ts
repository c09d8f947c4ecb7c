// What the review page and its server say to each other. Every text in a reply has been through `printable`.
import type { Preview } from "../../core/model/review.ts";

export const REVIEW_PATH = "/review";

export interface RequestView {
  readonly id: string;
  readonly postedAt: number;
  readonly summary: Preview;
  readonly calls: readonly { readonly tool: string; readonly preview: Preview }[];
}

export interface ChangeView {
  readonly id: string;
  readonly time: string;
  readonly text: string;
  readonly batch: string | undefined;
  readonly undoable: boolean;
  readonly undone: boolean;
  readonly unconfirmed: boolean;
}

/** What an undo would do, or what came of it. */
export type UndoView =
  { readonly preview: Preview; readonly digest: string } | { readonly outcomes: readonly Outcome[] };

export interface Outcome {
  readonly undone: boolean;
  /** Why not. */
  readonly reason?: string;
}

export interface GrantView {
  readonly id: string;
  readonly tool: string;
  readonly terms: string;
}

export interface AccountView {
  readonly vendor: string;
  readonly name: string;
  readonly identity: string | undefined;
  readonly needsSignIn: boolean;
  readonly details: readonly string[];
}

/** Each is a POST of JSON to `/review/<name>`, with the session's token. */
export interface Api {
  /** With `known`, the reply waits until the list differs from it, or for some seconds. */
  waiting(input: { known?: readonly string[] | undefined }): {
    user: string;
    ids: readonly string[];
    added: readonly RequestView[];
  };
  /** One call's whole arguments, as JSON. Null if the request is gone. */
  arguments(input: { id: string; call: number }): string | null;
  /** A call without a `true` is denied. False if the request is gone. */
  answer(input: { id: string; approved: readonly boolean[] }): boolean;
  history(input: object): readonly ChangeView[];
  /** Runs only if `digest` is that of the preview as it stands now. */
  undo(input: { ids: readonly string[]; digest?: string | undefined }): UndoView;
  grants(input: object): readonly GrantView[];
  revoke(input: { ids: readonly string[] }): null;
  accounts(input: object): readonly AccountView[];
  signOut(input: object): null;
}

export type Input<Name extends keyof Api> = Parameters<Api[Name]>[0];
export type Output<Name extends keyof Api> = ReturnType<Api[Name]>;
