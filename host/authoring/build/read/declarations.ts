// Finds the routes and services that a project declares, and replaces each call with a constant.

import type * as Ast from "assemblyscript";
import type { JsonObject } from "../../../core/common/json.ts";
import type { Route } from "../../../core/model/definition.ts";
import { table } from "../../../core/model/format.ts";
import { METHODS } from "../../../core/model/methods.ts";
import { parseRoute, SPREAD } from "../../../core/routes/tree.ts";
import type { DeclaredRoute, PackageOptions } from "../model.ts";
import { routeOptions, text } from "../options.ts";
import { evaluate, evaluateAs } from "./constants.ts";
import { declarationsOf, lookUp, walk } from "./names.ts";
import { mistake, SDK, type SourceFile, type Sources } from "./sources.ts";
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
        declarations.set(node, { kind, file, node, name, number, route, parsed: parseRoute(name, route, []) });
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

type DeclarationKind = "action" | "definePackage" | "route" | "service";

/** Which of the SDK's declarations a node calls, if any. */
function declarationKind(sources: Sources, file: SourceFile, node: Ast.Node | null): DeclarationKind | undefined {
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
function replace(file: SourceFile, node: Ast.Node, text: string): void {
  const { start, end } = node.range;
  file.edits.push({ start, end, text: text + file.text.slice(start, end).replace(/[^\n]/g, "") });
}

const TARGET = new RegExp(String.raw`^(${METHODS.join("|")}) (https://[a-z0-9.-]+(?::\d+)?)?(/(?:[^\s?#]|\{#)*)$`);
const BODIES = ["json", "form", "text", "parts"];

function readRoute(sources: Sources, file: SourceFile, call: Ast.CallExpression, shared: PackageOptions): Route {
  const [target, optionsNode] = call.args;
  const written = `${target && evaluate(sources, file, target)}`;
  const [, method, origin = shared.origin, path] = TARGET.exec(written) ?? [];
  if (/^\w+ https:\/\/[^/]*\{/.test(written)) {
    const advice =
      'For a server that differs by person, write origin: "https://{site}" in package.ts, and only the path here.';
    throw mistake(file, call, `A route's host cannot be an argument. ${advice}`);
  }
  if (!method) {
    throw mistake(
      file,
      call,
      'A route starts with a method and a path, as in "GET /files/{file_id}". A whole URL is https, and a query is an option.',
    );
  }
  if (/[{}]/.test(`${path}`.replace(/\{[^{}]+\}/g, "")))
    throw mistake(file, call, "A brace in the path has no partner.");
  if (!origin) throw mistake(file, call, "Give a whole URL here, or an `origin` in package.ts.");
  const options = (optionsNode ? evaluateAs(sources, file, optionsNode, routeOptions) : {}) as JsonObject;
  const parts = (options.parts ?? []) as JsonObject[];
  const bodyCount = (holder: JsonObject): number => BODIES.filter((kind) => kind in holder).length;
  if (bodyCount(options) > (method === "GET" || method === "HEAD" ? 0 : 1) || parts.some((it) => bodyCount(it) !== 1)) {
    throw mistake(file, call, "A write may have one of json, form, text and parts; a part has one of the first three.");
  }
  if (options.redirects && method !== "GET" && method !== "HEAD") {
    throw mistake(file, call, "Only a read follows redirects.");
  }
  if (!URL.canParse(origin)) throw mistake(file, call, `${origin} is not a valid origin.`);
  options.headers = [shared.headers ?? {}, options.headers ?? {}].flat();
  for (const holder of [options, ...parts]) {
    for (const key of ["query", "headers", "form"]) mergeNames(holder, key);
  }
  return { method, url: origin + path, ...options } as Route;
}

function mergeNames(holder: JsonObject, key: string): void {
  if (!(key in holder)) return;
  const given = [holder[key]].flat() as (JsonObject | string)[];
  const entries = given.flatMap((names) => Object.entries(typeof names === "string" ? { [SPREAD]: names } : names));
  holder[key] = Object.fromEntries(
    entries.map(([name, rule]) => [key === "headers" ? name.toLowerCase() : name, rule]),
  );
  if (entries.length === 0 && key !== "form") delete holder[key];
}
