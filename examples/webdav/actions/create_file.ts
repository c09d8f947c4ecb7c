import { action, Empty, invalidParameters, Payload, route } from "toolcell/guest/sdk";

class Input {
  /** Such as Notes/todo.md. */
  path!: string;
  text!: Payload;
}

const existing = route<Empty>("HEAD /{+path}");
const upload = route<Empty>("PUT /{+path}", { headers: { "if-none-match": { $join: ["*"] } }, text: "{text}" });

action({ preview: [{ text: "Create the file {path}" }] });

/** Create a text file. It fails if one has that path. */
export function run(_input: Input): Empty {
  // Some servers ignore `if-none-match`, and would replace the file.
  const found = existing.fetch();
  if (found.ok) throw invalidParameters("Something already has that path.");
  if (found.status !== 404) found.check();
  return upload.send();
}
