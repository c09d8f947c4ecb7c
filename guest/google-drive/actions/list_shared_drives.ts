import { action, route } from "toolcell/guest/sdk";

class Input {
  /** @minimum 1 @maximum 100 */
  page_size: i32 = 25;
  page_token: string | null = null;
}

class Drive {
  /** @minLength 1 */
  id!: string;
  name!: string;
}

class Page {
  drives!: Drive[];
  nextPageToken: string | null = null;
}

const drives = route<Page>("GET /drive/v3/drives", {
  query: { fields: "nextPageToken,drives(id,name)", pageSize: "{page_size}", pageToken: "{page_token}" },
});

action({ omitBlank: ["page_token"], examples: [{ prompt: "Which shared drives am I in?", arguments: {} }] });

/** List the shared drives that the account belongs to. A drive's id is also the id of its top folder. */
export function run(_input: Input): Page {
  return drives.send();
}
