// The cases that new ones are made from: one for each way in which a call has been seen to go.
import fc from "fast-check";
import { isJsonObject } from "../../../core/common/json.ts";
import type { ToolDefinition } from "../../../core/model/definition.ts";
import type { Case } from "../case.ts";
import type { Seed } from "../generators/cases.ts";
import { validParams } from "../generators/schema.ts";
import type { Observation } from "../observation.ts";
import { guessParams, guessReplies } from "./guess.ts";
import { type Run, repair } from "./repair.ts";
import { paramVariants, replyVariants } from "./variants.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MAX_SEEDS = 100;
const SAMPLED_PARAMS = 60;
const MAX_PAIRED_TRIALS = 10_000;

class Corpus {
  readonly #ways = new Map<string, Seed & { readonly ok: boolean }>();
  /** The routes and services that no seed reaches. */
  readonly unreached: Set<string>;
  /** Each seed that was the first to reach a route or a service, whether or not it succeeded. */
  readonly firsts: Seed[] = [];

  constructor({ routes, services }: ToolDefinition) {
    this.unreached = new Set(Object.keys({ ...routes, ...services }));
  }

  /** The seeds to draw from. Successes count three times, since they reach the most code. */
  get seeds(): Seed[] {
    return [...this.#ways.values()].flatMap((seed) => (seed.ok ? [seed, seed, seed] : seed));
  }

  /** The first seed, and a success for each sequence of replies. It also yields those that are added meanwhile. */
  *worthVarying(): Iterable<Seed> {
    const sequences = new Set<string>();
    for (const seed of this.#ways.values()) {
      const sequence = `${seed.ok} ${[...new Set(seed.answered)]}`;
      if (sequences.has(sequence) || (!seed.ok && sequences.size > 0)) continue;
      sequences.add(sequence);
      yield seed;
    }
  }

  /** As `worthVarying`, starting with those that were hardest to find, and so lie deepest. */
  *newestFirst(): Iterable<Seed> {
    const given = new Set<Seed>();
    for (;;) {
      const seed = [...this.worthVarying()].findLast((each) => !given.has(each));
      if (!seed) return;
      given.add(seed);
      yield seed;
    }
  }

  /** Keeps a case that went a new way, and says whether it did. */
  offer({ tool, params, replies, raw, fault }: Case, { result, answered, handedOn, guest }: Observation): boolean {
    // An error status is worth keeping only where it leads to a route that nothing else does.
    const leadsOn = fault?.kind === "status" && answered.some((name) => this.unreached.has(name));
    const isClean = raw === undefined && (!fault || leadsOn) && guest !== undefined && !guest.stopped;
    if (this.#ways.size > 0 && (!isClean || this.#ways.size >= MAX_SEEDS)) return false;
    const members = result.ok && isJsonObject(result.output) ? Object.keys(result.output).slice(0, 20) : [];
    const way = JSON.stringify([[...new Set(answered)], handedOn, result.ok ? members : result.error.code]);
    if (this.#ways.has(way)) return false;
    const seed = { fuzzCase: { tool, params, replies, fault }, answered, ok: result.ok };
    this.#ways.set(way, seed);
    const reached = [...answered, ...handedOn].filter((name) => this.unreached.delete(name));
    if (reached.length > 0) this.firsts.push(seed);
    return true;
  }
}

/** Finds replies with which the examples succeed, and then those that send the tool down its other branches. */
export async function learn(
  tool: ToolDefinition,
  vocabulary: Vocabulary,
  seed: number,
  known: readonly Case[],
  run: Run,
): Promise<Corpus> {
  const corpus = new Corpus(tool);
  const mend = async (start: Case): Promise<Case> => {
    const mended = await repair(start, run);
    corpus.offer(mended, await run(mended));
    return mended;
  };
  const vary = async (from: Seed): Promise<number> => {
    const variants = replyVariants(from, tool, vocabulary);
    for (const variant of variants) {
      const observation = await run(variant);
      // Mending one that got no further would only undo the change.
      const leadsOn = observation.answered.some((name) => !from.answered.includes(name));
      if (corpus.offer(variant, observation) && leadsOn) await mend(variant);
    }
    return variants.length;
  };
  for (const fuzzCase of known) corpus.offer(fuzzCase, await run(fuzzCase));
  const everyParam = guessParams(tool, vocabulary);
  const examples = tool.examples.map((example) => example.arguments);
  const nearExamples = examples.flatMap((params) => paramVariants(params, everyParam));
  const sampled = fc.sample(validParams(tool, vocabulary), { seed, numRuns: SAMPLED_PARAMS });
  let replies: Case["replies"] = guessReplies(tool, vocabulary);
  const tried = new Set<string>();
  for (const params of [...examples, ...nearExamples, ...sampled]) {
    const start = { tool: tool.id, params, replies };
    const { result, answered, handedOn } = await run(start);
    const way = JSON.stringify([answered, handedOn, result.ok || result.error.code]);
    if (!tried.has(way)) ({ replies } = await mend(start));
    tried.add(way);
  }
  for (const found of corpus.worthVarying()) await vary(found);
  // A fallback route may need two replies changed: one to choose the usual route, and one to make that fail.
  for (const found of corpus.firsts) if (corpus.unreached.size > 0) await vary(found);
  // What is left may need a parameter and a reply changed together.
  let trials = 0;
  for (const { fuzzCase, answered } of corpus.newestFirst()) {
    for (const params of paramVariants(fuzzCase.params, everyParam)) {
      if (corpus.unreached.size === 0 || trials >= MAX_PAIRED_TRIALS) return corpus;
      trials += await vary({ fuzzCase: { ...fuzzCase, params }, answered });
    }
  }
  return corpus;
}
