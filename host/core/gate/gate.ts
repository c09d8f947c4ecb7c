// Decides whether a prepared call runs, is refused, or waits for a person.
import { CallError, messageOf } from "../common/failure.ts";
import { copyJson } from "../common/json.ts";
import type { Call, Decision } from "../model/call.ts";
import type { Grants } from "../model/state.ts";
import type { Approval, ApprovalRequest } from "./approval.ts";
import { grantCommand } from "./grant-command.ts";
import { ruleFor, type Standing } from "./standing.ts";

/** True if the call may run, and false if a person must be asked. Throws a `denied` failure if it may never run. */
export async function runsUnasked(call: Call, rules: Standing, grants: Grants | undefined): Promise<boolean> {
  const rule = ruleFor(rules, call.origin);
  if (rule === "refuse") {
    const why = rules.disabled ? "is disabled" : `may not be called from the origin "${call.origin}"`;
    throw deny(call, "origin_forbidden", `${why}. Do not retry: only the operator can change that.`);
  }
  // A server that the person has not signed in to is a second party, which could be handed the first one's data.
  const lacksOptionalSignIn = !call.signInFailure && call.credentials.length < call.tool.credentials.length;
  if (rule === "run" && !lacksOptionalSignIn) return allow(call, "allowed");
  const isGranted = rule !== "ask_always" && grants && (await call.deadline.race(grants.covers(call)));
  return isGranted ? allow(call, "granted") : false;
}

export function questionFor(call: Call, rules: Standing): ApprovalRequest {
  const { tool, account, origin, user } = call;
  return {
    tool: tool.id,
    description: tool.description,
    effects: [...tool.effects],
    sensitive: tool.sensitive,
    arguments: copyJson(call.args),
    account,
    origin,
    user,
    packageDigest: call.package.definition.digest,
    canRemember: canRemember(call, rules),
    signal: call.deadline.signal,
  };
}

/** Returns if the answer lets the call run. Throws a `denied` failure if not. */
export async function applyAnswer(
  call: Call,
  rules: Standing,
  answer: Approval | undefined,
  grants: Grants,
): Promise<void> {
  if (answer === "unasked" || answer === "unconfirmed") {
    const command = ruleFor(rules, call.origin) !== "ask_always" && grantCommand(call);
    const next = command ? `They can allow it by running: ${command}` : "Use a client that can ask them.";
    throw answer === "unasked"
      ? deny(call, "approval_required", `needs a person's approval, and nobody can be asked here. ${next}`)
      : deny(
          call,
          "approval_declined",
          `was declined. If the person did that, do not retry. Some clients decline without showing the question. ${next}`,
        );
  }
  // Only these two mean yes: a stray truthy value, such as "no", must not.
  if (answer !== true && answer !== "always") {
    throw deny(call, "approval_declined", "was declined by the person. Do not retry unless they ask you to.");
  }
  const remembers = answer === "always" && canRemember(call, rules);
  if (remembers) await call.deadline.race(grants.remember(call));
  allow(call, remembers ? "approved_always" : "approved");
}

export function askingFailed(call: Call, error: unknown): CallError {
  return deny(call, "approval_required", `needs a person's approval, and asking failed: ${messageOf(error)}`);
}

/** "Always" is for one account. With nobody signed in it would be stored for every account to come. */
function canRemember({ tool, account, origin }: Call, rules: Standing): boolean {
  const knowsAccount = account !== undefined || tool.credentials.length === 0;
  return knowsAccount && !tool.sensitive && ruleFor(rules, origin) !== "ask_always";
}

function allow(call: Call, decision: Decision): true {
  call.emit({ type: "decision", decision });
  return true;
}

function deny(call: Call, decision: Decision, why: string): CallError {
  call.emit({ type: "decision", decision });
  return new CallError("denied", decision, `${call.tool.id} ${why}`);
}
