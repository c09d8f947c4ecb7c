// Turns Drive's error replies into failures that say what to do next.
import { argument, Failure, FailureKind, malformedReply, Response } from "toolcell/guest/sdk";
import { scopeNote } from "./account";
import { foldCase } from "./text";

class Reason {
  reason: string | null = null;
}

class GoogleError {
  message: string = "";
  errors: Reason[] | null = null;
  details: Reason[] | null = null;
}

class ErrorReply {
  error!: GoogleError;
}

/** How much of Google's message is quoted. It leaves room for the advice within a failure's 512 characters. */
const QUOTED_LENGTH: i32 = 220;
const WAIT: string = "Wait a minute, then try again.";

/** The failure's message for a reply outside 2xx: what Google said, and what to do next. */
export function explain(response: Response): string {
  const reply = response.tryJson<ErrorReply>();
  const reason = reasonOf(response);
  const message = reply ? reply.error.message : response.text();
  const isDisabled = meansDisabled(foldCase(reason));
  const said = (isDisabled ? message.split(" Enable it")[0] : message).substring(0, QUOTED_LENGTH);
  const advice = isDisabled ? adviceOnDisabled(message) : adviceOnReason(foldCase(reason), said);
  const named = reason !== "" ? ` (${reason.substring(0, 60)})` : "";
  const sentence = said === "" || said.endsWith(".") ? said : `${said}.`;
  const next = advice ? advice : adviceOnStatus(response.status);
  return `Drive answered ${response.status}${named}: ${sentence} ${next}`.trim();
}

/** Whether `files.export` refused the file for its size. */
export function isTooLargeToExport(response: Response): bool {
  return response.status === 403 && reasonOf(response) === "exportSizeLimitExceeded";
}

/** Whether the API that was asked is not enabled in the Cloud project. */
export function isApiDisabled(response: Response): bool {
  return response.status === 403 && meansDisabled(foldCase(reasonOf(response)));
}

/** Whether an earlier attempt of this write may have taken effect. */
export function wasResent(response: Response): bool {
  return response.header("toolcell-resent") !== null;
}

export function outcomeUnknown(message: string): Failure {
  return new Failure(FailureKind.OperationFailed, "outcome_unknown", message);
}

/** Fails unless this reply to a DELETE is Drive's own word that the item is gone. */
export function checkDeleted(response: Response): void {
  // The first attempt may have worked, or there may have been nothing to delete.
  if (response.status === 404 && wasResent(response)) {
    throw outcomeUnknown(
      "The request had to be sent again, and Drive no longer finds the item. " +
        "If the id was right, the first attempt removed it and there is nothing left to do.",
    );
  }
  // Drive answers 204. Its reference also allows an empty JSON object.
  if (response.check().status !== 204 && response.text().trim() !== "{}") throw notFromDrive();
}

/** The failure for a page that a captive portal or a proxy sent in place of Drive's reply. */
function notFromDrive(): Failure {
  return malformedReply("it does not look like Drive's. Check whether the network needs a sign-in.");
}

/** Fails if a web page came in place of content of this type. */
export function checkContent(response: Response, type: string): Response {
  const sent = response.check().header("content-type");
  if (sent !== null && sent.startsWith("text/html") && !type.includes("html")) throw notFromDrive();
  return response;
}

function reasonOf(response: Response): string {
  const reply = response.tryJson<ErrorReply>();
  return reply ? firstReason(reply.error.errors, firstReason(reply.error.details, "")) : "";
}

function meansDisabled(reason: string): bool {
  return reason === "accessnotconfigured" || reason === "servicedisabled";
}

function firstReason(reasons: Reason[] | null, otherwise: string): string {
  for (let index = 0; reasons && index < reasons.length; index++) {
    const reason = reasons[index].reason;
    if (reason) return reason;
  }
  return otherwise;
}

/** Google's message holds the link for this API and project. */
function adviceOnDisabled(message: string): string {
  const at = message.indexOf("https://console.");
  const link =
    at >= 0 ? message.substring(at, at + 150).split(" ")[0] : "https://console.cloud.google.com/apis/library";
  const api = link.includes("/docs.")
    ? "Docs"
    : link.includes("/sheets.")
      ? "Sheets"
      : link.includes("/slides.")
        ? "Slides"
        : "Drive";
  return `Enable the ${api} API in the Google Cloud project of the OAuth client: ${link}`;
}

function adviceOnReason(reason: string, said: string): string | null {
  if (reason === "storagequotaexceeded") {
    return said.includes("Service Account")
      ? "The credential is fine, but a service account has no storage. Use a folder in a shared drive, or delegation."
      : "The storage is full: see get_account. Trashed files still count.";
  }
  if (reason === "insufficientpermissions" || reason === "accesstokenscopeinsufficient") {
    return "The sign-in lacks the scope for this. Run `toolcell login google` and allow every permission.";
  }
  if (reason === "insufficientfilepermissions") return "This account's role on the file is too low. Ask its owner.";
  if (reason === "appnotauthorizedtofile") return "Sign in with the full `drive` scope.";
  if (reason === "exportsizelimitexceeded") {
    return "Drive exports at most 10 MB this way. Try an Office format, PDF or plain text, or open the file's link.";
  }
  if (reason === "invalidsharingrequest") {
    return "Access may have been given and only the email failed: check list_permissions.";
  }
  if (reason === "sharingratelimitexceeded" || reason === "dailylimitexceeded") return "Try again in some hours.";
  if (reason.endsWith("ratelimitexceeded")) return WAIT;
  if (reason.includes("inherited")) return "The access comes from a folder or drive above. Change it there.";
  return null;
}

function adviceOnStatus(status: i32): string {
  if (status === 401) return "Run `toolcell login google`, or give a new token.";
  if (status === 429 || status >= 500) return WAIT;
  if (status === 404) return `Check the id with list_files, or give the file's whole link. ${scopeNote()}`;
  if (status !== 400) return "Trying again will not help.";
  const onQuery = argument("query") ? " `query` takes Drive's query syntax; plain words go in `text`." : "";
  const onToken = argument("page_token") ? " A page token fits only the arguments that it came from, and expires." : "";
  return `Correct the arguments.${onQuery}${onToken}`;
}
