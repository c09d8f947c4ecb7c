// Reading bytes: downloads, exports and revisions.
import { findFile } from "../access.ts";
import { oneTab } from "../editors/docs/markdown.ts";
import { DriveError, notFound } from "../errors.ts";
import { EXPORTERS } from "../formats.ts";
import { type Method, PAGING, page, RawReply, READ, READ_METADATA, type Request, readJson, WRITE } from "../method.ts";
import {
  type Content,
  DOCUMENT,
  isNative,
  PRESENTATION,
  type Revision,
  SPREADSHEET,
  type StoredFile,
} from "../model.ts";
import { DOCX, PPTX, XLSX } from "../render.ts";
import { checksum, userResource } from "../resources.ts";
import { listOf, REVISION } from "../shapes.ts";

const MAX_EXPORT_BYTES = 10 * 1024 * 1024;

export const CONTENT_ORIGIN = "https://doc-0s-sim-docs.googleusercontent.com";

/** The paths of export links on docs.google.com, by the type of file. */
const EXPORT_PATHS: Record<string, string> = {
  [DOCUMENT]: "/feeds/download/documents/export/Export",
  [SPREADSHEET]: "/spreadsheets/export",
  [PRESENTATION]: "/feeds/download/presentations/Export",
};

const EXPORT_FORMATS: Record<string, string> = {
  ...{ docx: DOCX, xlsx: XLSX, pptx: PPTX, pdf: "application/pdf", markdown: "text/markdown" },
  ...{ txt: "text/plain", html: "text/html", csv: "text/csv", tsv: "text/tab-separated-values" },
};

/** Sends the bytes, or a redirect to them if the settings say so. */
function deliver(request: Request, type: string, bytes: Buffer, range?: string): RawReply {
  if (!request.settings.redirectDownloads) return rangeReply(type, bytes, range);
  const ticket = request.store.newId();
  request.store.tickets.set(ticket, { type, bytes });
  return new RawReply(307, { location: `${CONTENT_ORIGIN}/content/${ticket}` });
}

function redeemTicket({ store, id, headers }: Request): RawReply {
  const content = store.tickets.get(id("ticket"));
  if (!content) throw notFound("Content", id("ticket"));
  store.tickets.delete(id("ticket"));
  return rangeReply(content.type, content.bytes, headers.range);
}

function rangeReply(type: string, bytes: Buffer, asked: string = ""): RawReply {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(asked) ?? [];
  if (!first && !last) return new RawReply(200, { "content-type": type }, bytes);
  const start = first ? Number(first) : Math.max(0, bytes.length - Number(last));
  const end = Math.min(first && last ? Number(last) + 1 : Infinity, bytes.length);
  if (start >= end) throw new DriveError(416, "requestedRangeNotSatisfiable", "Request range not satisfiable");
  const range = `bytes ${start}-${end - 1}/${bytes.length}`;
  return new RawReply(206, { "content-type": type, "content-range": range }, bytes.subarray(start, end));
}

function download(request: Request, file: StoredFile, revision: Revision | undefined): RawReply {
  if (!revision || isNative(file.mimeType)) {
    const message = "Only files with binary content can be downloaded. Use Export with Docs Editors files.";
    throw new DriveError(403, "fileNotDownloadable", message);
  }
  return deliver(request, file.mimeType, revision.bytes, request.headers.range);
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

function exported(file: StoredFile, type: string, head: Content | undefined = file.revisions.at(-1)): Buffer {
  if (!head || !(EXPORTERS[file.mimeType] || head.exports)) {
    throw new DriveError(403, "fileNotExportable", "Export only supports Docs Editors files.");
  }
  const content = head.exports?.[type] ?? EXPORTERS[file.mimeType]?.[type]?.(head);
  if (content === undefined) throw new DriveError(400, "badRequest", "The requested conversion is not supported.");
  return Buffer.from(content);
}

function exportFile(request: Request): RawReply {
  const file = findFile(request);
  const { mimeType } = request.query;
  if (mimeType === undefined) throw new DriveError(400, "required", "Required parameter: mimeType");
  const bytes = exported(file, mimeType);
  if (file.exportTooLarge || bytes.length > MAX_EXPORT_BYTES) {
    throw new DriveError(403, "exportSizeLimitExceeded", "This file is too large to be exported.");
  }
  return deliver(request, mimeType, bytes);
}

/** An export link, which has no size limit. */
function exportByLink(request: Request): RawReply {
  const { id = "", exportFormat = "", tab } = request.query;
  const file = findFile(request, "reader", id);
  if (EXPORT_PATHS[file.mimeType] !== request.url.pathname) throw notFound("File", id);
  const type = EXPORT_FORMATS[exportFormat] ?? "";
  const head = file.revisions.at(-1);
  return deliver(request, type, exported(file, type, tab && head ? oneTab(head, tab) : head));
}

function findRevision(request: Request): [StoredFile, Revision] {
  const file = findFile(request, "writer");
  const id = request.id("revisionId");
  const revision = id === "head" ? file.revisions.at(-1) : file.revisions.find((each) => each.id === id);
  if (!revision) throw notFound("Revision", id);
  return [file, revision];
}

function revisionResource(request: Request, revision: Revision): object {
  const { id, mimeType, modifiedTime, keepForever, author, bytes } = revision;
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
  const revisions = found.map((revision) => revisionResource(request, revision));
  return { kind: "drive#revisionList", nextPageToken, revisions };
}

function updateRevision(request: Request): object {
  const [, revision] = findRevision(request);
  const { keepForever = revision.keepForever } = readJson<Revision>(request.body, { keepForever: "boolean" });
  if (revision.keepForever && !keepForever) {
    const message = "Cannot update a revision to false that is marked as keepForever.";
    throw new DriveError(400, "illegalKeepForeverModification", message);
  }
  revision.keepForever = keepForever;
  return revisionResource(request, revision);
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
  ...Object.values(EXPORT_PATHS).map((path) => ({
    name: "export.link",
    route: `GET ${path}`,
    scopes: READ,
    query: ["id", "exportFormat", "tab"],
    handle: exportByLink,
  })),
  // The ticket is its own credential.
  { name: "content.get", route: "GET /content/{ticket}", scopes: [], handle: redeemTicket },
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
    handle: (request) => revisionResource(request, findRevision(request)[1]),
  },
  { name: "revisions.update", route: `PATCH ${ONE_REVISION}`, scopes: WRITE, shape: REVISION, handle: updateRevision },
];
