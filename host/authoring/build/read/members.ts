import type * as Ast from "assemblyscript";
import type { Json } from "../../../core/common/json.ts";
import type { Member, PackageOptions, Type } from "../model.ts";
import { schemaOf } from "../schemas.ts";
import { docComment, oneLine } from "./comments.ts";
import { checkValue, evaluate } from "./constants.ts";
import type { Declared } from "./names.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";
import { applyTag } from "./tags.ts";

/** The types that cannot be null. */
export const PRIMITIVES: readonly string[] = ["bool", "i32", "u32", "i64", "f64"];

interface TypeReader {
  readonly sources: Sources;
  readonly options: PackageOptions;
  read(file: SourceFile, node: Ast.TypeNode): Type;
}

/** A field or a getter. Nothing for what JSON leaves out, such as a method. */
export function readMember(types: TypeReader, { file, node }: Declared): Member | undefined {
  const { sources, options } = types;
  const { FieldDeclaration, MethodDeclaration } = sources.ast;
  const isPublic = !sources.is(node, "Private") && !sources.is(node, "Protected");
  const computed = node instanceof MethodDeclaration && sources.is(node, "Get") && isPublic;
  if (sources.is(node, "Static") || !(computed || node instanceof FieldDeclaration)) return undefined;
  const typeNode = node instanceof FieldDeclaration ? node.type : node.signature.returnType;
  if (!typeNode || !isPublic) throw mistake(file, node, "A member that JSON holds is public and has a type.");
  const type = types.read(file, typeNode);
  if (typeNode.isNullable && PRIMITIVES.includes(type.kind)) {
    throw mistake(file, node, `An optional ${type.kind} is written Box<${type.kind}> | null.`);
  }
  const { paragraphs, tags } = docComment(file, node, true);
  for (const [tag, text] of tags) {
    const fault = tag === "json" || tag === "hidden" ? undefined : applyTag(type, tag, text, options);
    if (fault) throw mistake(file, node, fault);
  }
  const name = node.name.text;
  const wireName = tags.get("json") ?? name;
  if (!/^[^\s"\\]+$/.test(wireName)) throw mistake(file, node, "@json takes one name, without quotes.");
  const initializer = node instanceof FieldDeclaration ? node.initializer : null;
  const fallback = initializer ? (defaultOf(sources, file, initializer, type) ?? undefined) : undefined;
  if (initializer && fallback !== undefined && type.kind !== "class") {
    checkValue(sources, file, initializer, fallback, schemaOf(type, "input"));
  }
  return {
    name,
    publicName: name.replace(/(?<=[a-z0-9])(?=[A-Z])/g, "_").toLowerCase(),
    wireName,
    type,
    description: oneLine(paragraphs.join(" ")),
    nullable: typeNode.isNullable,
    fallback,
    hidden: tags.has("hidden"),
    computed,
  };
}

function defaultOf(sources: Sources, file: SourceFile, node: Ast.Expression, type: Type): Json {
  if (!(node instanceof sources.ast.NewExpression)) return evaluate(sources, file, node);
  const [first] = node.args;
  if (first && type.kind !== "Box") throw mistake(file, node, "A default is a constant, or `new` with no arguments.");
  return first ? evaluate(sources, file, first) : type.kind === "Array" ? [] : {};
}
