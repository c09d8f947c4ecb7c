import { existsSync, readFileSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import type * as Ast from "assemblyscript";
import { SetupError } from "../../../core/common/failure.ts";
import { decodeText } from "../../../core/common/text.ts";
import { shippedPath } from "../../../node/paths.ts";
import { reworded } from "../messages.ts";
import type { Toolchain } from "../toolchain.ts";

export const SDK: string = "~sdk";
export const GENERATED: string = `${SDK}/generated`;
const SDK_SPECIFIER = /^toolcell\/guest\/sdk(?:\/(.+))?$/;
/** Editors see declarations.d.ts. The compiler needs only the names, since every call is replaced. */
const DECLARATIONS = ["action", "definePackage", "route", "service"].map(
  (name) => `export function ${name}(): void {}`,
);

type Modifier = "Const" | "Export" | "Get" | "Private" | "Protected" | "Static";

export interface SourceFile {
  /** What the compiler calls it: the same wherever the project lies, and without `.ts`. */
  readonly name: string;
  readonly path: string;
  readonly text: string;
  readonly statements: readonly Ast.Statement[];
  /** The files that it imports, by the literal that names each. The standard library is left to the compiler. */
  readonly imports: Map<Ast.StringLiteralExpression, SourceFile>;
  /** Changes to make before compiling. None moves a line. */
  readonly edits: { readonly start: number; readonly end: number; readonly text: string }[];
}

/** Whether a file is the project's own, and not the SDK's or a library's. */
export function isOwn({ name }: SourceFile): boolean {
  return !name.startsWith(`${SDK}/`) && !name.split("/").includes("node_modules");
}

/** Whether a file is a library's, written without the SDK. The build reads its classes, and leaves its code alone. */
export function isPlainLibrary(file: SourceFile): boolean {
  const isSdk = ({ name }: SourceFile): boolean => name.startsWith(`${SDK}/`);
  return !isOwn(file) && !isSdk(file) && ![...file.imports.values()].some(isSdk);
}

/** A message as editors and terminals link it, with the line that it is about. */
export function located(file: Pick<SourceFile, "name" | "text">, line: number, message: string): string {
  const code = file.text.split("\n")[line - 1]?.trim() ?? "";
  return `${file.name}.ts:${line}: ${reworded(message, code)}\n    ${code}`;
}

export function lineAt(text: string, position: number): number {
  return text.slice(0, position).split("\n").length;
}

export function mistake(file: SourceFile, node: Pick<Ast.Node, "range">, message: string): SetupError {
  return new SetupError(located(file, lineAt(file.text, node.range.start), message));
}

/** The specifier with which one of the compiler's files imports another. */
export function specifier(from: string, to: string): string {
  return `./${posix.relative(posix.dirname(`/${from}`), `/${to}`)}`;
}

/** A project's files and the SDK's, parsed. */
export class Sources {
  readonly files: Map<string, SourceFile> = new Map();
  readonly ast: Toolchain["ast"];
  private readonly root: string;
  private readonly sdkRoot: string = shippedPath("guest", "sdk");

  constructor(projectDir: string, toolchain: Toolchain) {
    this.root = resolve(projectDir);
    this.ast = toolchain.ast;
  }

  sdk(name: string): SourceFile {
    return this.load(join(this.sdkRoot, `${name}.ts`));
  }

  /** Whether a declaration has a modifier. The compiler's enum is `const` only in its types. */
  is(node: Ast.DeclarationStatement, modifier: Modifier): boolean {
    return node.is((this.ast as unknown as { CommonFlags: Record<Modifier, number> }).CommonFlags[modifier]);
  }

  /** Reads a file and all that it imports. */
  load(path: string): SourceFile {
    const name = this.nameOf(path);
    const known = this.files.get(name);
    if (known) return known;
    const text = name === `${SDK}/declarations` ? DECLARATIONS.join("\n") : name === GENERATED ? "" : readSource(path);
    const file: SourceFile = { name, path, text, statements: this.parse(name, text), imports: new Map(), edits: [] };
    this.files.set(name, file);
    for (const statement of file.statements) {
      const imports = statement instanceof this.ast.ImportStatement || statement instanceof this.ast.ExportStatement;
      if (imports && statement.path) this.loadImport(file, statement, statement.path);
    }
    return file;
  }

  private loadImport(file: SourceFile, statement: Ast.Statement, literal: Ast.StringLiteralExpression): void {
    const sdk = SDK_SPECIFIER.exec(literal.value);
    const isLibrary = !sdk && !literal.value.startsWith(".");
    const bases = sdk
      ? [join(this.sdkRoot, sdk[1] ?? "index")]
      : (isLibrary ? moduleFolders(dirname(file.path)) : [dirname(file.path)]).map((it) => resolve(it, literal.value));
    const candidates = bases.map((it) => it.replace(/\.ts$/, "")).flatMap((base) => [base, join(base, "index")]);
    const found = candidates.find((path) => existsSync(`${path}.ts`) || (!isLibrary && existsSync(`${path}.d.ts`)));
    if (!found && isLibrary) return;
    const base = candidates[0];
    if (!found && this.nameOf(`${base}.ts`) !== GENERATED) {
      throw mistake(file, literal, `There is no file "${literal.value}".`);
    }
    const isNamespace = statement instanceof this.ast.ImportStatement && statement.namespaceName;
    const target = this.load(`${found ?? base}.ts`);
    if (isNamespace && !isPlainLibrary(target)) {
      throw mistake(
        file,
        statement,
        "Import by name, not with `* as`, so that the build can tell what an action uses.",
      );
    }
    file.imports.set(literal, target);
  }

  private nameOf(path: string): string {
    const inSdk = path.startsWith(this.sdkRoot + sep);
    const segments = relative(inSdk ? this.sdkRoot : this.root, path.slice(0, -".ts".length)).split(sep);
    return [...(inSdk ? [SDK] : []), ...segments.map((segment) => (segment === ".." ? "~up" : segment))].join("/");
  }

  private parse(name: string, text: string): Ast.Statement[] {
    const parser = new this.ast.Parser();
    parser.parseFile(text, `${name}.ts`, true);
    const fault = parser.diagnostics.find((diagnostic) => this.ast.isError(diagnostic));
    if (fault) throw new SetupError(located({ name, text }, lineAt(text, fault.range?.start ?? 0), fault.message));
    return parser.sources[0]?.statements ?? [];
  }
}

/** Where Node would look for a package from this folder, nearest first. */
function moduleFolders(folder: string): string[] {
  return [join(folder, "node_modules"), ...(dirname(folder) === folder ? [] : moduleFolders(dirname(folder)))];
}

/** Reads a source file, to the same text from any editor and any checkout. */
function readSource(path: string): string {
  return decodeText(readFileSync(path)).replaceAll("\r\n", "\n");
}
