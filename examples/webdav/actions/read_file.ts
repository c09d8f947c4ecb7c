import { Empty, route } from "toolcell/guest/sdk";

class Input {
  /** Such as Notes/todo.md. */
  path!: string;
}

class Output {
  text!: string;
}

const download = route<Empty>("GET /{+path}");

/** Read a text file. */
export function run(_input: Input): Output {
  return { text: download.fetch().check().text() };
}
