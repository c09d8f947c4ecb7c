// Reading bytes: downloads, exports and revisions.
import { findFile } from "../access.ts";
import { DriveError, notFound } from "../errors.ts";
import { EXPORTERS } from "../formats.ts";
import { type Method, PAGING, page, RawReply, READ, READ_METADATA, type Request, readJson, WRITE } from "../method.ts";
import { isNative, type Revision, type StoredFile } from "../model.ts";
import { checksum, userResource } from "../resources.ts";
import { listOf, REVISION } from "../shapes.ts";

const MAX_EXPORT_BYTES = 10 * 1024 * 1024;

function download({ headers }: Request, file: StoredFile, revision: Revision | undefined): RawReply {
  if (!revision || isNative(file.mimeType)) {
    const message = "Only files with binary content can be downloaded. Use Export with Docs Editors files.";
    throw new DriveError(403, "fileNotDownloadable", message);
  }
  const { bytes } = revision;
  const type = { "content-type": file.mimeType };
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(headers.range ?? "") ?? [];
  if (!first && !last) return new RawReply(200, type, bytes);
  const start = first ? Number(first) : Math.max(0, bytes.length - Number(last));
  const end = Math.min(first && last ? Number(last) + 1 : Infinity, bytes.length);
  if (start >= end) throw new DriveError(416, "requestedRangeNotSatisfiable", "Request range not satisfiable");
  const range = `bytes ${start}-${end - 1}/${bytes.length}`;
  return new RawReply(206, { ...type, "content-range": range }, bytes.subarray(start, end));
}

function downloadHead(request: Request): RawReply {
  const file = findFile(request);
  return download(request, file, file.revisions.at(-1));
}

function downloadRevision(request: Request): RawReply {
  const [file, revision] = findRevision(request);
  if (!isNative(file.mimeType) && !revision.keepForever && revision !== file.revisions.at(-1)) {
    const message = "Only a revision that is kept forever can be downloaded.";
    throw new DriveError(403, "download_restricted_for_revision", message);
  }
  return download(request, file, revision);
}

function exportFile(request: Request): RawReply {
  const file = findFile(request);
  const { mimeType } = request.query;
  const head = file.revisions.at(-1);
  if (mimeType === undefined) throw new DriveError(400, "required", "Required parameter: mimeType");
  if (!head || !(EXPORTERS[file.mimeType] || head.exports)) {
    throw new DriveError(403, "fileNotExportable", "Export only supports Docs Editors files.");
  }
  const exported = head.exports?.[mimeType] ?? EXPORTERS[file.mimeType]?.[mimeType]?.(head);
  if (exported === undefined) throw new DriveError(400, "badRequest", "The requested conversion is not supported.");
  const bytes = Buffer.from(exported);
  if (file.exportTooLarge || bytes.length > MAX_EXPORT_BYTES) {
    throw new DriveError(403, "exportSizeLimitExceeded", "This file is too large to be exported.");
  }
  return new RawReply(200, { "content-type": mimeType }, bytes);
}

function findRevision(request: Request): [StoredFile, Revision] {
  const file = findFile(request, "writer");
  const id = request.id("revisionId");
  const revision = id === "head" ? file.revisions.at(-1) : file.revisions.find((each) => each.id === id);
  if (!revision) throw notFound("Revision", id);
  return [file, revision];
}

function revisionResource(request: Request, { mimeType }: StoredFile, revision: Revision): object {
  const { id, modifiedTime, keepForever, author, bytes } = revision;
  return {
    ...{ kind: "drive#revision", id, mimeType, modifiedTime, lastModifyingUser: userResource(request, author) },
    ...(!isNative(mimeType) && { keepForever, size: String(bytes.length), md5Checksum: checksum(revision, "md5") }),
  };
}

function listRevisions(request: Request): object {
  const file = findFile(request, "writer");
  if (file.revisions.length === 0) {
    throw new DriveError(403, "revisionsNotSupported", "The file does not support revisions.");
  }
  const [found, nextPageToken] = page(request, file.revisions, 200, 1000);
  const revisions = found.map((revision) => revisionResource(request, file, revision));
  return { kind: "drive#revisionList", nextPageToken, revisions };
}

function updateRevision(request: Request): object {
  const [file, revision] = findRevision(request);
  const { keepForever = revision.keepForever } = readJson<Revision>(request.body, { keepForever: "boolean" });
  if (revision.keepForever && !keepForever) {
    const message = "Cannot update a revision to false that is marked as keepForever.";
    throw new DriveError(400, "illegalKeepForeverModification", message);
  }
  revision.keepForever = keepForever;
  return revisionResource(request, file, revision);
}

const ONE_REVISION = "files/{fileId}/revisions/{revisionId}";

export const CONTENT_METHODS: Method[] = [
  {
    name: "files.media",
    route: "GET files/{fileId}?alt=media",
    scopes: READ,
    query: ["supportsAllDrives", "acknowledgeAbuse"],
    handle: downloadHead,
  },
  { name: "files.export", route: "GET files/{fileId}/export", scopes: READ, query: ["mimeType"], handle: exportFile },
  {
    name: "revisions.list",
    route: "GET files/{fileId}/revisions",
    scopes: READ_METADATA,
    query: PAGING,
    shape: listOf("revisions", REVISION),
    handle: listRevisions,
  },
  { name: "revisions.media", route: `GET ${ONE_REVISION}?alt=media`, scopes: READ, handle: downloadRevision },
  {
    name: "revisions.get",
    route: `GET ${ONE_REVISION}`,
    scopes: READ_METADATA,
    shape: REVISION,
    handle: (request) => revisionResource(request, ...findRevision(request)),
  },
  { name: "revisions.update", route: `PATCH ${ONE_REVISION}`, scopes: WRITE, shape: REVISION, handle: updateRevision },
];
