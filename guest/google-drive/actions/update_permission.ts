import { action, Box, invalidParameters, route } from "toolcell/guest/sdk";
import { PERMISSION_QUERY, Permission, PermissionResult } from "../permission";
import { CAN_SHARE } from "../requires";
import { OUTRANKED } from "../undo";

class Input {
  /** @id file */
  file_id!: string;
  /** From list_permissions. @id permission */
  permission_id!: string;
  /** The new role, or the present one to keep it. @enum reader commenter writer fileOrganizer organizer */
  role!: string;
  /** An RFC 3339 time within a year. */
  expires_at: string | null = null;
  remove_expiry: Box<bool> | null = null;
}

const update = route<Permission>("PATCH /drive/v3/files/{file_id}/permissions/{permission_id}", {
  query: [PERMISSION_QUERY, { removeExpiration: "{remove_expiry}" }],
  json: { role: "{role}", expirationTime: "{expires_at}" },
  repeatable: true,
});

action({
  preview: [{ text: "Change the access of {permission_id} to {file_id} from {permission_id.role} to {role}" }],
  requires: [CAN_SHARE],
  undo: [
    OUTRANKED,
    {
      when: "permission_id.role",
      arguments: {
        file_id: "{file_id}",
        permission_id: "{permission_id}",
        role: "{permission_id.role}",
        "expires_at?": "{permission_id.expiry}",
        "remove_expiry?": "{!permission_id.expiry}",
      },
      action: "update_permission",
      expect: { "permission_id.role": "{role}" },
      done: { "permission_id.role": "{permission_id.role}", "permission_id.expiry": "{permission_id.expiry}" },
    },
  ],

  omitBlank: ["expires_at"],
  exclusive: "file_id",
  sensitive: true,
  examples: [
    { prompt: "Make them a reader only", arguments: { file_id: "1AbC", permission_id: "042", role: "reader" } },
  ],
});

/** Change the role or the expiry of access that was already given. */
export function run(input: Input): PermissionResult {
  const removes = input.remove_expiry;
  if (removes && removes.value && input.expires_at) throw invalidParameters('Give "expires_at" or "remove_expiry".');
  return { file_id: input.file_id, permission: update.send() };
}
