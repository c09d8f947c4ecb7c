// AssemblyScript has no exceptions. The build turns `throw failure` into `failure.raise()`, and adds
// "if `pending` is set, return" after every call that may raise.

/** In the order of the WIT enum `error-kind`. */
export enum FailureKind {
  AuthRequired,
  Input,
  OutputTooLarge,
  Executor,
  NetworkDenied,
  Client,
  OperationFailed,
}

const MAX_MESSAGE_LENGTH: i32 = 512;

let pending: Failure | null = null;

/** Throw one to end the call. `code` is for programs; `message` tells a model or a person what to do next. */
export class Failure {
  constructor(
    readonly kind: FailureKind,
    readonly code: string,
    public message: string,
  ) {
    this.message = shortened(message);
  }

  /** @internal */
  raise(): string {
    pending = this;
    return "";
  }
}

export function invalidParameters(message: string): Failure {
  return new Failure(FailureKind.Input, "invalid_parameters", message);
}

export function malformedReply(message: string): Failure {
  return new Failure(FailureKind.OperationFailed, "malformed_reply", `The reply cannot be used: ${message}`);
}

/** Takes the failure that the last call raised. The build adds no checks to a function that calls this. */
export function caught(): Failure | null {
  const failure = pending;
  pending = null;
  return failure;
}

/** Replaces AssemblyScript's `abort`. */
export function trap(message: string | null, _file: string | null, _line: u32, _column: u32): void {
  new Failure(
    FailureKind.Executor,
    "guest_trap",
    `The tool has a fault: ${message ? message : "assertion failed"}`,
  ).raise();
}

// A debug build adds calls to the next four (host/authoring/build/compile/call-sites.ts).

export function noteCallSite(site: string): void {
  const failure = pending;
  if (failure && failure.kind === FailureKind.Executor) failure.message = shortened(failure.message + site);
}

export function checkDivisor32(divisor: i32): i32 {
  return assert(divisor, "division by zero");
}

export function checkDivisor64(divisor: i64): i64 {
  return assert(divisor, "division by zero");
}

export function reachedUnreachable(): void {
  throw new Error("unreachable code was reached");
}

function shortened(message: string): string {
  return message.length <= MAX_MESSAGE_LENGTH ? message : `${message.substring(0, MAX_MESSAGE_LENGTH - 1)}…`;
}
