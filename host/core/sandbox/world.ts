// Facts of wit/tool.wit that both kinds of sandbox need.

import type { FailureKind, WIT_FAILURE_KINDS } from "../common/failure.ts";
import type { LogLevel } from "../model/call.ts";

export const HOST_INTERFACE = "near:agent/host@0.4.1";
export const TOOL_INTERFACE = "near:agent/tool@0.4.1";
export const EXECUTE_EXPORT = `${TOOL_INTERFACE}#execute` as const;

/** In the order of the WIT enum. */
export const LOG_LEVELS: readonly LogLevel[] = ["trace", "debug", "info", "warn", "error"];

/** Later lines of a call are dropped, and longer ones are cut. */
export const MAX_LOG_LINES = 1000;
export const MAX_LOG_LENGTH = 4096;

export function witKind(kind: FailureKind): (typeof WIT_FAILURE_KINDS)[number] {
  return kind === "denied" ? "network_denied" : kind;
}

export function caseAt<T>(cases: readonly T[], index: number): T {
  const found = cases[index];
  if (found === undefined) throw new Error("a case that the WIT does not have");
  return found;
}
