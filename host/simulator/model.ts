// What the simulator stores. Members are named as in Drive's own resources.
import type { Tab } from "./editors/docs/model.ts";
import type { Sheet } from "./editors/sheets/model.ts";
import type { Slide } from "./editors/slides/model.ts";

const NATIVE_PREFIX = "application/vnd.google-apps.";
export const FOLDER = `${NATIVE_PREFIX}folder`;
export const SHORTCUT = `${NATIVE_PREFIX}shortcut`;
export const DOCUMENT = `${NATIVE_PREFIX}document`;
export const SPREADSHEET = `${NATIVE_PREFIX}spreadsheet`;
export const PRESENTATION = `${NATIVE_PREFIX}presentation`;

/** From least to most access. */
export const ROLES = ["reader", "commenter", "writer", "fileOrganizer", "organizer", "owner"] as const;
export type Role = (typeof ROLES)[number];

export interface Permission {
  id: string;
  type: "user" | "group" | "domain" | "anyone";
  role: Role;
  emailAddress?: string;
  domain?: string;
  allowFileDiscovery?: boolean;
  expirationTime?: string;
}

/** A Sheet's cell. The simulator computes nothing: a formula shows the `value` that it was seeded with. */
export type Cell = string | number | boolean | { readonly formula: string; readonly value?: string | number };

/** A Sheet's rows, by the name of each tab. */
export type Tabs = Record<string, Cell[][]>;

export interface DocTab {
  title: string;
  markdown: string;
  children?: DocTab[];
}

export interface Content {
  /** The stored bytes. For a Doc, its Markdown. */
  bytes: Buffer;
  tabs?: Tabs;
  /** The tabs of a Doc that has several. Its `bytes` hold them all. */
  docTabs?: DocTab[];
  /** How many charts a Sheet's first tab has. */
  charts?: number;
  /** The text of each slide. */
  slides?: string[];
  /** What the Docs, Sheets or Slides API left. The members above are then made from it. */
  document?: Tab[];
  workbook?: Sheet[];
  deck?: Slide[];
  /** By MIME type: exports that are served as they are instead of being rendered. */
  exports?: Record<string, Uint8Array>;
}

export interface Revision extends Content {
  id: string;
  mimeType: string;
  modifiedTime: string;
  author: string;
  keepForever: boolean;
}

export interface Reply {
  id: string;
  author: string;
  content: string;
  createdTime: string;
  action?: "resolve" | "reopen";
}

export interface Comment extends Reply {
  anchor?: string;
  quotedFileContent?: { mimeType?: string; value?: string };
  resolved: boolean;
  replies: Reply[];
}

export interface StoredFile {
  id: string;
  name: string;
  mimeType: string;
  description?: string;
  /** Absent for the root of a drive. */
  parent?: string;
  /** The address of whoever made it. In My Drive, its owner. */
  creator: string;
  createdTime: string;
  modifiedTime: string;
  version: number;
  starred: boolean;
  /** Whether it was trashed itself, rather than with a folder. */
  trashed: boolean;
  /** The permissions given on the file itself, without inherited ones. */
  permissions: Permission[];
  /** Oldest first. Folders and shortcuts have none. */
  revisions: Revision[];
  comments: Comment[];
  /** The id of a shortcut's target. */
  target?: string;
  /** Whoever has access only by link must send it. */
  resourceKey?: string;
  /** Whether a token with only the `drive.file` scope can see it. */
  appCreated: boolean;
  /** Whether it is the root of a shared drive. */
  sharedDrive?: boolean;
  /** `files.export` refuses it as too large. Its export links still work. */
  exportTooLarge?: boolean;
  /** A folder whose children only those with access given on the folder itself can list. */
  limitedAccess?: boolean;
}

export function isNative(mimeType: string): boolean {
  return mimeType.startsWith(NATIVE_PREFIX);
}

export function atLeast(role: Role | undefined, needed: Role): boolean {
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

export function shownValue(cell: Cell): string | number | boolean {
  return typeof cell === "object" ? (cell.value ?? "") : cell;
}
