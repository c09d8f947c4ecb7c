// Finds the routes and services that a project declares, and replaces each call with a constant.
import type * as Ast from "assemblyscript";
import type { JsonObject } from "../../../core/common/json.ts";
import { table } from "../../../core/model/format.ts";
import { parseRoute } from "../../../core/routes/tree.ts";
import type { DeclaredRoute, PackageOptions } from "../model.ts";
import { text } from "../options.ts";
import { declarationKind, replace } from "./calls.ts";
import { evaluateAs } from "./constants.ts";
import { declarationsOf, walk } from "./names.ts";
import { readRoute } from "./routes.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";
import type { Types } from "./types.ts";

/** A top-level `const` that is a route or a service. */
export type Declaration = { readonly file: SourceFile; readonly node: Ast.Node } & (
  | ({ readonly kind: "route" } & DeclaredRoute)
  | { readonly kind: "service"; readonly alias: string; readonly settings: JsonObject }
);

export type Declarations = ReadonlyMap<Ast.Node, Declaration>;

export function readDeclarations(
  sources: Sources,
  files: SourceFile[],
  types: Types,
  options: PackageOptions,
): Declarations {
  const declarations = new Map<Ast.Node, Declaration>();
  for (const file of files) {
    for (const node of declarationsOf(sources, file.statements)) {
      const call = (node instanceof sources.ast.VariableDeclaration ? node.initializer : null) as Ast.CallExpression;
      const kind = declarationKind(sources, file, call);
      if (kind !== "route" && kind !== "service") continue;
      const typeArguments = call.typeArguments ?? [];
      if (typeArguments.length !== (kind === "route" ? 1 : 2) || !call.args[0]) {
        const usage = kind === "route" ? 'route<Reply>("GET /path")' : 'service<Params, Result>("alias")';
        throw mistake(file, call, `Write ${usage}, with Empty where there is no type.`);
      }
      for (const type of typeArguments) types.read(file, type);
      const listed = typeArguments.map((type) => type.range.toString().replace(/\s+/g, " ")).join(", ");
      if (kind === "route") {
        const route = readRoute(sources, file, call, options);
        const name = node.name.text;
        const number = declarations.size + 1;
        declarations.set(node, { kind, file, node, name, number, route, parsed: parseRoute(name, route) });
        replace(file, call, `changetype<__Route<${listed}>>(${number})`);
      } else {
        const alias = evaluateAs(sources, file, call.args[0], text);
        const settings = call.args[1] ? evaluateAs(sources, file, call.args[1], table) : {};
        declarations.set(node, { kind, file, node, alias, settings });
        replace(file, call, `changetype<__Service<${listed}>>(${JSON.stringify(alias)})`);
      }
    }
  }
  return declarations;
}

/** Reads the types that calls decode, and refuses a declaration that the build has not taken. */
export function readCalls(sources: Sources, file: SourceFile, types: Types): void {
  const { ast } = sources;
  for (const statement of file.statements) {
    walk(sources, statement, (node, ancestors) => {
      if (!(node instanceof ast.CallExpression)) return;
      const kind = declarationKind(sources, file, node);
      if (kind && !file.edits.some((edit) => edit.start === node.range.start)) {
        const place = { action: "a file of actions/", definePackage: "package.ts", route: "", service: "" }[kind];
        throw mistake(
          file,
          node,
          `${kind}() belongs ${place ? `at the top level of ${place}` : "in a top-level const"}.`,
        );
      }
      const [type] = node.typeArguments ?? [];
      const isGeneric = ancestors.some((it) => "typeParameters" in it && it.typeParameters);
      const decodes = /^parse$|\.(json|tryJson|as)$/.test(node.expression.range.toString());
      if (type && decodes && !isGeneric) types.read(file, type);
    });
  }
}
