import { createHash } from "node:crypto";
import { type Content, FOLDER, type Permission, type StoredFile } from "./model.ts";

export interface Change {
  readonly fileId: string;
  readonly driveId: string | undefined;
  readonly time: string;
  /** The users and groups that had access at the time: they hear of a removal. */
  readonly audience: readonly (string | undefined)[];
}

type NewFile = Pick<StoredFile, "name" | "mimeType" | "creator"> & Partial<StoredFile>;

/** Every user's files. It checks nothing: the API's methods do. */
export class Store {
  readonly files = new Map<string, StoredFile>();
  readonly changes: Change[] = [];
  /** The ids that `generateIds` gave out, with the type that each is for. */
  readonly generatedIds = new Map<string, string>();
  /** What a download was redirected to, by the ticket in its address. */
  readonly tickets = new Map<string, { readonly type: string; readonly bytes: Buffer }>();
  #idCount = 0;
  #lastTime = 0;

  /** A new id. The sequence is the same in every run. */
  newId(): string {
    return `1${digest(String(this.#idCount++)).slice(0, 32)}`;
  }

  /** The current time. It is never the same twice, so that sorting by time follows the order of events. */
  now(): string {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    return new Date(this.#lastTime).toISOString();
  }

  /** The root of a user's My Drive. */
  root(user: string): StoredFile {
    const id = `0A${digest(user).slice(0, 17)}`;
    return this.files.get(id) ?? this.add({ id, name: "My Drive", mimeType: FOLDER, creator: user });
  }

  add(fields: NewFile, content?: Content): StoredFile {
    const time = fields.modifiedTime ?? this.now();
    const file: StoredFile = {
      createdTime: time,
      modifiedTime: time,
      version: 0,
      starred: false,
      trashed: false,
      appCreated: false,
      permissions: [],
      revisions: [],
      comments: [],
      ...fields,
      id: fields.id ?? this.newId(),
    };
    this.files.set(file.id, file);
    if (!this.driveIdOf(file)) this.grant(file, { type: "user", role: "owner", emailAddress: file.creator });
    if (content) this.revise(file, content, file.creator, time);
    else this.touch(file);
    return file;
  }

  revise(file: StoredFile, content: Content, author: string, modifiedTime: string = this.now()): void {
    const id = String(file.revisions.length + 1);
    file.revisions.push({ ...content, id, mimeType: file.mimeType, modifiedTime, author, keepForever: false });
    file.modifiedTime = modifiedTime;
    this.touch(file);
  }

  /** Gives or replaces a permission. A grantee has one on a file, with the same id on every file. */
  grant(file: StoredFile, fields: Omit<Permission, "id">): Permission {
    const permission = { ...fields, id: permissionId(fields.emailAddress ?? fields.domain) };
    file.permissions = [...file.permissions.filter(({ id }) => id !== permission.id), permission];
    return permission;
  }

  /** Notes that a file changed. */
  touch(file: StoredFile): void {
    file.version++;
    if (file.parent === undefined) return;
    const audience = this.lineage(file).flatMap(({ permissions }) => permissions.map((each) => each.emailAddress));
    this.changes.push({ fileId: file.id, driveId: this.driveIdOf(file), time: this.now(), audience });
  }

  remove(file: StoredFile): void {
    for (const child of this.children(file.id)) this.remove(child);
    this.touch(file);
    this.files.delete(file.id);
  }

  children(id: string): StoredFile[] {
    return [...this.files.values()].filter((file) => file.parent === id);
  }

  /** The file, then each folder above it. */
  lineage(file: StoredFile): StoredFile[] {
    const parent = file.parent === undefined ? undefined : this.files.get(file.parent);
    return parent ? [file, ...this.lineage(parent)] : [file];
  }

  driveIdOf(file: StoredFile): string | undefined {
    return this.lineage(file).find((each) => each.sharedDrive)?.id;
  }

  isTrashed(file: StoredFile): boolean {
    return this.lineage(file).some((each) => each.trashed);
  }
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}

export function permissionId(grantee: string | undefined): string {
  if (grantee === undefined) return "anyoneWithLink";
  return createHash("sha256").update(grantee.toLowerCase()).digest().readBigUInt64BE().toString().padStart(20, "0");
}
