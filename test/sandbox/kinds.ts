import { afterAll } from "vitest";
import { createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { type GuestParts, guest } from "../support/components.ts";
import { packageOf, type RunOptions, run } from "./harness.ts";

export const sandbox = createNodeSandbox();
afterAll(() => sandbox.close());

/** Builds a guest, and returns a function that calls it. */
export async function load(execute: string, parts: GuestParts = {}) {
  const source = packageOf(await guest(execute, parts));
  return (options?: RunOptions) => run(sandbox, source, options);
}

/** A module that drops a segment cannot be wiped, which sends it to a worker. */
const FOR_WORKER = '(data $dropped "") (func (data.drop $dropped))';

export const KINDS = [
  { kind: "on the caller's thread", load },
  {
    kind: "in a worker",
    load: (execute: string, parts: GuestParts = {}) =>
      load(execute, { ...parts, fields: `${parts.fields ?? ""} ${FOR_WORKER}` }),
  },
];

export const OK = { ok: true, output: "{}" };

/** Traps unless the condition holds. */
export function demand(condition: string): string {
  return `(if (i32.eqz ${condition}) (then unreachable))`;
}

/** Runs `hostile` only when the parameters are longer than `{}`, so that the same instance can then behave. */
export function onDemand(hostile: string): string {
  return `(if (i32.gt_u (local.get $paramsLength) (i32.const 2)) (then ${hostile}))`;
}

export const HOSTILE = { params: '{"hostile":true}' };
