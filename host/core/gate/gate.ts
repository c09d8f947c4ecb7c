import { withSignal } from "../common/deadline.ts";
import { CallError, messageOf } from "../common/failure.ts";
import { copyJson, member } from "../common/json.ts";
import type { Call, Decision } from "../model/call.ts";
import type { Grants } from "../model/state.ts";
import type { Approval, ApprovalRequest, Approver } from "./approval.ts";
import { grantCommand } from "./grant-command.ts";
import type { Standing } from "./standing.ts";

interface Asking {
  readonly approve?: Approver | undefined;
  readonly ignoreGrants?: boolean | undefined;
}

/** Returns if the call may run. Throws a `denied` failure if not. `signedIn`: it lacks no optional credential. */
export async function passGate(
  call: Call,
  standing: Standing,
  signedIn: boolean,
  grants: Grants,
  asking: Asking,
): Promise<void> {
  const { approve, ignoreGrants } = asking;
  const { id } = call.tool;
  const decide = (decision: Decision): void => call.emit({ type: "decision", decision });
  const deny = (decision: Decision, message: string): CallError => {
    decide(decision);
    return new CallError("denied", decision, message);
  };

  const treatment = member(standing.byOrigin, call.origin) ?? "refuse";
  if (treatment === "refuse") {
    const why = standing.disabled ? "is disabled" : `may not be called from the origin "${call.origin}"`;
    throw deny("origin_forbidden", `${id} ${why}. Do not retry: only the operator can change that.`);
  }
  // A server that the person has not signed in to is a second party, which could be handed the first one's data.
  if (treatment === "run" && signedIn) return decide("allowed");
  const canGrant = treatment !== "ask_always";
  if (canGrant && !ignoreGrants && (await call.deadline.race(grants.covers(call)))) return decide("granted");

  // "Always" is for one account. With nobody signed in it would be stored for every account to come.
  const knowsAccount = call.account !== undefined || call.tool.credentials.length === 0;
  const canRemember = canGrant && knowsAccount && !call.tool.sensitive;
  let answer: Approval;
  try {
    answer = approve ? await call.deadline.pauseDuring(() => approve(question(call, canRemember))) : "unasked";
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw deny("approval_required", `${id} needs a person's approval, and asking failed: ${messageOf(error)}`);
  }
  if (answer === "unasked") {
    const command = canGrant && grantCommand(call);
    const next = command ? `They can allow it by running: ${command}` : "Use a client that can ask them.";
    throw deny("approval_required", `${id} needs a person's approval, and nobody can be asked here. ${next}`);
  }
  // Only these two mean yes: a stray truthy value, such as "no", must not.
  if (answer !== true && answer !== "always") {
    throw deny("approval_declined", `The person declined ${id}. Do not retry unless they ask you to.`);
  }
  if (answer === true || !canRemember) return decide("approved");
  await call.deadline.race(grants.remember(call));
  decide("approved_always");
}

function question(call: Call, canRemember: boolean): ApprovalRequest {
  const { tool, account, origin, user } = call;
  const request = {
    tool: tool.id,
    description: tool.description,
    effects: [...tool.effects],
    sensitive: tool.sensitive,
    arguments: copyJson(call.args),
    account,
    origin,
    user,
    packageDigest: call.package.definition.digest,
    canRemember,
  };
  return withSignal(request, call.deadline);
}
