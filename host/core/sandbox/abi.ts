// The canonical ABI of wit/tool.wit: how each value lies in a guest's memory.
import { WIT_FAILURE_KINDS } from "../common/failure.ts";
import type { Limits } from "../common/limits.ts";
import { decodeExact, decodeText } from "../common/text.ts";
import { checkSize } from "./faults.ts";
import type { GuestMemory } from "./memory.ts";
import type { GuestHttpRequest, GuestHttpResult, GuestRequest, GuestResponse, GuestServiceResult } from "./sandbox.ts";
import { caseAt, MAX_LOG_LENGTH, witKind } from "./sandbox.ts";

type Span = [pointer: number, length: number];
export type ExecuteArguments = [...params: Span, hasContext: number, ...context: Span];
export type ServiceArguments = [...alias: Span, ...params: Span, result: number];
// biome-ignore format: one parameter a line
export type HttpArguments = [
  ...method: Span,
  ...url: Span,
  ...headers: Span,
  hasBody: number, ...body: Span,
  hasTimeout: number, timeoutMs: number,
  result: number,
];

const BOOLEANS = [false, true];

export function lowerRequest(memory: GuestMemory, request: GuestRequest): ExecuteArguments {
  return [...memory.lower(request.params), 1, ...memory.lower(request.context)];
}

export function liftResponse(memory: GuestMemory, pointer: number, limits: Limits): GuestResponse {
  const at = memory.record(pointer, 32);
  const isSet = (offset: number): boolean => caseAt(BOOLEANS, memory.u8(at + offset));
  const string = (offset: number): string => {
    const bytes = memory.view(memory.u32(at + offset), memory.u32(at + offset + 4));
    checkSize("output", bytes.length, limits);
    return decodeExact(bytes);
  };
  if (!isSet(0)) return { ok: true, output: string(4) };
  const kind = caseAt(WIT_FAILURE_KINDS, memory.u8(at + 4));
  return {
    ok: false,
    error: { kind, ...(isSet(8) && { code: string(12) }), ...(isSet(20) && { message: string(24) }) },
  };
}

export function liftLogLine(memory: GuestMemory, pointer: number, length: number): string {
  const bytes = memory.view(pointer, length);
  return bytes.length > MAX_LOG_LENGTH ? decodeText(bytes.subarray(0, MAX_LOG_LENGTH)) : decodeExact(bytes);
}

export function liftArgument(memory: GuestMemory, pointer: number, length: number, limits: Limits): string {
  return decodeExact(viewArgument(memory, pointer, length, limits));
}

function viewArgument(memory: GuestMemory, pointer: number, length: number, limits: Limits): Uint8Array {
  const bytes = memory.view(pointer, length);
  checkSize("request", bytes.length, limits);
  return bytes;
}

export function liftHttpRequest(memory: GuestMemory, flat: HttpArguments, limits: Limits): GuestHttpRequest {
  return {
    method: liftArgument(memory, flat[0], flat[1], limits),
    url: liftArgument(memory, flat[2], flat[3], limits),
    headersJson: liftArgument(memory, flat[4], flat[5], limits),
    body: caseAt(BOOLEANS, flat[6]) ? viewArgument(memory, flat[7], flat[8], limits).slice() : undefined,
    timeoutMs: caseAt(BOOLEANS, flat[9]) ? flat[10] >>> 0 : undefined,
  };
}

export function lowerHttpResult(memory: GuestMemory, pointer: number, result: GuestHttpResult): void {
  const at = memory.record(pointer, 36);
  memory.setU32(at, result.ok ? 0 : 1);
  if (result.ok) {
    memory.setU32(at + 4, result.status);
    memory.store(at + 8, result.headersJson);
    memory.store(at + 16, result.body);
  } else {
    memory.setU32(at + 4, WIT_FAILURE_KINDS.indexOf(witKind(result.error.kind)));
    memory.setU32(at + 8, 1);
    memory.store(at + 12, result.error.code);
    memory.setU32(at + 20, 1);
    memory.store(at + 24, result.error.message);
    memory.setU32(at + 32, result.error.requestSent ? 1 : 0);
  }
}

export function lowerServiceResult(memory: GuestMemory, pointer: number, result: GuestServiceResult): void {
  const at = memory.record(pointer, 12);
  memory.setU32(at, result.ok ? 0 : 1);
  memory.store(at + 4, result.json);
}

export function lowerNoString(memory: GuestMemory, pointer: number): void {
  memory.setU32(memory.record(pointer, 12), 0);
}
