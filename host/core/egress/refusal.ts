import { CallError } from "../common/failure.ts";
import { truncate } from "../common/text.ts";

type RefusalReason =
  | "invalid_request"
  | "request_too_large"
  | "header_not_allowed"
  | "route_not_allowed"
  | "route_already_used"
  | "target_not_allowed"
  | "secret_in_request"
  | "private_address"
  | "redirect_not_allowed"
  | "too_many_redirects"
  | "too_many_requests";

export function refusal(reason: RefusalReason, why: string): CallError {
  return new CallError("network_denied", reason, `The host refused a request: ${why}.`);
}

/** A guest's own words, made fit to stand in a message. */
export function quoted(text: string): string {
  return JSON.stringify(truncate(text, 80));
}
