import { action, route } from "toolcell/guest/sdk";
import { PERMISSION_QUERY, Permission, PermissionResult } from "../permission";
import { CAN_SHARE } from "../requires";
import { AS_GIVEN, NEW_PUBLIC_ACCESS, NO_ACCESS } from "../undo";

class Input {
  /** @id file */
  file_id!: string;
  /** Only people of this domain, such as example.com. Left out: anyone on the internet. @minLength 3 */
  domain: string | null = null;
  /** @enum reader commenter writer */
  role: string = "reader";
  /** Let them find it by search, without the link. */
  discoverable: bool = false;
}

const withDomain = route<Permission>("POST /drive/v3/files/{file_id}/permissions", {
  when: "domain",
  query: PERMISSION_QUERY,
  json: { type: "domain", domain: "{domain}", role: "{role}", allowFileDiscovery: "{discoverable}" },
});

const withAnyone = route<Permission>("POST /drive/v3/files/{file_id}/permissions", {
  when: "!domain",
  query: PERMISSION_QUERY,
  json: { type: "anyone", role: "{role}", allowFileDiscovery: "{discoverable}" },
});

action({
  preview: [
    { when: "!domain", text: "Share {file_id} with anyone, as {role}" },
    { when: "domain", text: "Share {file_id} with everyone at {domain}, as {role}" },
    { when: "discoverable", text: "Let them find it by search, without the link" },
  ],
  requires: [CAN_SHARE],
  undo: [
    {
      when: "!file_id.publicRole",
      action: "remove_permission",
      arguments: NEW_PUBLIC_ACCESS,
      expect: AS_GIVEN,
      done: NO_ACCESS,
      removes: true,
    },
    {
      when: "file_id.publicRole",
      action: "share_publicly",
      arguments: {
        file_id: "{file_id}",
        "domain?": "{domain}",
        role: "{file_id.publicRole}",
        "discoverable?": "{file_id.publicDiscoverable}",
      },
      expect: { "file_id.publicRole": "{role}" },
      done: {
        "file_id.publicRole": "{file_id.publicRole}",
        "file_id.publicDiscoverable": "{file_id.publicDiscoverable}",
      },
    },
  ],

  exclusive: "file_id",
  sensitive: true,
  examples: [{ prompt: "Let the whole company read it", arguments: { file_id: "1AbC", domain: "example.com" } }],
});

/** Open a file or folder to anyone with its link, or to a whole domain. This cannot expire. For people, use share_file. */
export function run(input: Input): PermissionResult {
  return { file_id: input.file_id, permission: input.domain ? withDomain.send() : withAnyone.send() };
}
