import { resolve } from "node:path";
import { instantiate } from "@assemblyscript/loader";
import { messageOf } from "../../core/common/failure.ts";
import { compileModule } from "./compile/module.ts";
import { sourceFiles } from "./project.ts";
import { readPackageSource } from "./read/package.ts";
import { SDK, Sources } from "./read/sources.ts";
import { loadToolchain } from "./toolchain.ts";

export interface UnitTestResult {
  /** The test's file, relative to the project. */
  readonly file: string;
  readonly name: string;
  /** Why it failed, with files and lines. Absent if it passed. */
  readonly failure?: string;
}

/** The host that a unit test sees. */
const ABI = {
  log: (): void => {},
  nowMillis: (): bigint => BigInt(Date.now()),
  secretExists: (): number => 0,
  httpRequest: needsHost,
  toolInvoke: needsHost,
};

/** Runs each exported function of the project's `*.unit.ts` files, in an instance of its own. */
export async function runUnitTests(projectDir: string = "."): Promise<UnitTestResult[]> {
  const paths = sourceFiles(resolve(projectDir), /\.unit\.ts$/);
  if (paths.length === 0) return [];
  const toolchain = await loadToolchain(projectDir);
  const sources = new Sources(projectDir, toolchain);
  sources.sdk("testing");
  const tests = paths
    .map((path) => sources.load(path))
    .flatMap((file) =>
      file.statements.flatMap((node) =>
        node instanceof sources.ast.FunctionDeclaration && sources.is(node, "Export")
          ? [{ file: `${file.name}.ts`, name: node.name.text }]
          : [],
      ),
    );
  const model = readPackageSource(projectDir, sources);
  const compilation = { toolchain, projectDir, sources, model, debug: true };
  const binary = await compileModule(compilation, entryOf(tests), (text) => text);
  const module = await WebAssembly.compile(binary as Uint8Array<ArrayBuffer>);
  return Promise.all(tests.map(async (test, index) => ({ ...test, ...(await runTest(module, `run${index}`)) })));
}

function entryOf(tests: readonly UnitTestResult[]): string {
  const runners = tests.map(
    ({ file, name }, index) => `
      import { ${name} as test${index} } from ${JSON.stringify(`./${file.slice(0, -".ts".length)}`)};
      export function run${index}(): string | null {
        const failure = failureOf(test${index});
        return failure ? failure.message : null;
      }`,
  );
  return `import { failureOf } from "./${SDK}/testing";${runners.join("")}\n`;
}

async function runTest(module: WebAssembly.Module, name: string): Promise<Pick<UnitTestResult, "failure">> {
  try {
    const { exports } = await instantiate<Record<string, () => number>>(module, { abi: ABI });
    const message = exports[name]?.();
    return message ? { failure: exports.__getString(message) } : {};
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

function needsHost(): never {
  throw new Error("A unit test has no network and no services. Test this with createHarness.");
}
