// The first stage: from what a caller sent to a prepared call. It sends nothing to the vendor.
import { CallError } from "../common/failure.ts";
import type { Endpoints } from "../egress/endpoints.ts";
import type { HeldCredential, PreparedCall } from "../model/call.ts";
import type { Origin } from "../model/definition.ts";
import type { Credentials } from "../model/state.ts";
import type { Entry } from "./catalog.ts";
import { reduceIds } from "./ids.ts";
import { checkArguments, checkGuestParams, parseParams, readParams } from "./params.ts";

/** Who makes a call. */
export interface Caller {
  readonly origin: Origin;
  readonly user: string;
  /** The account that the caller named, if any. */
  readonly account: string | undefined;
}

/** Validates the parameters, reduces each id, and chooses the account. */
export async function prepare(
  entry: Entry,
  params: unknown,
  caller: Caller,
  accounts: { readonly credentials: Credentials; readonly endpoints: Endpoints },
): Promise<PreparedCall> {
  const { tool, limits } = entry;
  const args = readParams(typeof params === "string" ? await parseParams(params, limits.messageBytes) : params);
  checkArguments(args, tool, (await entry.checks()).input);
  const links = reduceIds(args, tool);
  checkGuestParams(args, tool, limits.messageBytes);

  const { origin, user } = caller;
  const credentials: HeldCredential[] = [];
  let signInFailure: CallError | undefined;
  for (const need of tool.credentials) {
    const query = { package: entry.package, need, user, account: caller.account };
    try {
      const credential = await accounts.credentials.find({ ...query, endpoint: accounts.endpoints[need.audience] });
      credentials.push({ need, credential });
    } catch (error) {
      if (!(error instanceof CallError) || error.kind !== "auth_required") throw error;
      if (need.required) signInFailure ??= error;
    }
  }
  const account = credentials[0]?.credential.account ?? (tool.credentials.length > 0 ? caller.account : undefined);
  return { package: entry.package, tool, args, links, origin, user, account, limits, credentials, signInFailure };
}
