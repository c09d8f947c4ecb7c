// Turns the refusals of the Docs, Sheets and Slides APIs into failures that name the cause.
import { Failure, FailureKind, invalidParameters, Request, Response } from "toolcell/guest/sdk";
import { fileToChange } from "../lookup";
import { DOCUMENT, SPREADSHEET } from "../mime";

export class Revision {
  /** Only an editor gets one. */
  revisionId: string | null = null;
}

/** These APIs do not say that a file is of another kind, or a shortcut, so Drive is asked. */
export function checkKind(response: Response, type: string): Response {
  if (response.status !== 400 && response.status !== 404) return response;
  const file = fileToChange();
  if (file.mimeType === type) return response;
  const wanted = type === DOCUMENT ? "Doc" : type === SPREADSHEET ? "Sheet" : "Slides file";
  throw invalidParameters(`"file_id" is of type ${file.mimeType}, not a Google ${wanted}.`);
}

export function revisionToEdit(read: Revision): string {
  const revision = read.revisionId;
  if (revision) return revision;
  throw new Failure(FailureKind.Client, "api_status_403", "This account's role on the file is too low. Ask its owner.");
}

/** Google does not document how it words a stale revision, so after a refusal the revision is read again. */
export function checkWritten(response: Response, read: Revision, again: Request<Revision>): Response {
  if (response.status !== 400 || again.send().revisionId === read.revisionId) return response.check();
  const message = "Someone changed the file just then, so nothing was written. Make the call again.";
  throw new Failure(FailureKind.OperationFailed, "version_conflict", message);
}

export function failed(code: string, message: string): Failure {
  return new Failure(FailureKind.OperationFailed, code, message);
}

export function changedSince(): Failure {
  return failed("changed_since", "It has been changed since, so it was left as it is.");
}
