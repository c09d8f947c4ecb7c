import { markdownOf } from "./editors/docs/markdown.ts";
import {
  type Content,
  DOCUMENT,
  FOLDER,
  type Permission,
  PRESENTATION,
  type Role,
  SHORTCUT,
  SPREADSHEET,
  type StoredFile,
} from "./model.ts";
import type { Store } from "./store.ts";

/** The user whom `token` stands for, and who owns whatever names no other owner. */
export const DEFAULT_USER = "owner@example.com";

type Stored = "id" | "mimeType" | "description" | "parent" | "modifiedTime" | "starred" | "trashed" | "target";
type Traits = "resourceKey" | "appCreated" | "exportTooLarge" | "limitedAccess";

/** `markdown` or `docTabs` makes a Doc, `tabs` a Sheet, `slides` a presentation, `target` a shortcut and `folder` a folder. */
export interface FileSeed
  extends Partial<Pick<StoredFile, Stored | Traits>>,
    Omit<Content, "bytes" | "document" | "workbook" | "deck"> {
  name: string;
  owner?: string;
  folder?: boolean;
  content?: string | Uint8Array;
  markdown?: string;
  permissions?: Omit<Permission, "id">[];
  comments?: CommentSeed[];
}

interface CommentSeed {
  content: string;
  author?: string;
  quote?: string;
  resolved?: boolean;
  replies?: { content: string; author?: string }[];
}

export interface SharedDriveSeed {
  name: string;
  id?: string;
  /** Roles by address. Default: the default user, as organizer. */
  members?: Record<string, Role>;
}

export function seedFile(store: Store, seed: FileSeed): StoredFile {
  const { owner = DEFAULT_USER, folder, content, markdown, tabs, docTabs, charts, slides, exports, ...rest } = seed;
  const { permissions = [], comments = [], ...fields } = rest;
  const mimeType = seed.mimeType ?? impliedType(seed);
  const parent = seed.parent ?? store.root(owner).id;
  if (!store.files.has(parent)) throw new Error(`Add the folder ${parent} before ${seed.name}, which it holds.`);
  const hasContent = mimeType !== FOLDER && mimeType !== SHORTCUT;
  const bytes = Buffer.from(content ?? markdown ?? markdownOf(docTabs));
  const file = store.add(
    { ...fields, mimeType, parent, creator: owner },
    hasContent ? { bytes, tabs, docTabs, charts, slides, exports } : undefined,
  );
  for (const permission of permissions) store.grant(file, permission);
  file.comments = comments.map(({ quote, resolved = false, replies = [], ...comment }) => ({
    id: store.newId(),
    author: owner,
    createdTime: store.now(),
    ...comment,
    resolved,
    quotedFileContent: quote === undefined ? undefined : { mimeType: "text/plain", value: quote },
    replies: replies.map((reply) => ({ id: store.newId(), author: owner, createdTime: store.now(), ...reply })),
  }));
  return file;
}

export function seedSharedDrive(store: Store, seed: SharedDriveSeed): StoredFile {
  const { members = { [DEFAULT_USER]: "organizer" }, ...fields } = seed;
  const root = store.add({ ...fields, mimeType: FOLDER, creator: DEFAULT_USER, sharedDrive: true });
  for (const [emailAddress, role] of Object.entries(members)) store.grant(root, { type: "user", role, emailAddress });
  return root;
}

function impliedType(seed: FileSeed): string {
  if (seed.folder) return FOLDER;
  if (seed.target !== undefined) return SHORTCUT;
  if (seed.markdown !== undefined || seed.docTabs) return DOCUMENT;
  if (seed.tabs) return SPREADSHEET;
  return seed.slides ? PRESENTATION : "text/plain";
}
