import { FOLDER } from "./mime";

export const FILE_FIELDS: string =
  "id,name,mimeType,description,size,createdTime,modifiedTime,webViewLink,parents,shared,starred,trashed,ownedByMe,driveId,owners(emailAddress,displayName),version,shortcutDetails";

/** The query of most requests that answer with one file. */
export const FILE_QUERY = { fields: FILE_FIELDS, supportsAllDrives: true };

/** For a write of content. By the checksum in its reply, an undo tells whether the content has changed since. */
export const CONTENT_QUERY = { fields: `${FILE_FIELDS},md5Checksum`, supportsAllDrives: true };

export class FileId {
  /** @id file */
  file_id!: string;
}

export class Person {
  /** @json emailAddress */
  email: string | null = null;
  displayName: string | null = null;
}

export class ShortcutDetails {
  /** @minLength 1 */
  targetId!: string;
  targetMimeType: string | null = null;
  /** @hidden */
  targetResourceKey: string | null = null;
}

/** What every reply about a file must hold. Drive may omit all the rest. */
export class Item {
  /** @minLength 1 */
  id!: string;
  name!: string;
  mimeType!: string;
}

/** A reply that must say whether the file is in the trash. */
export class TrashState extends Item {
  trashed!: bool;
}

export class File extends Item {
  description: string | null = null;
  /** In bytes. */
  size: string | null = null;
  createdTime: string | null = null;
  modifiedTime: string | null = null;
  webViewLink: string | null = null;
  parents: string[] | null = null;
  shared: bool = false;
  starred: bool = false;
  trashed: bool = false;
  ownedByMe: bool = false;
  /** The shared drive that holds it. */
  driveId: string | null = null;
  owners: Person[] | null = null;
  /** Rises with every change. */
  version: string | null = null;
  shortcutDetails: ShortcutDetails | null = null;

  get isFolder(): bool {
    return this.mimeType === FOLDER;
  }
}

export class FileResult {
  file!: File;
}
