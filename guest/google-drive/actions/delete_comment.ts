import { action, Empty, route } from "toolcell/guest/sdk";
import { checkDeleted } from "../errors";
import { FileId } from "../file";

class Input {
  /** @id file */
  file_id!: string;
  /** @id comment */
  comment_id!: string;
  /** Only this reply. @id item */
  reply_id: string | null = null;
}

const THREAD = "DELETE /drive/v3/files/{file_id}/comments/{comment_id}";

const thread = route<Empty>(THREAD, { when: "!reply_id", repeatable: true });
const oneReply = route<Empty>(`${THREAD}/replies/{reply_id}`, { when: "reply_id", repeatable: true });

action({
  visibility: "host_internal",
  preview: [
    { when: "!reply_id", text: "Remove the comment {comment_id} from {file_id}", many: "Remove {count} comments" },
    { when: "reply_id", text: "Remove a reply to {comment_id} from {file_id}", many: "Remove {count} replies" },
  ],
  examples: [
    { prompt: "Take back my comment", arguments: { file_id: "1AbC", comment_id: "AAAB" } },
    { prompt: "Take back my reply", arguments: { file_id: "1AbC", comment_id: "AAAB", reply_id: "AAAC" } },
  ],
});

/** Remove a comment or a reply that this account wrote. It undoes add_comment and reply_to_comment. */
export function run(input: Input): FileId {
  checkDeleted(input.reply_id ? oneReply.fetch() : thread.fetch());
  return { file_id: input.file_id };
}
