// Converts between jco's values and the host's. A component declares its own types, so each value is checked.
import { WIT_FAILURE_KINDS } from "../../../core/common/failure.ts";
import type { Limits } from "../../../core/common/limits.ts";
import { checkSize } from "../../../core/sandbox/faults.ts";
import type { GuestHttpResult, GuestResponse, GuestServiceResult } from "../../../core/sandbox/sandbox.ts";
import {
  caseAt,
  HOST_INTERFACE,
  LOG_LEVELS,
  MAX_LOG_LENGTH,
  MAX_LOG_LINES,
  witKind,
} from "../../../core/sandbox/sandbox.ts";
import type { ImportCall } from "../protocol.ts";

const JCO_KINDS = WIT_FAILURE_KINDS.map(jcoKind);

function jcoKind(kind: string): string {
  return kind.replaceAll("_", "-");
}

function wrongType(): never {
  throw new Error("its types differ from the WIT's");
}

function sizedString(value: unknown, what: "request" | "output", limits: Limits): string {
  if (typeof value !== "string") wrongType();
  checkSize(what, Buffer.byteLength(value), limits);
  return value;
}

export function hostImports(ask: (question: ImportCall) => unknown, limits: Limits): object {
  const string = (value: unknown): string => sizedString(value, "request", limits);
  let logLines = 0;
  const host = {
    log(level: never, message: unknown): void {
      if (++logLines > MAX_LOG_LINES) return;
      if (typeof message !== "string") wrongType();
      ask({ name: "log", args: [caseAt(LOG_LEVELS, LOG_LEVELS.indexOf(level)), message.slice(0, MAX_LOG_LENGTH)] });
    },
    nowMillis: () => BigInt(Date.now()),
    workspaceRead: () => undefined,
    secretExists: (name: unknown) => ask({ name: "secretExists", args: [string(name)] }),
    httpRequest(method: unknown, url: unknown, headers: unknown, body: unknown, timeoutMs: unknown): object {
      if (body !== undefined && !(body instanceof Uint8Array)) wrongType();
      if (timeoutMs !== undefined && typeof timeoutMs !== "number") wrongType();
      checkSize("request", body?.length ?? 0, limits);
      const request = { method: string(method), url: string(url), headersJson: string(headers), body, timeoutMs };
      const result = ask({ name: "httpRequest", args: [request] }) as GuestHttpResult;
      if (result.ok) return { tag: "ok", val: result };
      return { tag: "err", val: { ...result.error, kind: jcoKind(witKind(result.error.kind)) } };
    },
    toolInvoke(alias: unknown, paramsJson: unknown): object {
      const { ok, json } = ask({ name: "toolInvoke", args: [string(alias), string(paramsJson)] }) as GuestServiceResult;
      return { tag: ok ? "ok" : "err", val: json };
    },
  };
  return { [HOST_INTERFACE.replace(/@.*/, "")]: host };
}

export function responseOf(response: unknown, limits: Limits): GuestResponse {
  const { tag, val } = response as { tag?: unknown; val: Record<string, unknown> };
  const string = (value: unknown): string => sizedString(value, "output", limits);
  if (tag === "success") return { ok: true, output: string(val) };
  const error = {
    kind: caseAt(WIT_FAILURE_KINDS, JCO_KINDS.indexOf(val.kind as string)),
    ...(val.code !== undefined && { code: string(val.code) }),
    ...(val.message !== undefined && { message: string(val.message) }),
  };
  return { ok: false, error };
}
