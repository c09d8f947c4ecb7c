import type * as Ast from "assemblyscript";
import type { Json } from "../../../core/common/json.ts";
import { JSON_TYPES } from "../messages.ts";
import {
  alternativesOf,
  type ClassType,
  type Member,
  type PackageOptions,
  type ScalarKind,
  type Type,
} from "../model.ts";
import { schemaOf } from "../schemas.ts";
import { docComment, oneLine } from "./comments.ts";
import { checkValue, evaluate } from "./constants.ts";
import { type Declared, isCore, lookUp } from "./names.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";
import { applyTag, MEMBER_TAGS, wordsOf } from "./tags.ts";

/** The types that cannot be null. */
const PRIMITIVES: readonly string[] = ["bool", "i32", "u32", "i64", "f64"];
const SCALARS: readonly string[] = [...PRIMITIVES, "string"];
const SDK_SCALARS: readonly string[] = ["Text", "Payload", "Json"];
const ALIASES: Readonly<Record<string, string>> = { boolean: "bool", number: "f64", String: "string" };

/** A member's declaration, and whether its class has `@verbatim`. */
type MemberDeclaration = Declared & { readonly isVerbatim: boolean };

/** Reads the classes that JSON can hold. */
export class Types {
  readonly classes: Map<Ast.Node, ClassType> = new Map();
  readonly sources: Sources;
  readonly options: PackageOptions;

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
    throw mistake(file, node, `JSON cannot hold "${node.range}". Use ${JSON_TYPES}.`);
  }

  readClass({ file, node }: Declared<Ast.ClassDeclaration>): ClassType {
    const known = this.classes.get(node);
    if (known) return known;
    if (node.isGeneric || node instanceof this.sources.ast.InterfaceDeclaration) {
      throw mistake(file, node, "JSON needs a class, not an interface, and one without type parameters.");
    }
    const isUnion = docComment(file, node, true).tags.has("union");
    const type: ClassType = { kind: "class", name: node.name.text, file, node, members: [], isUnion };
    this.classes.set(node, type);
    for (const declared of this.declarationsOf({ file, node })) {
      const member = readMember(this, declared);
      if (!member) continue;
      const twice = type.members.map((other) => sharedSpelling(member, other)).find(Boolean);
      if (twice) throw mistake(declared.file, declared.node, `Another member is also spelled "${twice}".`);
      if (isUnion && !member.computed && !isAlternative(member)) {
        throw mistake(
          declared.file,
          declared.node,
          "A union's member is `name: T | null = null`, and is no union itself.",
        );
      }
      type.members.push(member);
    }
    if (isUnion && alternativesOf(type).length === 0) throw mistake(file, node, "A union needs a member.");
    return type;
  }

  /** Reads a class that no declaration names, if JSON can hold it. */
  tryClass(declared: Declared<Ast.ClassDeclaration>): void {
    const before = this.classes.size;
    try {
      this.readClass(declared);
    } catch {
      for (const node of [...this.classes.keys()].slice(before)) this.classes.delete(node);
    }
  }

  /** A class's members, inherited ones first. Those are read anew, since a base that holds this class is not complete. */
  private declarationsOf(
    { file, node }: Declared<Ast.ClassDeclaration>,
    derived: Ast.Node[] = [],
  ): MemberDeclaration[] {
    const isVerbatim = docComment(file, node, true).tags.has("verbatim");
    const own = node.members.map((member) => ({ file, node: member, isVerbatim }));
    if (!node.extendsType) return own;
    const base = this.read(file, node.extendsType);
    if (base.kind !== "class" || derived.includes(node))
      throw mistake(file, node, "It can only extend another plain class.");
    return [...this.declarationsOf(base, [...derived, node]), ...own];
  }
}

function isAlternative({ type, nullable, fallback }: Member): boolean {
  return nullable && fallback === undefined && !(type.kind === "class" && type.isUnion);
}

function sharedSpelling(first: Member, second: Member): string | undefined {
  if (first.publicName === second.publicName) return first.publicName;
  return first.wireName === second.wireName && !first.computed && !second.computed ? first.wireName : undefined;
}

/** Reads a field or a getter. Undefined for what JSON leaves out, such as a method. */
function readMember(types: Types, { file, node, isVerbatim }: MemberDeclaration): Member | undefined {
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
    const fault = MEMBER_TAGS.includes(tag) ? undefined : applyTag(type, tag, text, options);
    if (fault) throw mistake(file, node, fault);
  }
  const name = node.name.text;
  const [wireName = "", another] = wordsOf(tags.get("json") ?? name) ?? [];
  if (another !== undefined || !isMemberName(wireName)) {
    throw mistake(file, node, '@json takes one word or "quoted text", with no quote, backslash or line break in it.');
  }
  const initializer = node instanceof FieldDeclaration ? node.initializer : null;
  const fallback = initializer ? (defaultOf(sources, file, initializer, type) ?? undefined) : undefined;
  if (initializer && fallback !== undefined && type.kind !== "class") {
    checkValue(sources, file, initializer, fallback, schemaOf(type, "input"));
  }
  if (tags.has("nullable") && (!typeNode.isNullable || fallback !== undefined || type.kind === "Payload")) {
    throw mistake(file, node, "@nullable is for a member written `name: T | null = null`, and not for a Payload.");
  }
  return {
    name,
    publicName: isVerbatim ? wireName : name.replace(/(?<=[a-z0-9])(?=[A-Z])/g, "_").toLowerCase(),
    wireName,
    type,
    description: oneLine(paragraphs.join(" ")),
    nullable: typeNode.isNullable,
    keepsNull: tags.has("nullable"),
    fallback,
    hidden: tags.has("hidden"),
    computed,
  };
}

/** The guest writes a member's name without escapes. */
export function isMemberName(name: string): boolean {
  return name !== "" && JSON.stringify(name) === `"${name}"`;
}

function defaultOf(sources: Sources, file: SourceFile, node: Ast.Expression, type: Type): Json {
  if (!(node instanceof sources.ast.NewExpression)) return evaluate(sources, file, node);
  const [first] = node.args;
  if (first && type.kind !== "Box") throw mistake(file, node, "A default is a constant, or `new` with no arguments.");
  return first ? evaluate(sources, file, first) : type.kind === "Array" ? [] : {};
}
