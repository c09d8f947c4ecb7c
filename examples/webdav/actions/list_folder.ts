import { action, Empty, route } from "toolcell/guest/sdk";
import { elements, textOf } from "../xml";

class Input {
  /** Such as Documents/2027. Leave it out for the top folder. */
  path: string | null = null;
}

class Entry {
  name!: string;
  is_folder!: bool;
  modified!: string;
}

class Output {
  entries!: Entry[];
}

const HEADERS = { depth: "1", "content-type": "application/xml" };
const PROPERTIES = '<propfind xmlns="DAV:"><prop><resourcetype/><getlastmodified/></prop></propfind>';

const top = route<Empty>("PROPFIND /", { when: "!path", headers: HEADERS, text: PROPERTIES });
const folder = route<Empty>("PROPFIND /{+path}/", { headers: HEADERS, text: PROPERTIES });

action({ omitBlank: ["path"] });

/** List what a folder holds. */
export function run(input: Input): Output {
  const path = input.path;
  const reply = path === null || path.trim() === "" ? top.fetch() : folder.fetch();
  // The first is the folder itself.
  const listed = elements(reply.check().text(), "response").slice(1);
  return { entries: listed.map<Entry>((xml: string): Entry => entryOf(xml)) };
}

function entryOf(xml: string): Entry {
  const href = textOf(xml, "href");
  const path = href.endsWith("/") ? href.slice(0, -1) : href;
  return {
    name: decodeURIComponent(path.substring(path.lastIndexOf("/") + 1)),
    is_folder: elements(xml, "collection").length > 0,
    modified: textOf(xml, "getlastmodified"),
  };
}
