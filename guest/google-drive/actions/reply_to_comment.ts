import { action, invalidParameters, route } from "toolcell/guest/sdk";
import { REPLY_FIELDS, Reply } from "../comment";

class Input {
  /** @id file */
  file_id!: string;
  /** From list_comments. @id item */
  comment_id!: string;
  content: string | null = null;
  /** @enum resolve reopen */
  resolution: string | null = null;
}

class Output {
  file_id!: string;
  comment_id!: string;
  reply!: Reply;
}

const reply = route<Reply>("POST /drive/v3/files/{file_id}/comments/{comment_id}/replies", {
  query: { fields: REPLY_FIELDS },
  json: { content: "{content}", action: "{resolution}" },
});

action({
  omitBlank: ["content"],
  examples: [
    {
      prompt: "Say it is done and close the thread",
      arguments: { file_id: "1AbC", comment_id: "AAAB", content: "Done.", resolution: "resolve" },
    },
  ],
});

/** Reply in a comment thread, resolve or reopen it, or both. */
export function run(input: Input): Output {
  if (!input.content && !input.resolution) throw invalidParameters('Give "content", "resolution" or both.');
  return { file_id: input.file_id, comment_id: input.comment_id, reply: reply.send() };
}
