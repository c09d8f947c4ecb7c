import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { SetupError } from "../../core/common/failure.ts";
import { shippedPath } from "../../node/paths.ts";

export interface Toolchain {
  readonly asc: typeof import("assemblyscript/asc");
  /** The compiler's parser and syntax tree. */
  readonly ast: typeof import("assemblyscript");
  readonly binaryen: typeof import("assemblyscript/binaryen").default;
}

/** Finds the compiler or vitest. They are the project's dependencies, so that those who only run tools need neither. */
export function findDependency(projectDir: string, name: string): string {
  const paths = [resolve(projectDir), shippedPath()];
  try {
    return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`, { paths }));
  } catch {
    throw new SetupError(`This needs ${name}. In ${paths[0]}, run: npm install --save-dev ${name}`);
  }
}

export async function loadToolchain(projectDir: string): Promise<Toolchain> {
  const folder = findDependency(projectDir, "assemblyscript");
  const [asc, ast, binaryen] = await Promise.all(
    ["dist/asc.js", "dist/assemblyscript.js", "lib/binaryen.js"].map(
      (file) => import(pathToFileURL(join(folder, file)).href),
    ),
  );
  return { asc, ast, binaryen: binaryen.default };
}
