// A grant's terms, as a person types and reads them.

import { reduceIds } from "../../core/call/ids.ts";
import { fromByteString } from "../../core/common/bytes.ts";
import { SetupError } from "../../core/common/failure.ts";
import { isJsonObject, type Json, type JsonObject, member } from "../../core/common/json.ts";
import { parseJson } from "../../core/common/parse.ts";
import { parseBounded } from "../../core/common/strict-json.ts";
import { decodeText } from "../../core/common/text.ts";
import type { ToolDefinition } from "../../core/model/definition.ts";
import { propertiesOf } from "../../core/schema/shape.ts";
import type { GrantTerms } from "./grants.ts";

/** Reads `name=value` pairs as the gate would see them. Undefined if the tool lacks one of the names. */
export async function argumentsFor(tool: ToolDefinition, pairs: readonly string[]): Promise<JsonObject | undefined> {
  const properties = propertiesOf(tool.inputSchema);
  const values = new Map<string, Json>();
  for (const pair of pairs) {
    const [, name, text = ""] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(pair) ?? [];
    if (name === undefined || values.has(name)) throw new SetupError("Give each --arg once, as name=value.");
    const schema = member(properties, name);
    if (!isJsonObject(schema)) return undefined;
    const isText = [schema.type ?? "string"].flat().includes("string");
    values.set(name, isText ? text : await parseJson(text, `--arg ${name}`));
  }
  const args = Object.fromEntries(values);
  reduceIds(args, tool);
  return args;
}

/** Reads what `grantCommand` wrote after `--rest`: arguments that are unsafe in a shell, and absent ones as `null`. */
export function parseRest(code: string): JsonObject {
  try {
    const rest = parseBounded(decodeText(fromByteString(atob(code))));
    if (isJsonObject(rest)) return rest;
  } catch {
    // Reported below, as for any other value.
  }
  throw new SetupError("--rest is damaged. Copy the whole command from the refusal.");
}

export function describeGrant(tool: string, { account, arguments: args = {}, within, expiresAt }: GrantTerms): string {
  const values = Object.entries(args).map(([name, value]) =>
    value === null ? `${name} is absent` : `${name}=${JSON.stringify(value)}`,
  );
  return [
    `${tool} for ${account === undefined ? "any account" : `the account ${account}`}`,
    values.length > 0 ? `when ${values.join(" and ")}` : "with any arguments",
    ...(within ? [`within ${within.join(" or ")}`] : []),
    `until ${expiresAt === undefined ? "revoked" : new Date(expiresAt).toISOString()}`,
  ].join(", ");
}
