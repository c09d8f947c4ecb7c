import { printable, printableJson, truncate } from "../../core/common/text.ts";
import type { ApprovalRequest } from "../../core/gate/approval.ts";
import { LOCAL_USER } from "../../core/model/call.ts";
import type { Effect, Origin } from "../../core/model/definition.ts";

/** What each effect lets a tool do, to follow "It can". */
export const EFFECT_WORDS: Readonly<Record<Effect, string>> = {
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

const ORIGIN_WORDS: Readonly<Record<Origin, string>> = {
  loop_run: "a model",
  product: "an app",
  automation: "a routine",
};

/**
 * The question, as lines of plain text that are safe to show. The arguments are whole, and the shortest come last,
 * next to the answer, so that a long one cannot push them out of sight.
 */
export function approvalQuestion(request: ApprovalRequest): string {
  const byLength = Object.entries(request.arguments)
    .map((entry) => ({ entry, screens: Math.floor(JSON.stringify(entry[1]).length / 500) }))
    .sort((a, b) => b.screens - a.screens);
  const who = [request.account, request.user === LOCAL_USER ? undefined : `(user ${request.user})`].filter(Boolean);
  const lines = [
    `Allow ${request.tool}?`,
    `Description: ${truncate(request.description.replace(/\s+/g, " "), 300)}`,
    `Asked by: ${ORIGIN_WORDS[request.origin]}`,
    who.length > 0 && `Account: ${who.join(" ")}`,
    request.effects.length > 0 && `It can: ${request.effects.map((effect) => EFFECT_WORDS[effect]).join(", ")}`,
    request.sensitive && "Take care: this gives access, or cannot be undone.",
  ];
  const heading = lines.flatMap((line) => (line ? printable(line) : [])).join("\n");
  const args = `Arguments: ${printableJson(Object.fromEntries(byLength.map(({ entry }) => entry)))}`;
  return byLength[0]?.screens ? `${heading}\n${args}\n${heading}` : `${heading}\n${args}`;
}
