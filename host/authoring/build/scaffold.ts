import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { SetupError } from "../../core/common/failure.ts";
import { bundledNames } from "../../node/packages/bundled.ts";
import { shippedPath } from "../../node/paths.ts";
import { sourceFiles } from "./project.ts";

/** The id that the template is written with. */
const PLACEHOLDER = "my-tools";

/** The id of a package in this folder, which is the folder's name. Throws if a project cannot start there. */
export function newPackageId(folder: string): string {
  const id = basename(resolve(folder));
  if (!/^[a-z][a-z0-9_-]{0,63}$/.test(id)) {
    throw new SetupError(`"${id}" cannot be a package's id. Use lower-case letters, digits, - and _, as in my-tools.`);
  }
  if (bundledNames().includes(id)) throw new SetupError(`${id} comes with Toolcell. Choose another name.`);
  if (existsSync(folder) && readdirSync(folder).some((name) => name !== ".git")) {
    throw new SetupError(`${folder} is not empty.`);
  }
  return id;
}

/** Writes a template into a new folder, with what all projects have, and any more `files`, by path. */
export function createProject(
  folder: string,
  template: "package" | "generated" = "package",
  files: ReadonlyMap<string, string> = new Map(),
): void {
  const id = newPackageId(folder);
  for (const [path, text] of [...templateFiles("common", id), ...templateFiles(template, id), ...files]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

function templateFiles(name: string, id: string): [path: string, text: string][] {
  const template = shippedPath("templates", name);
  return sourceFiles(template, /\./).map((source) => {
    // npm would drop or obey files with some of these names, so the template holds them under others.
    const path = relative(template, source)
      .replace(/\.template$/, "")
      .replace(/^dot\./, ".");
    const text = readFileSync(source, "utf8").replaceAll(PLACEHOLDER, id);
    return [path, path === "package.json" ? withDependencies(text) : text];
  });
}

/**
 * The project links to this copy of Toolcell, and takes the tools that this copy is tested with.
 * It links to Toolcell's Binaryen too, or the compiler would bring a second one of 100 MB.
 */
function withDependencies(text: string): string {
  const { assemblyscript, vitest } = JSON.parse(readFileSync(shippedPath("package.json"), "utf8")).devDependencies;
  const link = (...path: string[]): string => `file:${shippedPath(...path).replaceAll(sep, "/")}`;
  const devDependencies = { assemblyscript, binaryen: link("dist", "vendor", "binaryen"), toolcell: link(), vitest };
  return `${JSON.stringify({ ...JSON.parse(text), devDependencies }, null, 2)}\n`;
}
