import { isJsonObject } from "../../core/common/json.ts";
import { forgive } from "../functions/forgive.ts";

/** Makes a call's `arguments` an object before the SDK checks it. Some clients send null, or the model's JSON text. */
export function forgiveCall(message: unknown): void {
  if (!isJsonObject(message) || message.method !== "tools/call" || !isJsonObject(message.params)) return;
  const { params } = message;
  if (!isJsonObject(params.arguments)) params.arguments = forgive(params.arguments || {}, { type: "object" });
}
