// Making and changing files: the same rules, whether the metadata comes alone or with an upload.
import { findFile, removerRole, requireRole } from "./access.ts";
import { DriveError, invalid } from "./errors.ts";
import { convert } from "./formats.ts";
import { type Request, readJson } from "./method.ts";
import { type Content, FOLDER, isNative, SHORTCUT, type StoredFile } from "./model.ts";

export interface Metadata {
  id: string;
  name: string;
  mimeType: string;
  description: string;
  starred: boolean;
  trashed: boolean;
  modifiedTime: string;
  parents: string[];
  shortcutDetails: { targetId?: string };
}

export interface Media {
  readonly type: string;
  readonly bytes: Buffer;
}

const CHANGEABLE = {
  name: "string",
  mimeType: "string",
  description: "string",
  modifiedTime: "string",
  starred: "boolean",
  trashed: "boolean",
} as const;

export function readMetadata(bytes: Buffer, isNew: boolean): Partial<Metadata> {
  const fixed = { id: "string", parents: "object", shortcutDetails: "object" } as const;
  return readJson<Metadata>(bytes, isNew ? { ...CHANGEABLE, ...fixed } : CHANGEABLE);
}

/** Makes the checks that Drive makes before it takes any bytes. Returns the parent. */
export function checkNewFile(request: Request, { id, mimeType = "", parents = [] }: Partial<Metadata>): StoredFile {
  const { store } = request;
  if (parents.length > 1) throw new DriveError(403, "cannotAddParent", "A file can have only one parent.");
  const parent = findFolder(request, parents[0] ?? "root");
  if (id === undefined) return parent;
  if (store.files.has(id)) throw new DriveError(409, "duplicate", "A file already exists with the provided ID.");
  if (store.generatedIds.get(id) !== (mimeType === SHORTCUT ? "shortcuts" : "files")) {
    throw new DriveError(400, "fileIdNotUsable", "The provided file ID is not usable.");
  }
  if (isNative(mimeType) && mimeType !== FOLDER && mimeType !== SHORTCUT) {
    throw new DriveError(403, "generatedIdNotSupported", "Generated IDs are not supported for Docs Editors formats.");
  }
  return parent;
}

export function createFile(request: Request, metadata: Partial<Metadata>, source?: Media | Content): StoredFile {
  const { parents, shortcutDetails, name = "Untitled", ...fields } = metadata;
  const isMedia = source !== undefined && "type" in source;
  const mimeType = metadata.mimeType ?? (isMedia ? source.type : "application/octet-stream");
  const parent = checkNewFile(request, metadata);
  const target = mimeType === SHORTCUT ? findFile(request, "reader", shortcutDetails?.targetId ?? "").id : undefined;
  const empty = mimeType === FOLDER || mimeType === SHORTCUT ? undefined : { bytes: Buffer.alloc(0) };
  const content = isMedia ? contentOf(source, mimeType) : (source ?? empty);
  if (content) checkQuota(request, parent, content);
  const file = { ...fields, name, mimeType, target, parent: parent.id, creator: request.user, appCreated: true };
  return request.store.add(file, content);
}

export function updateFile(request: Request, metadata: Partial<Metadata>, media?: Media): StoredFile {
  const { store } = request;
  const onlyStars = !media && !request.query.addParents && Object.keys(metadata).join() === "starred";
  const file = findFile(request, onlyStars ? "reader" : "writer");
  if (file.parent === undefined) throw new DriveError(403, "insufficientFilePermissions", "A root cannot be changed.");
  if (metadata.trashed !== undefined) requireRole(request, file, removerRole(store, file, false));
  const parent = parentAfterMove(request, file);
  const mimeType = isNative(file.mimeType) ? file.mimeType : (metadata.mimeType ?? media?.type ?? file.mimeType);
  if (isNative(mimeType) !== isNative(file.mimeType)) throw invalid("Invalid MIME type for the uploaded content.");
  const content = media && contentOf(media, mimeType);
  if (content) checkQuota(request, file, content);
  if (metadata.name !== undefined || metadata.description !== undefined) file.modifiedTime = store.now();
  Object.assign(file, metadata, { parent, mimeType });
  if (content) store.revise(file, content, request.user, metadata.modifiedTime);
  else store.touch(file);
  return file;
}

function parentAfterMove(request: Request, file: StoredFile): string | undefined {
  const { store, query, user } = request;
  if (query.addParents === undefined && query.removeParents === undefined) return file.parent;
  const removed = (query.removeParents ?? "").split(",").map((id) => (id === "root" ? store.root(user).id : id));
  const leaves = removed.includes(file.parent ?? "");
  const folder = findFolder(request, query.addParents ?? "root");
  if (folder.id !== file.parent && !leaves) {
    throw new DriveError(403, "cannotAddParent", "Increasing the number of parents is not allowed.");
  }
  if (store.lineage(folder).includes(file)) throw invalid("A folder cannot be moved into itself.");
  if (file.mimeType === FOLDER && store.driveIdOf(folder) && !store.driveIdOf(file)) {
    const message = "Moving folders into shared drives is not supported.";
    throw new DriveError(403, "teamDrivesFolderMoveInNotSupported", message);
  }
  return folder.id;
}

function findFolder(request: Request, id: string): StoredFile {
  const folder = findFile(request, "writer", id);
  if (folder.mimeType === FOLDER) return folder;
  throw new DriveError(403, "parentNotAFolder", "The specified parent is not a folder.");
}

function contentOf({ type, bytes }: Media, mimeType: string): Content {
  return isNative(mimeType) ? convert(bytes, type, mimeType) : { bytes };
}

export function usedBytes({ store, user }: Request, onlyTrash: boolean = false): number {
  return [...store.files.values()]
    .filter((file) => file.creator === user && !store.driveIdOf(file) && (!onlyTrash || store.isTrashed(file)))
    .reduce((sum, file) => sum + (file.revisions.at(-1)?.bytes.length ?? 0), 0);
}

function checkQuota(request: Request, place: StoredFile, { bytes }: Content): void {
  if (request.store.driveIdOf(place)) return;
  if (request.user.endsWith(".gserviceaccount.com")) {
    throw new DriveError(403, "storageQuotaExceeded", "Service Accounts do not have storage quota.");
  }
  if (usedBytes(request) + bytes.length > request.settings.quotaBytes) {
    throw new DriveError(403, "storageQuotaExceeded", "The user's Drive storage quota has been exceeded.");
  }
}
