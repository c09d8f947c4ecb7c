// What one tool may do, taken from what the host will enforce and not from what its author says.

import { isJsonObject, member } from "../../core/common/json.ts";
import { type GateRule, rulesOf, type ToolRules } from "../../core/gate/rules.ts";
import type { CallOrigin, Effect, NetworkTarget, ToolDefinition, Trust } from "../../core/model/definition.ts";
import { originWords } from "../../core/model/site.ts";
import { parseRule } from "../../core/routes/rule-tree.ts";
import { type ParsedRoute, routesOf, wholeTexts } from "../../core/routes/tree.ts";
import { routeWords, ruleWords } from "../../core/routes/words.ts";
import { propertiesOf } from "../../core/schema/shape.ts";
import { createNodeServices } from "../../services/index.ts";

/** What each effect lets a tool do, to follow "it can". */
const EFFECT_WORDS: Readonly<Record<Effect, string>> = {
  read_filesystem: "read local files",
  network: "use the network",
  use_secret: "act as your account",
  dispatch_capability: "call other tools",
  write_filesystem: "write local files",
  delete_filesystem: "delete local files",
  execute_code: "run code",
  spawn_process: "start programs",
  modify_extension: "change installed tools",
  modify_approval: "change approvals",
  modify_budget: "change budgets",
  external_write: "change your data",
  financial: "spend money",
};

const RULE_WORDS: Readonly<Record<GateRule, string>> = {
  run: "runs without asking",
  ask_unless_granted: "asks first",
  ask_always: "asks every time",
  refuse: "is refused",
};

const OTHER_ORIGINS: readonly [CallOrigin, string][] = [
  ["product", "for an app"],
  ["automation", "for a routine"],
];

const SERVICE_WORDS: Readonly<Record<string, string>> = {
  documents: "have the host turn a download into text",
  save: "save a download on this computer, in a folder given with --files",
  upload: "upload a file from this computer, from a folder given with --files",
  relay: "have the host send a download on as an upload",
};

/** Effects that the short report leaves out, since its lines about requests and accounts say more. */
const OBVIOUS_EFFECTS: readonly string[] = ["network", "use_secret", "external_write"];
const NO_POLICY = { disabled: false, origins: {}, limits: {} };
const { services } = createNodeServices({ files: [], home: undefined });

/** Whether it reads or writes, and when a person is asked, under the default policy. */
export function toolVerdict(tool: ToolDefinition, trust: Trust): string {
  const { byOrigin } = toolRules(tool, trust);
  const others = OTHER_ORIGINS.filter(([origin]) => byOrigin[origin] !== "refuse");
  return [
    onlyReads(tool) ? "only reads" : "may change data",
    tool.sensitive && "gives access or cannot be undone",
    tool.visibility === "model" ? RULE_WORDS[byOrigin.loop_run] : "is not offered to a model",
    ...others.map(([origin, words]) => `${RULE_WORDS[byOrigin[origin]]} ${words}`),
  ]
    .filter(Boolean)
    .join("; ");
}

export function onlyReads(tool: ToolDefinition): boolean {
  // What a service of another host does, such as an editor's, cannot be seen from here.
  return toolRules(tool, "installed").readOnly && Object.keys(tool.services).every((alias) => member(services, alias));
}

/** One line for each thing that it may do. With `full`, no permission is left out, so versions can be compared. */
export function toolFacts(tool: ToolDefinition, full: boolean): string[] {
  const routes = routesOf(tool).map((route) => routeWords(route, full) + withheldWords(route, tool));
  const targets = tool.networkTargets.map(hostOf);
  const reach = tool.routes
    ? targets.map((host) => `follow a redirect to ${host}, without your account`)
    : [...tool.credentials.map((need) => new URL(need.audience).host), ...targets].map(
        (host) => `send any request to ${host}`,
      );
  const uses = Object.entries(tool.services).map(([alias, settings]) => {
    const words = member(SERVICE_WORDS, alias) ?? `use the application's "${alias}" service`;
    return Object.keys(settings).length > 0 ? `${words} ${ruleWords(parseRule(settings))}` : words;
  });
  const effects = tool.effects.filter((effect) => full || !OBVIOUS_EFFECTS.includes(effect));
  const declared = effects.length > 0 ? [`it says it can ${effects.map((e) => EFFECT_WORDS[e]).join(", ")}`] : [];
  return [...new Set([...routes, ...reach, ...uses, ...declared, ...(full ? finePrint(tool) : [])])];
}

/** Names the arguments that the tool is not given. On the route's line, so that an update that ends this shows. */
function withheldWords(route: ParsedRoute, { withheld = [] }: ToolDefinition): string {
  const names = withheld.filter((name) => wholeTexts(route).includes(name));
  return names.map((name) => `; the tool is not given <${name}>`).join("");
}

export function hostOf({ host_pattern: pattern, port }: NetworkTarget): string {
  return pattern === "*" ? "any server" : pattern + (port && port !== 443 ? `:${port}` : "");
}

function finePrint({ credentials, ids, inputSchema, maxRequestBytes }: ToolDefinition): string[] {
  const parameters = Object.entries(propertiesOf(inputSchema));
  return [
    ...credentials.map(
      ({ vendor, handle, audience, injection, scopes }) =>
        `sign requests to ${originWords(audience)} with ${handle} of ${vendor}, as ${JSON.stringify(injection)}` +
        (scopes.length > 0 ? `, needing ${scopes.join(", ")}` : ""),
    ),
    ...Object.entries(ids).map(([name, rule]) => `take <${name}> as an id: ${JSON.stringify(rule)}`),
    ...parameters.flatMap(([name, schema]) =>
      isJsonObject(schema) && "default" in schema
        ? `take <${name}> as ${JSON.stringify(schema.default)} by default`
        : [],
    ),
    ...(maxRequestBytes === undefined ? [] : [`send at most ${maxRequestBytes} bytes a request`]),
  ];
}

function toolRules(tool: ToolDefinition, trust: Trust): ToolRules {
  return rulesOf(tool, trust, NO_POLICY, services);
}
