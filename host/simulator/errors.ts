/** A refusal, answered in the shape of Google's errors. */
export class DriveError extends Error {
  readonly status: number;
  readonly reason: string;

  constructor(status: number, reason: string, message: string) {
    super(message);
    this.status = status;
    this.reason = reason;
  }

  toJSON(): object {
    const { status: code, reason, message } = this;
    return { error: { code, message, errors: [{ domain: "global", reason, message }] } };
  }
}

export function invalid(message: string): DriveError {
  return new DriveError(400, "invalid", message);
}

export function notFound(kind: string, id: string): DriveError {
  return new DriveError(404, "notFound", `${kind} not found: ${id}.`);
}
