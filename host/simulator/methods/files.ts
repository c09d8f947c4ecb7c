import { findFile, removerRole, requireRole, roleOn } from "../access.ts";
import { createFile, readMetadata, updateFile } from "../edits.ts";
import { DriveError, invalid } from "../errors.ts";
import { type Method, RawReply, READ_METADATA, type Request, WRITE } from "../method.ts";
import { atLeast, FOLDER } from "../model.ts";
import { fileResource } from "../resources.ts";
import { FILE } from "../shapes.ts";

function generateIds({ store, query }: Request): object {
  const count = Number(query.count ?? 10);
  if (!(count >= 1 && count <= 1000)) throw invalid("Invalid Value: count");
  const ids = Array.from({ length: count }, () => store.newId());
  for (const id of ids) store.generatedIds.set(id, query.type ?? "files");
  return { kind: "drive#generatedIds", space: "drive", ids };
}

function copy(request: Request): object {
  const source = findFile(request);
  if (source.mimeType === FOLDER)
    throw new DriveError(403, "cannotCopyFile", "This file cannot be copied by the user.");
  const { name, mimeType, description, target, parent = "" } = source;
  const folder = request.store.files.get(parent);
  const parents = folder && atLeast(roleOn(request, folder), "writer") ? [parent] : [];
  const metadata = { name: `Copy of ${name}`, description, parents, ...readMetadata(request.body, true), mimeType };
  const file = createFile(request, { ...metadata, shortcutDetails: { targetId: target } }, source.revisions.at(-1));
  return fileResource(request, file);
}

function remove(request: Request): RawReply {
  const file = findFile(request);
  if (file.parent === undefined) throw new DriveError(403, "insufficientFilePermissions", "A root cannot be deleted.");
  requireRole(request, file, removerRole(request.store, file, true));
  request.store.remove(file);
  return new RawReply(204);
}

function emptyTrash({ store, user, query }: Request): RawReply {
  for (const file of store.files.values()) {
    if (file.trashed && file.creator === user && store.driveIdOf(file) === query.driveId) store.remove(file);
  }
  return new RawReply(204);
}

/** Fixed paths come first: `files/trash` is not a file called "trash". */
export const FILE_METHODS: Method[] = [
  { name: "files.emptyTrash", route: "DELETE files/trash", scopes: ["drive"], query: ["driveId"], handle: emptyTrash },
  {
    name: "files.generateIds",
    route: "GET files/generateIds",
    scopes: WRITE,
    query: ["count", "space", "type"],
    shape: { known: "kind,space,ids", standard: "*" },
    handle: generateIds,
  },
  {
    name: "files.get",
    route: "GET files/{fileId}",
    scopes: READ_METADATA,
    query: ["supportsAllDrives"],
    shape: FILE,
    handle: (request) => fileResource(request, findFile(request)),
  },
  {
    name: "files.create",
    route: "POST files",
    scopes: WRITE,
    query: ["supportsAllDrives"],
    shape: FILE,
    handle: (request) => fileResource(request, createFile(request, readMetadata(request.body, true))),
  },
  {
    name: "files.update",
    route: "PATCH files/{fileId}",
    scopes: [...WRITE, "drive.metadata"],
    query: ["supportsAllDrives", "addParents", "removeParents"],
    shape: FILE,
    handle: (request) => fileResource(request, updateFile(request, readMetadata(request.body, false))),
  },
  {
    name: "files.copy",
    route: "POST files/{fileId}/copy",
    scopes: WRITE,
    query: ["supportsAllDrives"],
    shape: FILE,
    handle: copy,
  },
  { name: "files.delete", route: "DELETE files/{fileId}", scopes: WRITE, query: ["supportsAllDrives"], handle: remove },
];
