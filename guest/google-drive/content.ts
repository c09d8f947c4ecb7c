// The requests for a file's bytes: stored files are downloaded, and Google's own formats are exported.
import { Box, Empty, Failure, FailureKind, parse, Request, Response, route } from "toolcell/guest/sdk";
import { Source } from "toolcell/guest/sdk/services/transfer";
import { isTooLargeToExport } from "./errors";
import { holdsOneTab, linkFormatOf, PDF } from "./formats";
import { Resolved, Shortcut, TARGET_PATH } from "./lookup";
import { DOCUMENT, FOLDER, isNative, PRESENTATION, SPREADSHEET } from "./mime";

export class ContentResult {
  file_id!: string;
  name!: string;
  /** The file's type in Drive. */
  mime_type!: string;
  /** The type that a Doc, Sheet or the like was exported as. */
  exported_as: string | null = null;
  /** Rises with every change. */
  version: string | null = null;
  /** Present if the id that was given is a shortcut. The rest is about its target. */
  shortcut: Shortcut | null = null;
  /** What was left out. */
  note: string | null = null;

  describe(found: Resolved, exportType: string | null): void {
    this.file_id = found.file.id;
    this.name = found.file.name;
    this.mime_type = found.file.mimeType;
    this.exported_as = exportType;
    this.version = found.file.version;
    this.shortcut = found.shortcut;
    if (holdsOneTab(exportType)) this.note = "This format holds only the first tab.";
  }
}

/** Where Google may send a download on to. */
export const CONTENT_HOSTS = ["*.googleusercontent.com", "drive.usercontent.google.com"];

const MEDIA = { query: { alt: "media", supportsAllDrives: true }, redirects: CONTENT_HOSTS };
// An export has no checksum. With `accept`, the host can at least tell it from a captive portal's page.
const EXPORT = { query: { mimeType: "*" }, headers: { accept: "*" }, redirects: CONTENT_HOSTS };
const EXPORT_LINK = {
  query: { id: { $oneOf: ["{metadata.id}", "{target.id}"] }, exportFormat: "*", tab: "*" },
  headers: { accept: "*" },
  redirects: CONTENT_HOSTS,
};

const media = route<Empty>("GET /drive/v3/files/{file_id}", MEDIA);
const exported = route<Empty>("GET /drive/v3/files/{file_id}/export", EXPORT);
const targetMedia = route<Empty>(`GET ${TARGET_PATH}`, MEDIA);
const targetExported = route<Empty>(`GET ${TARGET_PATH}/export`, EXPORT);
// The addresses that Drive gives in a file's `exportLinks`. They are not held to the 10 MB of `files.export`.
const docLink = route<Empty>("GET https://docs.google.com/feeds/download/documents/export/Export", EXPORT_LINK);
const sheetLink = route<Empty>("GET https://docs.google.com/spreadsheets/export", EXPORT_LINK);
const slidesLink = route<Empty>("GET https://docs.google.com/feeds/download/presentations/Export", EXPORT_LINK);

/** The type to export as: null for a stored file. Otherwise `asked`, or the given default for a Doc, a Sheet or Slides. */
export function exportType(
  type: string,
  asked: string | null,
  doc: string,
  sheet: string,
  slides: string,
): string | null {
  if (!isNative(type)) return null;
  if (type === DOCUMENT) return asked ? asked : doc;
  if (type === SPREADSHEET) return asked ? asked : sheet;
  if (type === PRESENTATION) return asked ? asked : slides;
  if (type.endsWith(".drawing")) return asked ? asked : PDF;
  if (type.endsWith(".script")) return asked ? asked : `${type}+json`;
  const advice = type === FOLDER ? "List it with list_files." : "Open its link instead.";
  throw new Failure(FailureKind.OperationFailed, "not_exportable", `Drive gives no content for ${type}. ${advice}`);
}

export function contentRequest(found: Resolved, exportType: string | null): Request<Empty> {
  const id = found.file.id;
  if (!exportType) return found.shortcut ? targetMedia.with("id", id) : media.request();
  const request = found.shortcut ? targetExported.with("id", id) : exported.request();
  return request.with("mimeType", exportType).with("accept", exportType);
}

/** The export link to try next, if `refusal` says that the file is too large and it has a link of that type. */
export function largeExportSource(found: Resolved, exportType: string | null, refusal: Response | null): Source | null {
  if (!exportType || !refusal || !isTooLargeToExport(refusal)) return null;
  const kind = found.file.mimeType;
  const format = linkFormatOf(exportType);
  if (!format || (kind !== DOCUMENT && kind !== SPREADSHEET && kind !== PRESENTATION)) return null;
  const link = kind === DOCUMENT ? docLink : kind === SPREADSHEET ? sheetLink : slidesLink;
  const request = link.with("id", found.file.id).with("exportFormat", format).with("accept", exportType);
  return { request: request.describe(), size: null, md5: null, sha256: null };
}

/** `files.export` always gives every tab of a Doc. */
export function tabSource(found: Resolved, exportType: string, tabId: string): Source {
  const request = docLink.with("id", found.file.id).with("exportFormat", linkFormatOf(exportType)).with("tab", tabId);
  return { request: request.with("accept", exportType).describe(), size: null, md5: null, sha256: null };
}

export function contentSource(found: Resolved, exportType: string | null): Source {
  const request = contentRequest(found, exportType).describe();
  const file = found.file;
  // The size of a Doc is the storage that it takes, not that of an export.
  if (exportType) return { request, size: null, md5: null, sha256: null };
  return { request, size: byteCount(file.size), md5: file.md5Checksum, sha256: file.sha256Checksum };
}

/** Parses a size, which Drive sends as a string. */
export function byteCount(size: string | null): Box<i64> | null {
  return size ? new Box(parse<i64>(size)) : null;
}
