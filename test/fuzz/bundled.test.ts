import { expect, it } from "vitest";
import { encodeCase } from "../../host/authoring/fuzz/case.ts";
import { fuzz } from "../../host/authoring/fuzz/fuzz.ts";
import { bundledNames, loadBundled } from "../../host/node/packages/bundled.ts";
import { createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { EDITING_CASES } from "./editing-cases.ts";
import { OFFICE_CASES } from "./office-cases.ts";

const known = [...EDITING_CASES, ...OFFICE_CASES];
/** A tool declares these to say what it may touch. Nothing calls them. */
const SCOPES = ["editor.surroundings", "editor.whole_document"];

it.each(bundledNames())(
  "a short pass finds nothing in %s, reaches every route, and sees every tool succeed",
  async (name) => {
    const subject = loadBundled(name);
    const reports = [];
    for await (const report of fuzz(subject, createNodeSandbox(), { seed: 1, cases: 100, known })) reports.push(report);
    const replays = reports
      .flatMap(({ findings }) => findings)
      .map((f) => `${f.problem} --replay ${encodeCase(f.case)}`);
    expect(replays).toEqual([]);
    const missed = reports.flatMap(({ tool, unreached }) => [...unreached].map((name) => [tool, name]));
    expect(missed.filter(([, name]) => !SCOPES.includes(name))).toEqual([]);
    expect(reports.filter(({ succeeded }) => succeeded > 0).map(({ tool }) => tool)).toEqual(
      subject.definition.tools.map(({ id }) => id),
    );
  },
  // One test covers all of a package, and Drive has fifty tools.
  300_000,
);
