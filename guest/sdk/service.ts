import { hostInvoke } from "./abi";
import { Span } from "./bytes";
import { Failure, FailureKind } from "./failure";
import { decode, Json, shapeOf, tryDecode } from "./json/value";

/** What `service(…)` gives. It takes no memory: its address is that of its alias. */
@unmanaged
export class Service<Params, Result> {
  /** The service's failure becomes the call's. */
  call(params: Params): Result {
    return this.attempt(params).value;
  }

  attempt(params: Params): Outcome<Result> {
    const alias = changetype<string>(this);
    const reply = hostInvoke(alias, Json.from<Params>(params));
    return new Outcome<Result>(reply.json, reply.ok ? null : failureOf(alias, reply.json));
  }
}

export class Outcome<Result> {
  /** `failure` has the code `service_unavailable` in a host that does not offer the service. */
  constructor(
    private json: Span,
    readonly failure: Failure | null,
  ) {}

  /** Throws the failure, if there is one. */
  get value(): Result {
    const failure = this.failure;
    if (failure) throw failure;
    return load<Result>(decode(this.json, shapeOf<Result>()));
  }
}

class ServiceFailure {
  kind!: string;
  code!: string;
  message!: string;
}

const KIND_NAMES: StaticArray<string> = [
  "auth_required",
  "input",
  "output_too_large",
  "executor",
  "network_denied",
  "client",
];

/** Other hosts refuse every service, in plain text. */
function failureOf(alias: string, text: Span): Failure {
  const failure = tryDecode<ServiceFailure>(text);
  if (!failure) {
    const message = `This needs the host service "${alias}", which this host does not offer.`;
    return new Failure(FailureKind.OperationFailed, "service_unavailable", message);
  }
  const kind = KIND_NAMES.indexOf(failure.kind);
  return new Failure(kind < 0 ? FailureKind.OperationFailed : kind, failure.code, failure.message);
}
