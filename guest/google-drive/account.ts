import { grantedScopes } from "toolcell/guest/sdk";

/** The host's name for a token that it was given, in place of a sign-in. */
export const DIRECT_TOKEN: string = "token";

/** A hint for when files seem to be missing. It is empty for a stored sign-in, whose scopes were checked at login. */
export function scopeNote(): string {
  return grantedScopes() ? "" : "A token with only the drive.file scope sees only the files that its own app made.";
}
