/** Ends a command because what it would change is no longer as the call saw it. */
export class DocumentChanged extends Error {}

/** Ends a command because the editor did not do something. Its API mostly says so with null or false. */
export function refuse(reason: string): never {
  throw new Error(reason);
}
