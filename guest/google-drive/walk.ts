// Lists a folder tree, level by level, since Drive has no recursive search.
import { now, Request, route } from "toolcell/guest/sdk";
import { ShortcutDetails } from "./file";
import { KEYS_HEADER, withKey } from "./keys";
import { Capabilities, FileDetails } from "./lookup";
import { FOLDER } from "./mime";
import { fetchPage, NO_LATER_PAGES } from "./pages";
import { ALL_DRIVES, quoted } from "./search";
import { nonBlank } from "./text";

const FOLDERS_PER_SEARCH: i32 = 25;
const MAX_REQUESTS: i32 = 100;
const MAX_MILLIS: i64 = 30000;
const FULL: string = "It stopped at max_items.";

export class Entry {
  /** @minLength 1 */
  id!: string;
  /** From the folder that was asked for. Two files may have the same one. */
  path: string = "";
  name!: string;
  mimeType!: string;
  size: string | null = null;
  modifiedTime: string | null = null;
  shortcutDetails: ShortcutDetails | null = null;
  /** @hidden */
  parents: string[] | null = null;
  /** @hidden */
  resourceKey: string | null = null;
  /** @hidden */
  capabilities: Capabilities | null = null;
}

class Page {
  files!: Entry[];
  nextPageToken: string | null = null;
  incompleteSearch: bool = false;
}

const children = route<Page>("GET /drive/v3/files", {
  query: [
    {
      fields:
        "nextPageToken,incompleteSearch,files(id,name,mimeType,size,modifiedTime,shortcutDetails,parents,resourceKey,capabilities/canListChildren)",
    },
    { q: "*", corpora: "*", driveId: "*", pageSize: "*", pageToken: "*", orderBy: "folder,name_natural" },
    ALL_DRIVES,
  ],
});

class Folder {
  id!: string;
  resourceKey: string | null = null;
  /** What the paths inside it start with. */
  prefix!: string;
}

export class Walk {
  readonly entries: Entry[] = [];
  readonly unfinished: string[] = [];
  readonly reasons: string[] = [];
  private nextLevel: Folder[] = [];
  private driveId: string | null = null;
  private requests: i32 = 0;
  private stopAt: i64 = <i64>now() + MAX_MILLIS;

  constructor(
    private top: FileDetails,
    private maxItems: i32,
  ) {}

  run(maxDepth: i32): void {
    this.driveId = this.top.driveId;
    this.enter({ id: this.top.id, resourceKey: null, prefix: "" }, this.top.capabilities);
    for (let depth = 0; depth < maxDepth; depth++) {
      const level = this.nextLevel;
      this.nextLevel = [];
      for (let start = 0; start < level.length; start += FOLDERS_PER_SEARCH) {
        this.list(level.slice(start, start + FOLDERS_PER_SEARCH));
      }
    }
    if (this.nextLevel.length > 0) this.leave(this.nextLevel, "It stopped at max_depth.");
  }

  private list(folders: Folder[]): void {
    const before = this.entries.length;
    const reason = this.listPages(folders);
    if (reason) this.leave(folders, reason);
    // Drive sometimes answers a search of several folders with nothing.
    else if (this.entries.length === before && folders.length > 1) {
      for (let index = 0; index < folders.length; index++) this.list([folders[index]]);
    }
  }

  /** Lists every page of these folders. Returns why it stopped short, if it did. */
  private listPages(folders: Folder[]): string | null {
    let skipped = false;
    let token: string | null = null;
    do {
      if (this.reasons.includes(FULL)) return FULL;
      if (++this.requests > MAX_REQUESTS || <i64>now() > this.stopAt) return "It ran out of time or requests.";
      // One more than fits shows whether anything is left.
      const size = min(this.maxItems - this.entries.length + 1, 1000);
      const page: Page | null = this.search(folders, size, token);
      if (!page) return NO_LATER_PAGES;
      for (let index = 0; index < page.files.length; index++) {
        if (this.entries.length === this.maxItems) return FULL;
        this.add(page.files[index], folders);
      }
      if (page.incompleteSearch) skipped = true;
      token = nonBlank(page.nextPageToken);
    } while (token);
    return skipped ? "Drive said that its search was incomplete." : null;
  }

  private search(folders: Folder[], size: i32, token: string | null): Page | null {
    const response = fetchPage(searchIn(folders, this.driveId).with("pageSize", size), token);
    if (!response) return null;
    if (!this.driveId || (response.status !== 403 && response.status !== 404)) return response.check().json<Page>();
    // Only members may search a shared drive as such, and a folder in it can be shared with others.
    this.driveId = null;
    return this.search(folders, size, token);
  }

  private add(entry: Entry, folders: Folder[]): void {
    const parents = entry.parents;
    let at = folders.length - 1;
    while (at > 0 && !(parents && parents.includes(folders[at].id))) at--;
    entry.path = folders[at].prefix + entry.name;
    this.entries.push(entry);
    if (entry.mimeType !== FOLDER) return;
    this.enter({ id: entry.id, resourceKey: entry.resourceKey, prefix: `${entry.path}/` }, entry.capabilities);
  }

  private enter(folder: Folder, capabilities: Capabilities | null): void {
    if (!capabilities || capabilities.canListChildren) this.nextLevel.push(folder);
    else this.leave([folder], "This account may not look inside some folders.");
  }

  private leave(folders: Folder[], reason: string): void {
    for (let index = 0; index < folders.length; index++) this.unfinished.push(folders[index].id);
    if (!this.reasons.includes(reason)) this.reasons.push(reason);
  }
}

function searchIn(folders: Folder[], driveId: string | null): Request<Page> {
  const clauses: string[] = [];
  let keys: string | null = null;
  for (let index = 0; index < folders.length; index++) {
    clauses.push(`${quoted(folders[index].id)} in parents`);
    keys = withKey(keys, folders[index].id, folders[index].resourceKey);
  }
  const search = children.with("q", `(${clauses.join(" or ")}) and trashed = false`).with(KEYS_HEADER, keys);
  return search.with("corpora", driveId ? "drive" : "allDrives").with("driveId", driveId);
}
