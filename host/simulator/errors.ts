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

/** A refusal from the Docs or Sheets API, which have no `errors` list. `reason` is a status such as `NOT_FOUND`. */
export class EditorError extends DriveError {
  readonly #detail: string | undefined;

  constructor(status: number, reason: string, message: string, detail?: string) {
    super(status, reason, message);
    this.#detail = detail;
  }

  override toJSON(): object {
    const details = this.#detail && [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: this.#detail }];
    return { error: { code: this.status, message: this.message, status: this.reason, details } };
  }
}

export function invalid(message: string): DriveError {
  return new DriveError(400, "invalid", message);
}

export function notFound(kind: string, id: string): DriveError {
  return new DriveError(404, "notFound", `${kind} not found: ${id}.`);
}
