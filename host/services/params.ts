// Readers for what a guest sends, none of which is trusted.
import { CallError } from "../core/common/failure.ts";
import { isJsonObject, type JsonObject, member } from "../core/common/json.ts";
import { encodeText } from "../core/common/text.ts";
import type { OutboundRequest } from "../core/egress/egress.ts";

export function optionalText(params: JsonObject, name: string): string | undefined {
  const value = member(params, name) ?? undefined;
  return value === undefined || typeof value === "string" ? value : refuse(name, "a string");
}

export function requiredText(params: JsonObject, name: string): string {
  return optionalText(params, name) ?? refuse(name, "a string");
}

export function optionalCount(params: JsonObject, name: string): number | undefined {
  const value = member(params, name) ?? undefined;
  if (value === undefined) return undefined;
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? value : refuse(name, "0 or more");
}

export function requiredObject(params: JsonObject, name: string): JsonObject {
  const value = member(params, name);
  return isJsonObject(value) ? value : refuse(name, "an object");
}

/** Reads `{ method, url, headers, body? }`. */
export function requiredRequest(params: JsonObject, name: string): OutboundRequest {
  const request = requiredObject(params, name);
  const headers = requiredObject(request, "headers");
  const body = optionalText(request, "body");
  return {
    method: requiredText(request, "method"),
    url: requiredText(request, "url"),
    headers: Object.fromEntries(Object.keys(headers).map((key) => [key, requiredText(headers, key)])),
    body: body === undefined ? undefined : encodeText(body),
  };
}

export function refuse(name: string, expected: string): never {
  throw new CallError("input", "invalid_service_call", `The service parameter "${name}" must be ${expected}.`);
}
