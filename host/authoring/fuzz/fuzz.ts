import fc from "fast-check";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";
import type { Sandbox } from "../../core/sandbox/sandbox.ts";
import type { Case } from "./case.ts";
import { casesFor } from "./generators/cases.ts";
import { createJudge, type Finding, type Judge, toolOf } from "./judge.ts";
import { learn } from "./learning/corpus.ts";
import { type Vocabulary, vocabularyOf } from "./learning/vocabulary.ts";
import { Rig } from "./rig.ts";

interface FuzzOptions {
  readonly seed: number;
  /** For each tool. Calls made while learning, repeating or shrinking are not counted. */
  readonly cases: number;
  /** Default: all. */
  readonly tools?: readonly string[] | undefined;
  /** Cases to start from, for a tool whose replies must fit its arguments too well to be guessed. */
  readonly known?: readonly Case[];
  /** Hears of a tool after each round of its cases. */
  readonly onProgress?: (report: ToolReport) => void;
}

export interface ToolReport {
  readonly tool: string;
  cases: number;
  succeeded: number;
  /** The routes and services that no case has reached. */
  readonly unreached: Set<string>;
  /** At most one for each check, shrunk. */
  readonly findings: Finding[];
}

/** After each round, the cases that went a new way join the seeds. */
const ROUND = 250;
const MAX_SHRINKING_MS = 10_000;

/** Yields each tool's report when its cases are done. The same package and seed give the same cases. */
export async function* fuzz(subject: Package, sandbox: Sandbox, options: FuzzOptions): AsyncIterable<ToolReport> {
  const tools = options.tools?.map((name) => toolOf(subject, name)) ?? subject.definition.tools;
  const vocabulary = vocabularyOf(await subject.component());
  const rig = new Rig(subject, sandbox);
  for (const tool of tools) yield await fuzzTool(tool, await createJudge(rig, subject, tool), vocabulary, options);
}

/** Runs one case again. */
export async function replay(subject: Package, sandbox: Sandbox, fuzzCase: Case): ReturnType<Judge> {
  return (await createJudge(new Rig(subject, sandbox), subject, toolOf(subject, fuzzCase.tool)))(fuzzCase);
}

async function fuzzTool(
  tool: ToolDefinition,
  judge: Judge,
  vocabulary: Vocabulary,
  { seed, cases, known = [], onProgress }: FuzzOptions,
): Promise<ToolReport> {
  const findings: Finding[] = [];
  const isNew = ({ check }: Finding): boolean => !findings.some((known) => known.check === check);
  // Each hang costs a whole CPU budget or deadline, so the first one ends the tool's turn.
  const hangs = (): boolean => findings.some(({ check }) => check === "hang");

  const own = known.filter((each) => each.tool === tool.id);
  const corpus = await learn(tool, vocabulary, seed, own, async (fuzzCase) => {
    const judged = await judge(hangs() ? { ...fuzzCase, declined: true } : fuzzCase);
    findings.push(...judged.findings.filter(isNew));
    return judged.observation;
  });
  const report: ToolReport = { tool: tool.id, cases: 0, succeeded: 0, unreached: corpus.unreached, findings };
  const tryCase = async (fuzzCase: Case): Promise<Finding | undefined> => {
    const { observation, findings: found } = await judge(fuzzCase);
    report.cases++;
    if (observation.result.ok) report.succeeded++;
    if (found.length === 0) corpus.offer(fuzzCase, observation);
    for (const name of [...observation.answered, ...observation.handedOn]) report.unreached.delete(name);
    return found.find(isNew);
  };
  const casesFrom = casesFor(tool, vocabulary);
  for (let round = 0; report.cases < cases && !hangs(); round++) {
    const runs = { seed: seed ^ Math.imul(round, 0x9e3779b1), numRuns: Math.min(ROUND, cases - report.cases) };
    const found = await firstFinding(casesFrom(corpus.seeds), runs, tryCase, judge);
    if (found) findings.push(found);
    onProgress?.(report);
  }
  return report;
}

/** Tries cases until one gives a finding, and then looks for the smallest that fails the same check. */
async function firstFinding(
  cases: fc.Arbitrary<Case>,
  runs: { readonly seed: number; readonly numRuns: number },
  tryCase: (fuzzCase: Case) => Promise<Finding | undefined>,
  judge: Judge,
): Promise<Finding | undefined> {
  let found: Finding | undefined;
  let shrinkUntil = 0;
  const holds = async (fuzzCase: Case): Promise<boolean> => {
    if (!found) {
      found = await tryCase(fuzzCase);
      shrinkUntil = performance.now() + MAX_SHRINKING_MS;
      return !found;
    }
    if (performance.now() > shrinkUntil) return true;
    const smaller = (await judge(fuzzCase)).findings.find(({ check }) => check === found?.check);
    found = smaller ?? found;
    return !smaller;
  };
  const { failed, errorInstance } = await fc.check(fc.asyncProperty(cases, holds), runs);
  if (failed && !found) throw errorInstance;
  return found;
}
