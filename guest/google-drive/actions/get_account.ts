import { account, action, Empty, grantedScopes, route } from "toolcell/guest/sdk";
import { DIRECT_TOKEN } from "../account";
import { Person } from "../file";

/** In bytes. */
class Storage {
  /** Absent if there is no limit. */
  limit: string | null = null;
  /** Across all Google services. */
  usage: string | null = null;
  usageInDrive: string | null = null;
  usageInDriveTrash: string | null = null;
}

class Output {
  user!: Person;
  storage: Storage | null = null;
  /** What the sign-in allows, where the host knows. */
  scopes: string[] | null = null;
  note: string | null = null;
}

class About {
  user!: Person;
  storageQuota: Storage | null = null;
}

const DIRECT_TOKEN_NOTE: string =
  "The host was given this token, in its environment or by a program. No stored sign-in is used.";

const about = route<About>("GET /drive/v3/about", { query: { fields: "user(emailAddress,displayName),storageQuota" } });

action({ examples: [{ prompt: "Whose Drive is this, and how full is it?", arguments: {} }] });

/** Say whose Drive this is, and how many bytes of its storage are used. Use it when files seem to be missing. */
export function run(_input: Empty): Output {
  const reply = about.send();
  const note: string | null = account() === DIRECT_TOKEN ? DIRECT_TOKEN_NOTE : null;
  return { user: reply.user, storage: reply.storageQuota, scopes: grantedScopes(), note };
}
