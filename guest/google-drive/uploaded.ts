import { Failure, FailureKind, parse, route } from "toolcell/guest/sdk";
import { Uploaded } from "toolcell/guest/sdk/services/transfer";
import { byteCount } from "./content";
import { FileResult } from "./file";
import { DETAILS_QUERY, FileDetails } from "./lookup";
import { isNative, SPREADSHEET } from "./mime";

export class UploadResult extends FileResult {
  /** Of the bytes that were sent. */
  md5!: string;
  /** For restore_revision, to undo this. New files, Docs, Sheets and Slides have none. */
  previous_revision_id: string | null = null;
}

export const RESUMABLE = { uploadType: "resumable" };
export const ANY_TYPE = { "x-upload-content-type": "*" };

export const replace = route<FileDetails>("PATCH /upload/drive/v3/files/{file_id}", {
  when: "file_id",
  query: [DETAILS_QUERY, RESUMABLE],
  headers: ANY_TYPE,
  noFormulas: { "{metadata.mimeType}": SPREADSHEET },
  precondition: "{metadata.version}",
});

/** Fails unless Drive has what was sent, as far as it says. */
export function verified(sent: Uploaded, previousRevision: string | null): UploadResult {
  const file = parse<FileDetails>(sent.body);
  const size = byteCount(file.size);
  const md5 = file.md5Checksum;
  if ((size && size.value !== sent.size && !isNative(file.mimeType)) || (md5 && md5 !== sent.md5)) {
    const message = `${file.id} arrived damaged. Upload to that file_id again.`;
    throw new Failure(FailureKind.OperationFailed, "checksum_mismatch", message);
  }
  return { file, md5: sent.md5, previous_revision_id: previousRevision };
}
