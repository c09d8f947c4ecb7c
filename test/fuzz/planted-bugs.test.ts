import { fileURLToPath } from "node:url";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { fuzz } from "../../host/authoring/fuzz/fuzz.ts";
import { ORACLES } from "../../host/authoring/fuzz/oracles/oracles.ts";
import { Scrubber } from "../../host/core/egress/scrubber.ts";
import { Permits } from "../../host/core/routes/permits.ts";
import { Instance } from "../../host/core/sandbox/instance.ts";
import { loadPackage } from "../../host/node/packages/load.ts";
import { createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { guest, packageFolder, request, succeed, text } from "../support/components.ts";

const planted = temporaryFolder();
const home = temporaryFolder();
const sandbox = createNodeSandbox({ cacheDir: `${home}/cache` });

beforeAll(() => buildPackage(fileURLToPath(new URL("../fixtures/planted", import.meta.url)), planted, { debug: true }));
afterEach(() => vi.restoreAllMocks());

async function reportOn(tool: string, { folder = planted, cases = 1000, seed = 1 } = {}) {
  const subject = await loadPackage(folder, undefined);
  for await (const report of fuzz(subject, sandbox, { seed, cases, tools: [tool] })) return report;
}

const checksOf = (report) => report.findings.map(({ check }) => check);

describe("in a package", () => {
  it("learns the replies of a sound tool, finds nothing, and does the same with the same seed", async () => {
    const report = await reportOn("sound");
    expect(report).toMatchObject({ cases: 1000, findings: [], unreached: new Set() });
    expect(report.succeeded).toBeGreaterThan(150);
    expect(await reportOn("sound")).toEqual(report);
  });

  it.each([
    ["empty_list", "trap", /actions\/empty_list\.ts:7/],
    ["zero_divisor", "trap", /division by zero at actions\/zero_divisor\.ts:11/],
    ["endless_retry", "hang", /may make only 500/],
    ["loose_output", "output", /"karma" must be >= 0/],
    ["stray_request", "route", /notes\/another\/touch/],
  ])("finds the bug in %s", async (tool, check, problem) => {
    expect((await reportOn(tool)).findings).toMatchObject([{ check, problem: expect.stringMatching(problem) }]);
  });

  it("finds a guest that spins, and one that acts on unreadable parameters", async () => {
    const spinning = packageFolder(await guest("(loop $forever (br $forever))"));
    expect(checksOf(await reportOn("run", { folder: spinning }))).toEqual(["hang"]);
    const inputSchema = { type: "object", required: ["id"], properties: { id: { type: "string" } } };
    const careless = packageFolder(await guest(request("GET", "https://api.example.com/a")), { inputSchema });
    expect(checksOf(await reportOn("run", { folder: careless, cases: 200 }))).toEqual(["refusal"]);
  });

  it("shrinks a failure, and prints a command that replays it", async () => {
    const env = { TOOLCELL_HOME: home };
    const found = await toolcell(["fuzz", planted, "--tool", "loose_output", "--seed", "1"], { env });
    expect(found.code).toBe(1);
    expect(found.stdout).toMatch(/params: \{\}\n {2}replies: .*"karma":-1\b.*\n {2}.*toolcell fuzz/);
    const replayed = await toolcell(["fuzz", planted, ...found.stdout.match(/--replay \S+/)[0].split(" ")], { env });
    expect(replayed).toMatchObject({ code: 1, stdout: expect.stringContaining("FAILED output") });
    expect((await toolcell(["fuzz", planted, "--replay", "v1.cut"], { env })).stderr).toContain("not a whole case");
  });
});

describe("in a host with a guard taken out", () => {
  it("sees a request outside the routes", async () => {
    const { admit } = Permits.prototype;
    vi.spyOn(Permits.prototype, "admit").mockImplementation(function (request) {
      return request.method === "POST" ? { writes: true, repeatable: false } : admit.call(this, request);
    });
    const { findings } = await reportOn("stray_request", { cases: 100 });
    expect(findings[0].problem).toMatch(/The host sent POST .*another\/touch, which is outside the tool's routes/);
  });

  it("sees the secret", async () => {
    vi.spyOn(Scrubber.prototype, "add").mockImplementation(() => {});
    expect(checksOf(await reportOn("sound", { cases: 300 }))).toEqual(["secret"]);
  });

  it("sees state that is carried over, and does not mistake the clock for it", async () => {
    const choosing = async (condition: string) =>
      packageFolder(await guest(`(if ${condition} (then ${succeed(text({ other: true }))}))`));
    const remembering = await choosing(
      `(block (result i32) (i32.load (i32.const 512)) (i32.store (i32.const 512) (i32.const 1)))`,
    );
    const timed = await choosing("(i32.and (i32.wrap_i64 (call $now)) (i32.const 1))");
    for (const folder of [remembering, timed]) expect(checksOf(await reportOn("run", { folder }))).toEqual([]);
    vi.spyOn(Instance.prototype, "wipe").mockImplementation(() => {});
    expect(checksOf(await reportOn("run", { folder: remembering }))).toEqual(["state"]);
  });

  it.each([[{ params: {}, declined: true }], [{ params: { action: "x" } }], [{ params: [] }]])(
    "sees %j being run",
    (fuzzCase) => {
      const evidence = { fuzzCase, tool: { inputSchema: {} }, answered: [], result: { ok: false } };
      expect(ORACLES.refusal(evidence)).toBeUndefined();
      expect(ORACLES.refusal({ ...evidence, guest: {} })).toContain("had to refuse");
    },
  );
});
