/** In the order of the WIT enums `error-kind` and `http-error-kind`. */
export const WIT_FAILURE_KINDS = [
  "auth_required",
  "input",
  "output_too_large",
  "executor",
  "network_denied",
  "client",
  "operation_failed",
] as const;

/** Only the gate can say `denied`: the WIT gives a guest no such kind. */
export type FailureKind = (typeof WIT_FAILURE_KINDS)[number] | "denied";

export interface Failure {
  readonly kind: FailureKind;
  /** Stable, for programs. */
  readonly code: string;
  /** Tells a model or a person what to do next. */
  readonly message: string;
}

/** Thrown by any stage to end a call, or one of its requests. `invoke` returns it as a `Failure`. */
export class CallError extends Error implements Failure {
  readonly kind: FailureKind;
  readonly code: string;
  /** Whether the request that failed may have reached the server. */
  readonly requestSent: boolean;

  constructor(kind: FailureKind, code: string, message: string, requestSent: boolean = false) {
    super(message);
    this.kind = kind;
    this.code = code;
    this.requestSent = requestSent;
  }
}

/** An option, file or package that the operator must mend. The CLI prints its message without a stack. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Any other error is a fault in the host. */
export function asCallError(error: unknown): CallError {
  if (error instanceof CallError) return error;
  return new CallError("executor", "internal_error", `The host failed: ${messageOf(error)}`);
}
