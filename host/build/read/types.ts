import type * as Ast from "assemblyscript";
import type { Json } from "../../common/json.ts";
import { schemaOf } from "../emit/schemas.ts";
import type { ClassType, Member, PackageOptions, ScalarKind, Type } from "../model.ts";
import { docComment, oneLine } from "./comments.ts";
import { checkValue, evaluate } from "./constants.ts";
import { type Declared, isCore, lookUp } from "./names.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";
import { applyTag } from "./tags.ts";

const SCALARS: readonly string[] = ["bool", "i32", "u32", "i64", "f64", "string"];
const SDK_SCALARS: readonly string[] = ["Text", "Payload", "Json"];
const ALIASES: Readonly<Record<string, string>> = { boolean: "bool", number: "f64", String: "string" };
/** The guest keeps one bit for each. */
const MAX_MEMBERS = 64;

/** Reads the classes that JSON can hold. */
export class Types {
  readonly classes: Map<Ast.Node, ClassType> = new Map();
  private readonly sources: Sources;
  private readonly options: PackageOptions;

  constructor(sources: Sources, options: PackageOptions) {
    this.sources = sources;
    this.options = options;
  }

  read(file: SourceFile, node: Ast.TypeNode): Type {
    const { ast } = this.sources;
    const written = node instanceof ast.NamedTypeNode ? node.name.identifier.text : "";
    const found = lookUp(this.sources, file, written);
    if (found?.node instanceof ast.TypeDeclaration) return this.read(found.file, found.node.type);
    const name = found ? (isCore(found.file) ? found.node.name.text : "") : (ALIASES[written] ?? written);
    if (SCALARS.includes(name) || (found && SDK_SCALARS.includes(name))) {
      return { kind: name as ScalarKind, constraints: {} };
    }
    const parameters = (node as Ast.NamedTypeNode).typeArguments ?? [];
    const element = parameters.at(-1);
    const hasStringKeys = name === "Map" && parameters[0]?.range.toString() === "string";
    if (element && (name === "Array" || name === "Box" || hasStringKeys)) {
      if (element.isNullable) throw mistake(file, element, "An element cannot be null. Use Json for such a value.");
      const inner = this.read(file, element);
      if (inner.kind === "Payload") throw mistake(file, element, "An element cannot be a Payload. Use Text.");
      return { kind: name as "Array", element: inner, constraints: {} };
    }
    if (found?.node instanceof ast.ClassDeclaration && !element) return this.readClass({ ...found, node: found.node });
    const kinds = "string, bool, i32, u32, i64, f64, Text, Json, Box, an array, a Map of strings, or a plain class";
    throw mistake(file, node, `JSON cannot hold "${node.range}". Use ${kinds}.`);
  }

  readClass({ file, node }: Declared<Ast.ClassDeclaration>): ClassType {
    const known = this.classes.get(node);
    if (known) return known;
    if (node.isGeneric || node instanceof this.sources.ast.InterfaceDeclaration) {
      throw mistake(file, node, "JSON needs a class, not an interface, and one without type parameters.");
    }
    const type: ClassType = { kind: "class", name: node.name.text, file, members: [] };
    this.classes.set(node, type);
    const base = node.extendsType && this.read(file, node.extendsType);
    if (base && base.kind !== "class") throw mistake(file, node, "It can only extend a plain class.");
    type.members.push(...(base?.members ?? []));
    for (const declaration of node.members) {
      const member = this.readMember(file, declaration);
      if (!member) continue;
      if (type.members.some((other) => other.publicName === member.publicName)) {
        throw mistake(file, declaration, `Another member is also spelled "${member.publicName}".`);
      }
      type.members.push(member);
    }
    if (type.members.length > MAX_MEMBERS) throw mistake(file, node, `A class may have ${MAX_MEMBERS} members.`);
    return type;
  }

  /** For a class that no declaration names, and which may never be meant for JSON. */
  tryClass(declared: Declared<Ast.ClassDeclaration>): void {
    const before = this.classes.size;
    try {
      this.readClass(declared);
    } catch {
      for (const node of [...this.classes.keys()].slice(before)) this.classes.delete(node);
    }
  }

  private readMember(file: SourceFile, node: Ast.DeclarationStatement): Member | undefined {
    const { sources } = this;
    const { FieldDeclaration, MethodDeclaration } = sources.ast;
    const isPublic = !sources.is(node, "Private") && !sources.is(node, "Protected");
    const computed = node instanceof MethodDeclaration && sources.is(node, "Get") && isPublic;
    if (sources.is(node, "Static") || !(computed || node instanceof FieldDeclaration)) return undefined;
    const typeNode = node instanceof FieldDeclaration ? node.type : node.signature.returnType;
    if (!typeNode || !isPublic) throw mistake(file, node, "A member that JSON holds is public and has a type.");
    const type = this.read(file, typeNode);
    if (typeNode.isNullable && SCALARS.includes(type.kind) && type.kind !== "string") {
      throw mistake(file, node, `An optional ${type.kind} is written Box<${type.kind}> | null.`);
    }
    const { paragraphs, tags } = docComment(file, node, true);
    for (const [tag, text] of tags) {
      const fault = tag === "json" || tag === "hidden" ? undefined : applyTag(type, tag, text, this.options);
      if (fault) throw mistake(file, node, fault);
    }
    const name = node.name.text;
    const wireName = tags.get("json") ?? name;
    if (!/^[^\s"\\]+$/.test(wireName)) throw mistake(file, node, "@json takes one name, without quotes.");
    const initializer = node instanceof FieldDeclaration ? node.initializer : null;
    const fallback = initializer ? (this.defaultOf(file, initializer, type) ?? undefined) : undefined;
    if (initializer && fallback !== undefined && !("element" in type) && type.kind !== "class") {
      checkValue(this.sources, file, initializer, fallback, schemaOf(type, "input"));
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

  private defaultOf(file: SourceFile, node: Ast.Expression, type: Type): Json {
    if (!(node instanceof this.sources.ast.NewExpression)) return evaluate(this.sources, file, node);
    const [first] = node.args;
    if (first && type.kind !== "Box") throw mistake(file, node, "A default is a constant, or `new` with no arguments.");
    return first ? evaluate(this.sources, file, first) : type.kind === "Array" ? [] : {};
  }
}
