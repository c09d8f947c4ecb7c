// Which top-level declaration a name means, and which ones a declaration mentions.
import type * as Ast from "assemblyscript";
import type { SourceFile, Sources } from "./sources.ts";

export interface Declared<Node = Ast.DeclarationStatement> {
  readonly file: SourceFile;
  readonly node: Node;
}

/** Members of a node that hold a name being declared or a member's name, and so refer to nothing. */
const NOT_REFERENCES: ReadonlySet<string> = new Set(["range", "property", "names", "decorators", "next"]);

export function declarationsOf(sources: Sources, statements: readonly Ast.Node[]): Ast.DeclarationStatement[] {
  return statements.flatMap((statement) => {
    if (statement instanceof sources.ast.VariableStatement) return statement.declarations;
    return statement instanceof sources.ast.DeclarationStatement ? [statement] : [];
  });
}

export function lookUp(sources: Sources, file: SourceFile, name: string): Declared | undefined {
  const node = declarationsOf(sources, file.statements).find((declaration) => declaration.name.text === name);
  if (node) return { file, node };
  for (const statement of file.statements) {
    if (!(statement instanceof sources.ast.ImportStatement)) continue;
    const imported = statement.declarations?.find((declaration) => declaration.name.text === name);
    const from = file.imports.get(statement.path);
    if (imported && from) return lookUpExport(sources, from, imported.foreignName.text);
  }
  return undefined;
}

export function lookUpExport(sources: Sources, file: SourceFile, name: string): Declared | undefined {
  for (const statement of file.statements) {
    if (!(statement instanceof sources.ast.ExportStatement)) continue;
    const local = statement.members
      ? statement.members.find((it) => it.exportedName.text === name)?.localName.text
      : name;
    if (local === undefined) continue;
    if (!statement.path) return lookUp(sources, file, local);
    const from = file.imports.get(statement.path);
    const found = from && lookUpExport(sources, from, local);
    if (found) return found;
  }
  const found = lookUp(sources, file, name);
  return found?.file === file && sources.is(found.node, "Export") ? found : undefined;
}

/** Visits every node under `node`, with its ancestors, innermost first. */
export function walk(
  sources: Sources,
  node: Ast.Node,
  visit: (node: Ast.Node, ancestors: readonly Ast.Node[]) => void,
  ancestors: readonly Ast.Node[] = [],
): void {
  visit(node, ancestors);
  const { Node, IdentifierExpression } = sources.ast;
  const inner = [node, ...ancestors];
  for (const [key, value] of Object.entries(node)) {
    if (NOT_REFERENCES.has(key) || (key === "name" && value instanceof IdentifierExpression)) continue;
    for (const child of [value].flat()) if (child instanceof Node) walk(sources, child, visit, inner);
  }
}

/** The top-level declaration that an identifier means, unless a parameter or a local hides it. */
export function referenced(
  sources: Sources,
  file: SourceFile,
  node: Ast.Node,
  ancestors: readonly Ast.Node[],
): Declared | undefined {
  if (!(node instanceof sources.ast.IdentifierExpression)) return undefined;
  const hidden = ancestors.some((scope) => localsOf(sources, scope).some((local) => local.name.text === node.text));
  return hidden ? undefined : lookUp(sources, file, node.text);
}

/** All that a declaration mentions, directly or through others, in the order met. */
export function reachableFrom(sources: Sources, start: Declared<Ast.Node>): Declared<Ast.Node>[] {
  const found = new Map<Ast.Node, Declared<Ast.Node>>([[start.node, start]]);
  for (const { file, node } of found.values()) {
    if (isCore(file)) continue;
    walk(sources, node, (child, ancestors) => {
      const target = referenced(sources, file, child, ancestors);
      if (target && !found.has(target.node)) found.set(target.node, target);
    });
  }
  return [...found.values()];
}

/** Whether a file is part of the SDK and declares no routes or services. */
export function isCore(file: SourceFile): boolean {
  return /^~sdk\/(?!services\/)/.test(file.name);
}

function localsOf(sources: Sources, scope: Ast.Node): readonly { name: Ast.IdentifierExpression }[] {
  const { ast } = sources;
  if (scope instanceof ast.FunctionDeclaration) return scope.signature.parameters;
  if (scope instanceof ast.BlockStatement || scope instanceof ast.SwitchCase) {
    return declarationsOf(sources, scope.statements);
  }
  return scope instanceof ast.ForStatement && scope.initializer ? declarationsOf(sources, [scope.initializer]) : [];
}
