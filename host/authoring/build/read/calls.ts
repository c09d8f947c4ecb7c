import type * as Ast from "assemblyscript";
import { lookUp } from "./names.ts";
import { mistake, SDK, type SourceFile, type Sources } from "./sources.ts";

export type DeclarationKind = "action" | "definePackage" | "route" | "service";

/** Which of the SDK's declarations a node calls, if any. */
export function declarationKind(
  sources: Sources,
  file: SourceFile,
  node: Ast.Node | null,
): DeclarationKind | undefined {
  const { CallExpression, IdentifierExpression } = sources.ast;
  if (!(node instanceof CallExpression && node.expression instanceof IdentifierExpression)) return undefined;
  const found = lookUp(sources, file, node.expression.text);
  return found?.file.name === `${SDK}/declarations` ? (found.node.name.text as DeclarationKind) : undefined;
}

/** The argument of a file's one `action(…)` or `definePackage(…)`, which the compiler is then not shown. */
export function takeOptions(sources: Sources, file: SourceFile, kind: DeclarationKind): Ast.Expression | undefined {
  const [call, second] = file.statements
    .flatMap((statement) => (statement instanceof sources.ast.ExpressionStatement ? [statement.expression] : []))
    .filter((node): node is Ast.CallExpression => declarationKind(sources, file, node) === kind);
  if (second) throw mistake(file, second, `A file calls ${kind}() once.`);
  if (!call) return undefined;
  if (call.args.length !== 1) throw mistake(file, call, `${kind}() takes one object.`);
  replace(file, call, "");
  return call.args[0];
}

/** Puts other text in a node's place, and keeps every later line where it was. */
export function replace(file: SourceFile, node: Ast.Node, text: string): void {
  const { start, end } = node.range;
  file.edits.push({ start, end, text: text + file.text.slice(start, end).replace(/[^\n]/g, "") });
}
