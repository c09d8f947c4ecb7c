import type * as Ast from "assemblyscript";
import type { ClassType } from "../model.ts";
import { docComment } from "../read/comments.ts";
import { declarationsOf, walk } from "../read/names.ts";
import { isOwn, isPlainLibrary, lineAt, SDK, type SourceFile, type Sources, specifier } from "../read/sources.ts";

type Edit = SourceFile["edits"][number];

/** The text that the compiler sees. Every line stays where it was, so its messages point at the source. */
export function rewritten(sources: Sources, file: SourceFile, classes: readonly ClassType[], debug: boolean): string {
  const marks = debug && isOwn(file) ? callSiteMarks(sources, file) : [];
  const paths = [...file.imports].map(([{ range }, target]) => ({
    start: range.start,
    end: range.end,
    text: JSON.stringify(specifier(file.name, target.name)),
  }));
  const text = [
    ...marks,
    ...paths,
    ...(isPlainLibrary(file) ? [] : [lazyConstants, decorators, heapArrays, raises].flatMap((it) => it(sources, file))),
    ...file.edits,
  ]
    .sort((left, right) => left.start - right.start)
    .reduceRight((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), file.text);
  const importOf = (name: string, from: string): string =>
    `import { ${name} as __${name} } from ${JSON.stringify(specifier(file.name, `${SDK}/${from}`))};`;
  return [
    text,
    ...(file.edits.length > 0 ? [importOf("Route", "http/route"), importOf("Service", "service")] : []),
    ...(marks.length > 0 ? [importOf("noteCallSite", "failure")] : []),
    ...classes.filter((type) => type.file === file).map(({ name }) => `export { ${name} as __${name} };`),
  ].join("\n");
}

function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** Marks constants to be compiled only if code uses them. Many are for the build alone, and some have no type. */
function lazyConstants(sources: Sources, file: SourceFile): Edit[] {
  const { VariableStatement, LiteralExpression, BinaryExpression, IdentifierExpression } = sources.ast;
  const isPlain = (node: Ast.DeclarationStatement): boolean =>
    sources.is(node, "Const") &&
    [LiteralExpression, BinaryExpression, IdentifierExpression].some(
      (kind) => (node as Ast.VariableDeclaration).initializer instanceof kind,
    );
  return file.statements
    .filter((node) => node instanceof VariableStatement && declarationsOf(sources, [node]).every(isPlain))
    .map((node) => insertion(node.range.start, "@lazy "));
}

/** Turns `@inline` and `@global` in a doc comment into decorators, which TypeScript tools refuse on a function. */
function decorators(sources: Sources, file: SourceFile): Edit[] {
  return file.statements
    .filter((node) => node instanceof sources.ast.FunctionDeclaration)
    .flatMap((node) => {
      const { tags } = docComment(file, node, true);
      return ["inline", "global"].filter((tag) => tags.has(tag)).map((tag) => insertion(node.range.start, `@${tag} `));
    });
}

/** Moves top-level arrays to the heap. As static data, they would keep one call's changes for the next. */
function heapArrays(sources: Sources, file: SourceFile): Edit[] {
  const { ClassDeclaration, ArrayLiteralExpression } = sources.ast;
  const declarations = declarationsOf(sources, file.statements).flatMap((node) =>
    node instanceof ClassDeclaration ? node.members.filter((member) => sources.is(member, "Static")) : [node],
  ) as Ast.VariableDeclaration[];
  return declarations.flatMap(({ type, initializer }) => {
    const written = type?.range.toString();
    if (!(initializer instanceof ArrayLiteralExpression) || written?.startsWith("StaticArray")) return [];
    return [
      insertion(initializer.range.start, "("),
      insertion(initializer.range.end, `${written ? ` as ${written.replace(/\|\s*null/, "")}` : ""}).slice()`),
    ];
  });
}

/** Makes `throw failure` raise it. That goes in an error's message, the only part that the compiler evaluates. */
function raises(sources: Sources, file: SourceFile): Edit[] {
  return nodesOf(sources, file).flatMap((node) =>
    node instanceof sources.ast.ThrowStatement &&
    !/^new (Range|Type|Syntax|URI)?Error\b/.test(node.value.range.toString())
      ? [insertion(node.value.range.start, "new Error(("), insertion(node.value.range.end, ").raise())")]
      : [],
  );
}

function callSiteMarks(sources: Sources, file: SourceFile): Edit[] {
  const { BlockStatement, SwitchCase } = sources.ast;
  return nodesOf(sources, file)
    .flatMap((node) => (node instanceof BlockStatement || node instanceof SwitchCase ? node.statements : []))
    .map(({ range }) => {
      const site = JSON.stringify(` at ${file.name}.ts:${lineAt(file.text, range.start)}`);
      return insertion(range.start, `;__noteCallSite(${site}); `);
    });
}

function nodesOf(sources: Sources, file: SourceFile): Ast.Node[] {
  const nodes: Ast.Node[] = [];
  for (const statement of file.statements) walk(sources, statement, (node) => nodes.push(node));
  return nodes;
}
