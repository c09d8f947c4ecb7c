import { SetupError } from "../../core/common/failure.ts";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";
import { compileToolChecks } from "../../core/schema/tool-checks.ts";
import type { Case } from "./case.ts";
import type { Observation } from "./observation.ts";
import { ORACLES } from "./oracles/oracles.ts";
import { carriedState } from "./oracles/state.ts";
import type { Rig } from "./rig.ts";

export interface Finding {
  readonly check: keyof typeof ORACLES | "state";
  readonly problem: string;
  readonly case: Case;
}

export type Judge = (fuzzCase: Case) => Promise<{ observation: Observation; findings: Finding[] }>;

export function toolOf({ definition }: Package, name: string): ToolDefinition {
  const tool = definition.tools.find(({ id }) => id === name || id === `${definition.id}.${name}`);
  if (!tool) throw new SetupError(`${definition.id} has no tool "${name}".`);
  return tool;
}

/** Runs a tool's cases and puts each before every oracle. */
export async function createJudge(rig: Rig, subject: Package, tool: ToolDefinition): Promise<Judge> {
  const { output: checkOutput } = await compileToolChecks(subject, tool);
  return async (fuzzCase) => {
    const observation = await rig.run(fuzzCase);
    const evidence = { ...observation, fuzzCase, tool, checkOutput };
    const findings: Finding[] = [];
    const note = (check: string, problem: string | undefined): void => {
      if (problem !== undefined) findings.push({ check: check as Finding["check"], problem, case: fuzzCase });
    };
    for (const [check, oracle] of Object.entries(ORACLES)) note(check, oracle(evidence));
    if (fuzzCase.repeated && findings.length === 0) note("state", await carriedState(rig, fuzzCase));
    return { observation, findings };
  };
}
