// One call, one direction: validate, gate, queue, run.

import type { Deadline } from "../common/deadline.ts";
import { CallError } from "../common/failure.ts";
import type { Json } from "../common/json.ts";
import type { HeldCredential } from "../egress/keyring.ts";
import { passGate } from "../gate/gate.ts";
import type { Call } from "../model/call.ts";
import type { Origin } from "../model/definition.ts";
import type { State } from "../model/state.ts";
import { compileToolChecks } from "../schema/tool-checks.ts";
import type { Entry } from "./catalog.ts";
import { execute, type Machinery } from "./execute.ts";
import type { InvokeOptions } from "./host.ts";
import { reduceIds } from "./ids.ts";
import { checkArguments, parseParams, readParams, serialize } from "./params.ts";
import type { CallRecord } from "./record.ts";
import type { Scheduler } from "./scheduler.ts";

export interface CallOptions extends InvokeOptions {
  readonly origin: Origin;
  readonly user: string;
}

export interface Stages extends Machinery {
  readonly state: State;
  readonly scheduler: Scheduler;
}

interface Invocation {
  readonly entry: Entry;
  readonly params: unknown;
  readonly options: CallOptions;
  readonly deadline: Deadline;
  readonly record: CallRecord;
}

/** Resolves to the tool's output, or rejects with the failure. */
export async function runCall(invocation: Invocation, stages: Stages): Promise<Json> {
  const { entry, params, options, deadline, record } = invocation;
  const { tool, limits } = entry;
  const args = readParams(typeof params === "string" ? await parseParams(params, limits.messageBytes) : params);
  entry.checks ??= compileToolChecks(entry.package, tool);
  const checks = await entry.checks;
  checkArguments(args, tool, checks.input);
  const links = reduceIds(args, tool);
  const guestParams = serialize(args, tool, limits.messageBytes);

  const { credentials, missing } = await deadline.race(findCredentials(invocation, stages));
  const identity = credentials[0]?.credential;
  const account = identity?.account ?? (tool.credentials.length > 0 ? options.account : undefined);
  const { origin, user } = options;
  const call: Call = {
    package: entry.package,
    tool,
    args,
    origin,
    user,
    account,
    limits,
    deadline,
    emit: record.emit,
    recordWrite: (write) => deadline.race(record.writeAhead(write)),
  };
  record.call = call;
  const signedIn = missing !== undefined || credentials.length === tool.credentials.length;
  await passGate(call, entry.standing, signedIn, stages.state.grants, options);
  if (missing) throw missing;

  // A package without routes was built for a host whose context holds the capability id alone.
  const capability_id = tool.id;
  const context = tool.routes ? { capability_id, links, account, scopes: identity?.scopes } : { capability_id };
  const request = { params: guestParams, context: JSON.stringify(context) };
  const approved = { call, request, credentials, checkOutput: checks.output };
  return await stages.scheduler.run(call, () => execute(approved, stages));
}

/** Looks before the gate, so that a person sees the account. A missing one is reported after it. */
async function findCredentials(
  { entry, options: { user, account } }: Invocation,
  { state, network }: Stages,
): Promise<{ credentials: HeldCredential[]; missing?: CallError }> {
  const credentials: HeldCredential[] = [];
  for (const need of entry.tool.credentials) {
    try {
      const query = { package: entry.package, need, user, account, endpoint: network.endpoints[need.audience] };
      credentials.push({ need, credential: await state.credentials.find(query) });
    } catch (error) {
      if (!(error instanceof CallError) || error.kind !== "auth_required") throw error;
      if (need.required) return { credentials, missing: error };
    }
  }
  return { credentials };
}
