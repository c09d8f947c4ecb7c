import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { encodeText } from "../../core/common/text.ts";
import { parsePackage } from "../../node/packages/parse.ts";
import { compileComponent } from "./compile/component.ts";
import { componentPath, documentsOf } from "./emit/documents.ts";
import { readPackageSource } from "./read/package.ts";
import { Sources } from "./read/sources.ts";
import { checkServices } from "./services.ts";
import { loadToolchain } from "./toolchain.ts";

export interface BuildOptions {
  /** Makes a fault in the tool name the files and lines that it came through. */
  readonly debug?: boolean | undefined;
}

export interface BuiltPackage {
  readonly id: string;
  readonly folder: string;
  readonly actions: readonly string[];
  readonly componentBytes: number;
}

/** What a build writes, and so may replace. */
const OUTPUTS = ["manifest.toml", "toolcell.json", "types.d.ts", "wasm", "schemas", "prompts"];

/**
 * Builds the project's package.ts and actions/ into the package folder `outDir`, the same byte for byte wherever
 * it runs. A mistake in the source is a `SetupError` that names its file and line, and leaves `outDir` as it was.
 */
export async function buildPackage(
  projectDir: string,
  outDir: string,
  options: BuildOptions = {},
): Promise<BuiltPackage> {
  const present = existsSync(outDir) ? readdirSync(outDir).filter((name) => OUTPUTS.includes(name)) : [];
  if (present.length > 0 && !present.includes("toolcell.json")) {
    throw new SetupError(`${outDir} holds ${present.join(", ")}, which a build did not write. Name another folder.`);
  }
  const toolchain = await loadToolchain(projectDir);
  const sources = new Sources(projectDir, toolchain);
  const model = readPackageSource(projectDir, sources);
  for (const action of model.actions) checkServices(action);
  const component = await compileComponent({ toolchain, projectDir, sources, model, debug: options.debug ?? false });
  const files = new Map([...documentsOf(model)].map(([path, text]) => [path, encodeText(text)]));
  files.set(componentPath(model.options), component);
  await parsePackage(files, "named").catch((error) => {
    throw new SetupError(`package.ts:1: A host would refuse this package. ${messageOf(error)}`);
  });

  for (const name of present) rmSync(join(outDir, name), { recursive: true });
  for (const [path, content] of files) {
    mkdirSync(dirname(join(outDir, path)), { recursive: true });
    writeFileSync(join(outDir, path), content);
  }
  const actions = model.actions.map((action) => action.name);
  return { id: model.options.id, folder: outDir, actions, componentBytes: component.length };
}
