// A grant's terms, as a person types and reads them.

import { fromByteString } from "../common/bytes.ts";
import { SetupError } from "../common/failure.ts";
import { isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import { parseJson } from "../common/parse.ts";
import { parseBounded } from "../common/strict-json.ts";
import { decodeText } from "../common/text.ts";
import type { ToolDefinition } from "../domain/definition.ts";
import { reduceIds } from "../runtime/ids.ts";
import { propertiesOf } from "../schema/shape.ts";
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

/** Reads what `grantCommand` wrote after `--rest`: arguments that no shell takes plainly, and absent ones as `null`. */
export function parseRest(code: string): JsonObject {
  try {
    const rest = parseBounded(decodeText(fromByteString(atob(code))));
    if (isJsonObject(rest)) return rest;
  } catch {
    // Reported below, as for any other value.
  }
  throw new SetupError("--rest is damaged. Copy the whole command from the refusal.");
}

export function describeGrant(tool: string, { account, arguments: args = {}, expiresAt }: GrantTerms): string {
  const values = Object.entries(args).map(([name, value]) =>
    value === null ? `${name} is absent` : `${name}=${JSON.stringify(value)}`,
  );
  return [
    `${tool} for ${account === undefined ? "any account" : `the account ${account}`}`,
    values.length > 0 ? `when ${values.join(" and ")}` : "with any arguments",
    `until ${expiresAt === undefined ? "revoked" : new Date(expiresAt).toISOString()}`,
  ].join(", ");
}
