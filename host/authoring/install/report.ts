// The pages on which a person decides. A package's own words are cut short, quoted and made printable.
import { canonicalJson } from "../../core/common/json.ts";
import { printable, truncate } from "../../core/common/text.ts";
import type { Package, PackageDefinition, ToolDefinition } from "../../core/model/definition.ts";
import { cautionsOf, countsOf, reachOf } from "./package-facts.ts";
import { toolFacts, toolVerdict } from "./tool-facts.ts";

const LEGEND =
  "<name> is a value given in the call, which you see when you are asked. The host refuses any other request.";

/** What a package may do. What matters most comes last, next to the question, where a long list cannot hide it. */
export function report({ definition, trust }: Package, options: { from?: string; full?: boolean } = {}): string {
  const { id, name, version, description, digest, tools, leftOut } = definition;
  const { from, full = false } = options;
  const toolLines = tools.flatMap((tool) => [
    `${tool.id}: ${toolVerdict(tool, trust)}`,
    `  ${quote(full ? tool.description : tool.description.replace(/(?<=\.)\s.*/s, ""), full ? 5000 : 160)}`,
    ...toolFacts(tool, full).map((fact) => `  - ${fact}`),
  ]);
  return page([
    [`${id}: ${quote(name, 60)}, version ${quote(version, 30)}`, [quote(description, 300)]],
    [`Tools (${LEGEND})`, toolLines],
    ["Left out", leftOut],
    [
      `In short, ${id}`,
      [
        ...(from === undefined ? [] : [`Comes from ${from}.`]),
        `Has ${tools.length} ${tools.length === 1 ? "tool" : "tools"}: ${countsOf(definition)}.`,
        ...reachOf(definition),
        `Has the digest ${digest}`,
      ],
    ],
    ["Take care", cautionsOf(definition).map((caution) => `! ${caution}`)],
  ]);
}

/** What an update changes. Permissions are compared in full, so that none can widen unseen. */
export function changes(before: Package, after: Package): string {
  const [old, next] = [permissionsOf(before), permissionsOf(after)];
  const lines = [...new Set([...next.keys(), ...old.keys()])].flatMap((subject) => {
    const [was = [], is = []] = [old.get(subject), next.get(subject)];
    const edits = [...only(was, is).map((fact) => `  - ${fact}`), ...only(is, was).map((fact) => `  + ${fact}`)];
    if (!next.has(subject)) return [`${subject} is removed`];
    return edits.length === 0 ? [] : [old.has(subject) ? subject : `${subject} is new`, ...edits];
  });
  const versions = `from ${quote(before.definition.version, 30)} to ${quote(after.definition.version, 30)}`;
  return page([
    [`Changes in permissions, ${versions}`, lines.length > 0 ? lines : ["None."]],
    ["Other changes", otherChanges(before.definition, after.definition)],
  ]);
}

function permissionsOf({ definition, trust }: Package): Map<string, string[]> {
  const signIn = Object.entries(definition.auth).flatMap(([vendor, recipe]) =>
    Object.entries(recipe).map(([name, value]) => `Signs in to ${vendor} with ${name} ${canonicalJson(value)}`),
  );
  const rate = `Sends at most ${definition.requestsPerMinute ?? "the host's limit of"} requests a minute.`;
  return new Map([
    ["The package", [...reachOf(definition), ...signIn, rate]],
    ...definition.tools.map((tool): [string, string[]] => [
      tool.id,
      [toolVerdict(tool, trust), ...toolFacts(tool, true)],
    ]),
  ]);
}

function otherChanges(before: PackageDefinition, after: PackageDefinition): string[] {
  const changed = (what: string, pick: (tool: ToolDefinition) => unknown): string[] =>
    after.tools.flatMap((tool) => {
      const old = before.tools.find(({ id }) => id === tool.id);
      return old && canonicalJson(pick(old)) !== canonicalJson(pick(tool)) ? `${tool.id} has ${what}.` : [];
    });
  return [
    ...(before.componentDigest === after.componentDigest ? [] : ["Its code has changed."]),
    ...changed("new text for the model to read", (tool) => [tool.description, tool.prompt, tool.examples]),
    ...changed("a new schema", (tool) => [tool.inputSchema, tool.outputSchema]),
  ];
}

function only(facts: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return facts.filter((fact) => !known.has(fact));
}

function quote(text: string, maxLength: number): string {
  return JSON.stringify(truncate(text.replace(/\s+/g, " ").trim(), maxLength));
}

/** Lays out sections. Runs of spaces are closed up, or a package could make its text look like a line of ours. */
function page(sections: readonly (readonly [string, readonly string[]])[]): string {
  return sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) =>
      [title, ...lines.map((line) => `  ${line}`)]
        .map((line) => printable(line).replace(/(?<=\S)\s+/g, " "))
        .join("\n"),
    )
    .join("\n\n");
}
