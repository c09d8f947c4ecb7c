import { isJsonObject } from "../../core/common/json.ts";
import { forgive } from "../functions/forgive.ts";

/** Some clients send a call's `arguments` as null or as the model's JSON text, which the SDK would refuse. */
export function mendCall(message: unknown): void {
  if (!isJsonObject(message) || message.method !== "tools/call" || !isJsonObject(message.params)) return;
  const { params } = message;
  if (!isJsonObject(params.arguments)) params.arguments = forgive(params.arguments || {}, { type: "object" });
}
