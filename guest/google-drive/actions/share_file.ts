import { action, Box, route } from "toolcell/guest/sdk";
import { PERMISSION_QUERY } from "../permission";
import { CAN_SHARE } from "../requires";
import { AS_GIVEN, EMAIL_OUTRANKED, NEW_ACCESS, NO_ACCESS } from "../undo";

class Input {
  /** @id file */
  file_id!: string;
  /** One address. @minLength 3 */
  email!: string;
  /** The last two are for shared drives. @enum reader commenter writer fileOrganizer organizer */
  role: string = "reader";
  /** @enum user group */
  type: string = "user";
  /** Added to the email that Drive sends. */
  message: string | null = null;
  /** False sends no email. */
  notify: Box<bool> | null = null;
  /** When the access ends: an RFC 3339 time within a year, such as 2027-03-14T17:00:00Z. */
  expires_at: string | null = null;
}

class Output {
  permission_id!: string;
  /** The role that Drive granted. */
  role!: string;
  email!: string;
  expires_at: string | null = null;
}

class Granted {
  /** @minLength 1 */
  id!: string;
  role!: string;
  expirationTime: string | null = null;
}

// Not repeatable: a second attempt would send a second email.
const share = route<Granted>("POST /drive/v3/files/{file_id}/permissions", {
  query: [PERMISSION_QUERY, { emailMessage: "{message}", sendNotificationEmail: "{notify}" }],
  json: { type: "{type}", role: "{role}", emailAddress: "{email}", expirationTime: "{expires_at}" },
});

action({
  preview: [{ text: "Share {file_id} with {email} as {role}" }],
  requires: [CAN_SHARE],
  undo: [
    EMAIL_OUTRANKED,
    {
      when: "!file_id.emailRole",
      action: "remove_permission",
      arguments: NEW_ACCESS,
      expect: AS_GIVEN,
      done: NO_ACCESS,
      removes: true,
    },
    {
      when: "file_id.emailRole",
      arguments: {
        file_id: "{file_id}",
        permission_id: "{file_id.emailPermission}",
        role: "{file_id.emailRole}",
        "expires_at?": "{file_id.emailExpiry}",
        "remove_expiry?": "{!file_id.emailExpiry}",
      },
      action: "update_permission",
      expect: AS_GIVEN,
      done: { "permission_id.role": "{file_id.emailRole}", "permission_id.expiry": "{file_id.emailExpiry}" },
    },
  ],

  omitBlank: ["message", "expires_at"],
  exclusive: "file_id",
  sensitive: true,
  examples: [
    {
      prompt: "Let the editor comment on the plan",
      arguments: { file_id: "1AbC", email: "editor@example.com", role: "commenter" },
    },
  ],
});

/** Give a person or a group access to a file, or to a folder and all it holds. Drive emails them. */
export function run(input: Input): Output {
  const granted = share.send();
  return {
    permission_id: granted.id,
    role: granted.role,
    email: input.email,
    expires_at: granted.expirationTime,
  };
}
