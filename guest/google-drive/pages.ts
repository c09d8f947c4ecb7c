// Later pages of a list. Some hosts, such as IronClaw, refuse every request that has a page token.
import { FailureKind, Request, Response } from "toolcell/guest/sdk";

export const NO_LATER_PAGES: string = "This host does not allow requests for later pages.";

/** The reply for the page at `token`, or for the first page. Null if the host refuses to ask for a later one. */
export function fetchPage<Page>(request: Request<Page>, token: string | null): Response | null {
  const fetched = request.with("pageToken", token).tryFetch();
  const failure = fetched.failure;
  if (failure && !(token !== null && failure.kind === FailureKind.NetworkDenied)) throw failure;
  return fetched.response;
}
