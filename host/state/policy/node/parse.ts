import { SetupError } from "../../../core/common/failure.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../core/common/json.ts";
import type { Package } from "../../../core/model/definition.ts";
import { checkDocument, parseToml } from "../../../node/packages/documents.ts";
import { matchesPattern, parsePattern, restoreDot } from "../pattern.ts";
import type { PolicyFile } from "../policy.ts";

export async function parsePolicy(text: string, source: string, packages: readonly Package[]): Promise<PolicyFile> {
  const document = (await parseToml(text, source)) as JsonObject;
  const ids = packages.flatMap(({ definition }) => definition.tools.map(({ id }) => id));
  const tables = isJsonObject(document.tools)
    ? Object.entries(document.tools).flatMap((entry) => byPattern(entry, ids))
    : undefined;
  const tidy = tables ? { ...document, tools: Object.fromEntries(tables) } : document;
  const policy = await checkDocument<PolicyFile>(tidy, "policy.v1.json", source, text);
  const patterns = tables?.map(([pattern]) => pattern) ?? [];
  for (const [index, pattern] of patterns.entries()) {
    const fault = patterns.indexOf(pattern) < index ? "is given twice" : faultIn(pattern, packages);
    if (fault === undefined) continue;
    const lastWord = pattern.slice(pattern.lastIndexOf(".") + 1);
    const line = text.split("\n").findLastIndex((each) => each.split("#")[0]?.toLowerCase().includes(lastWord)) + 1;
    throw new SetupError(`${source}: the tool ${JSON.stringify(pattern)} ${fault} (near line ${line}).`);
  }
  return policy;
}

/** Names a table by its pattern. TOML reads `[tools.google-drive.delete_file]`, unquoted, as a table in a table. */
function byPattern([name, table]: [string, Json], ids: readonly string[]): [string, Json][] {
  const pattern = restoreDot(parsePattern(name), ids);
  if (/[.*]/.test(pattern) || !isJsonObject(table) || !Object.values(table).every(isJsonObject))
    return [[pattern, table]];
  return Object.entries(table).map(([action, inner]) => [`${pattern}.${parsePattern(action)}`, inner]);
}

/** What is wrong with a pattern, so that a misspelling leaves no tool enabled. One for an unloaded package is fine. */
function faultIn(pattern: string, packages: readonly Package[]): string | undefined {
  if (!/^[a-z0-9_.*-]+$/.test(pattern) || !/[.*]/.test(pattern))
    return 'must be written "package.action" or "package.*"';
  const tools = packages.flatMap(({ definition }) => definition.tools);
  if (tools.some((tool) => matchesPattern(pattern, tool.id))) return undefined;
  const loose = (name: string): string => name.replace(/[_-]/g, "");
  const meant = tools.find((tool) => matchesPattern(loose(pattern), loose(tool.id)));
  const owner = packages.find(({ definition, refusal }) => !refusal && pattern.startsWith(`${definition.id}.`));
  if (meant) return `matches nothing. Spell it as in "${meant.id}"`;
  return owner && `matches nothing in ${owner.definition.id}. \`toolcell list\` shows its tools`;
}
