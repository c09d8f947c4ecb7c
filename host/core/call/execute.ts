// The part of a call that lies behind the gate: credentials, the guest and its output.

import { CallError, messageOf } from "../common/failure.ts";
import type { Json } from "../common/json.ts";
import { parseBounded } from "../common/strict-json.ts";
import { Broker, outcomeUnknown, type Written } from "../egress/broker.ts";
import { type HeldCredential, Keyring } from "../egress/keyring.ts";
import { Scrubber } from "../egress/scrubber.ts";
import type { Network } from "../egress/wire.ts";
import type { Call } from "../model/call.ts";
import type { GuestRequest, GuestResponse, Sandbox } from "../sandbox/sandbox.ts";
import type { SchemaCheck } from "../schema/check.ts";
import { CallImports } from "./imports.ts";
import type { Services } from "./service.ts";

export interface Machinery {
  readonly sandbox: Sandbox;
  readonly network: Network;
  readonly services: Services;
}

interface ApprovedCall {
  readonly call: Call;
  readonly request: GuestRequest;
  readonly credentials: readonly HeldCredential[];
  readonly checkOutput: SchemaCheck | undefined;
}

export async function execute(approved: ApprovedCall, { sandbox, network, services }: Machinery): Promise<Json> {
  const { call, request, credentials, checkOutput } = approved;
  const scrubber = new Scrubber();
  const keyring = new Keyring(scrubber);
  const broker = new Broker(call, network, keyring, scrubber);
  const imports = new CallImports(call, broker, services, keyring, scrubber);
  let response: GuestResponse | undefined;
  try {
    for (const held of credentials) await call.deadline.race(keyring.add(held));
    response = await sandbox.execute(call, request, imports);
    const output = readOutput(response, scrubber, checkOutput);
    await imports.finish(true);
    return output;
  } catch (error) {
    await imports.finish(false);
    const { kind, code, message } = asCallError(error);
    const failure = new CallError(kind, scrubber.text(code), imports.scrubMessage(message));
    throw withOutcome(failure, broker.written, response !== undefined);
  }
}

/** A failure must not invite a caller to make a change twice. `reported`: the guest got to give its own account. */
function withOutcome(failure: CallError, written: Written, reported: boolean): CallError {
  const { kind, code, message } = failure;
  if (written === "nothing" || code === "outcome_unknown") return failure;
  if (code === "timeout") return outcomeUnknown("The call ran out of time.");
  // A cancellation and a fault in the package keep their codes, which say whose doing it was.
  const keepsCode = code === "cancelled" || kind === "executor";
  if (written === "unknown" && !keepsCode) return outcomeUnknown(message);
  return keepsCode || !reported ? new CallError(kind, code, outcomeUnknown(message).message) : failure;
}

export function asCallError(error: unknown): CallError {
  if (error instanceof CallError) return error;
  return new CallError("executor", "internal_error", `The host failed: ${messageOf(error)}`);
}

function readOutput(response: GuestResponse, scrubber: Scrubber, check: SchemaCheck | undefined): Json {
  if (!response.ok) {
    const { kind, code = "", message } = response.error;
    const plainCode = /^[\w.:-]{1,128}$/.test(code) ? code : "guest_failure";
    throw new CallError(kind, plainCode, message || `The tool failed (${code || kind}) and gave no reason.`);
  }
  let output: Json;
  try {
    output = parseBounded(scrubber.text(response.output));
  } catch (error) {
    throw invalidOutput(`is not JSON: ${messageOf(error)}`);
  }
  const fault = check?.(output);
  if (fault) throw invalidOutput(`does not fit its schema: ${fault.message}`);
  return output;
}

function invalidOutput(problem: string): CallError {
  return new CallError("executor", "invalid_output", `The tool's output ${problem}. Its author must mend it.`);
}
