// The methods of the Docs, Sheets and Slides APIs. Each API must be enabled by itself.
import { DriveError } from "../errors.ts";
import type { Method, Settings } from "../method.ts";
import { DOCS_METHODS } from "./docs/methods.ts";
import { SHEETS_METHODS } from "./sheets/methods.ts";
import { SLIDES_METHODS } from "./slides/methods.ts";

const PROJECT = "123456789";
const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
};
const MESSAGES: Record<string, string> = {
  notFound: "Requested entity was not found.",
  insufficientFilePermissions: "The caller does not have permission",
};
const DETAILS: Record<string, string> = {
  accessNotConfigured: "SERVICE_DISABLED",
  insufficientPermissions: "ACCESS_TOKEN_SCOPE_INSUFFICIENT",
};

/** These APIs give a status in place of Drive's list of `errors`. */
function errorBody({ status: code, reason, message }: DriveError): object {
  const status = reason === "failedPrecondition" ? "FAILED_PRECONDITION" : (STATUSES[code] ?? "INTERNAL");
  const details = DETAILS[reason] && [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: DETAILS[reason] }];
  return { error: { code, message: MESSAGES[reason] ?? message, status, details } };
}

function ofApi(api: Settings["disabledApis"][number], methods: Method[]): Method[] {
  const link = `https://console.developers.google.com/apis/api/${api}.googleapis.com/overview?project=${PROJECT}`;
  const disabled = `${api}.googleapis.com has not been used in project ${PROJECT} before or it is disabled. Enable it by visiting ${link} then retry.`;
  return methods.map((method) => ({
    ...method,
    errorBody,
    handle(request) {
      if (request.settings.disabledApis.includes(api)) throw new DriveError(403, "accessNotConfigured", disabled);
      return method.handle(request);
    },
  }));
}

export const EDITOR_METHODS: Method[] = [
  ...ofApi("docs", DOCS_METHODS),
  ...ofApi("sheets", SHEETS_METHODS),
  ...ofApi("slides", SLIDES_METHODS),
];
