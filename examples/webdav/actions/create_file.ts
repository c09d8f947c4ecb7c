import { action, Empty, Payload, route } from "toolcell/guest/sdk";

class Input {
  /** Such as Notes/todo.md. */
  path!: string;
  text!: Payload;
}

const upload = route<Empty>("PUT /{+path}", { headers: { "if-none-match": { $concat: ["*"] } }, text: "{text}" });

action({ preview: [{ text: "Create the file {path}" }] });

/** Create a text file. It never replaces one. */
export function run(_input: Input): Empty {
  return upload.send();
}
