import { decimal, decodeSpan, Span, spanOfBytes } from "../bytes";
import { Failure, FailureKind } from "../failure";
import { explainError, isError, unauthorizedCode } from "../generated";
import { decode, Json, shapeOf, tryDecode } from "../json/value";

/** More of a body than fits in a failure's message. */
const QUOTED_BYTES: usize = 2048;

export class Response {
  /** `headers` is a JSON object of strings. Decoded values point into `bytes`, so do not change them. */
  constructor(
    readonly status: i32,
    readonly bytes: Uint8Array,
    private headers: Json | null = null,
  ) {}

  get ok(): bool {
    return this.status >= 200 && this.status < 300;
  }

  /** Names are compared without regard to case. */
  header(name: string): string | null {
    const headers = this.headers;
    if (!headers) return null;
    const values = headers.as<Map<string, string>>();
    const names = values.keys();
    for (let index = 0; index < names.length; index++) {
      if (sameName(names[index], name)) return values.get(names[index]);
    }
    return null;
  }

  /** The body as UTF-8. */
  text(): string {
    return decodeSpan(spanOfBytes(this.bytes));
  }

  /** Decodes the body, or fails with `malformed_reply`. */
  json<T>(): T {
    return load<T>(decode(spanOfBytes(this.bytes), shapeOf<T>()));
  }

  /** Decodes the body, or gives null if it is not a `T`. */
  tryJson<T>(): T | null {
    return tryDecode<T>(spanOfBytes(this.bytes));
  }

  /** Fails unless the status is 2xx, and the package's `isError` finds no failure in the reply. */
  check(): Response {
    if (this.ok && !isError(this)) return this;
    const status = decimal(this.status);
    const explanation = explainError(this);
    const message = explanation ? explanation : `The service answered ${status}. ${this.opening()}`;
    if (this.status === 401) throw new Failure(FailureKind.AuthRequired, unauthorizedCode(), message);
    throw new Failure(FailureKind.Client, this.ok ? "api_error" : `api_status_${status}`, message);
  }

  private opening(): string {
    const start = this.bytes.dataStart;
    return decodeSpan(new Span(start, start + min<usize>(this.bytes.length, QUOTED_BYTES)));
  }
}

// `toLowerCase` would bring all of Unicode's case tables into the component.
function sameName(left: string, right: string): bool {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) {
    if ((left.charCodeAt(index) | 0x20) !== (right.charCodeAt(index) | 0x20)) return false;
  }
  return true;
}
