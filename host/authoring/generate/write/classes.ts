// Turns values into classes. Equal values share one class, whichever actions they come from.
import type { Constraints } from "../../build/model.ts";
import type { Field, Value } from "../read/values.ts";
import {
  claim,
  docComment,
  isIdentifier,
  literal,
  paragraphsOf,
  pascalCase,
  sentence,
  shortened,
  snakeCase,
  tagWord,
} from "./text.ts";

export interface SourceClass {
  readonly name: string;
  /** What goes before the name of a class inside it, if that name is taken. */
  readonly prefix: string;
  lines: string[];
  /** The classes that its members name. */
  readonly uses: Set<SourceClass>;
}

/** An argument that has a default in the tool itself. */
export interface Argument extends Field {
  readonly initial?: string | undefined;
}

/** Names that the language, the SDK or an action's file has. */
const RESERVED =
  "Array Box Boolean Date Empty Error Function Input Json Map Math Number Object Payload Reply Response Set String Symbol Text";
const NOUNS: Readonly<Record<string, string>> = {
  string: "Text",
  bool: "Flag",
  i32: "Integer",
  i64: "Integer",
  f64: "Number",
  Json: "Any",
};
const PRIMITIVES = ["bool", "i32", "i64", "f64"];
const MAX_NAME_LENGTH = 80;
const MAX_DESCRIPTION_LENGTH = 400;

export class Classes {
  private readonly known: Map<string, SourceClass> = new Map();
  private readonly names: Set<string> = new Set(RESERVED.toLowerCase().split(" "));

  /** An action's `Input`. `hint` names the class of its body. */
  input(fields: readonly Argument[], hint: string): SourceClass {
    const input: SourceClass = { name: "Input", prefix: pascalCase(hint), lines: [], uses: new Set() };
    const members = this.members(fields, input, [], (name) => (name === "body" ? `${hint}_body` : name));
    input.lines = declaration(input, fields.every(({ name }) => isIdentifier(name)) ? [] : ["@verbatim"], members);
    return input;
  }

  private members(
    fields: readonly Argument[],
    owner: SourceClass,
    outer: readonly SourceClass[],
    hintOf = (name: string): string => name,
  ): string[] {
    const taken = new Set(
      fields
        .map(({ name }) => name)
        .filter(isIdentifier)
        .map((name) => name.toLowerCase()),
    );
    return fields.flatMap((field) => {
      const { name, value, nullable, initial } = field;
      const word = snakeCase(name).replace(/^(?![a-z])/, "member_");
      const identifier = isIdentifier(name) ? name : claim(taken, isIdentifier(word) ? word : `${word}_`);
      const type = this.typeOf(value, hintOf(name), owner, outer);
      const tags = [
        ...tagsOf(value),
        ...(nullable ? ["@nullable"] : []),
        ...(identifier === name ? [] : [`@json ${tagWord(name)}`]),
      ];
      const optional = `: ${PRIMITIVES.includes(type) ? `Box<${type}>` : type} | null = null`;
      const rest =
        initial !== undefined
          ? `: ${type} = ${literal(initial)}`
          : field.required && !nullable
            ? `!: ${type}`
            : optional;
      return [...docComment([descriptionOf(field)], tags, "  "), `  ${identifier}${rest};`];
    });
  }

  /** `outer` has the classes around the value, nearest first. */
  private typeOf(value: Value, hint: string, owner: SourceClass, outer: readonly SourceClass[]): string {
    if ("element" in value) {
      const element = this.typeOf(value.element, `${hint}_${value.kind === "Array" ? "item" : "entry"}`, owner, outer);
      return value.kind === "Array" ? `${element}[]` : `Map<string, ${element}>`;
    }
    if ("tags" in value) return value.kind;
    const used = value.kind === "outer" ? (outer[value.level] as SourceClass) : this.classOf(value, hint, owner, outer);
    owner.uses.add(used);
    return used.name;
  }

  private classOf(
    value: Value & { kind: "class" | "union" },
    hint: string,
    owner: SourceClass,
    outer: readonly SourceClass[],
  ): SourceClass {
    const key = JSON.stringify([value, outer.slice(0, reachOf(value)).map(({ name }) => name)]);
    const known = this.known.get(key);
    if (known) return known;
    const wanted = pascalCase(value.kind === "class" ? value.name || hint : unionName(value.alternatives, hint));
    const isFree = /^[A-Z]/.test(wanted) && !this.names.has(wanted.toLowerCase());
    const name = claim(this.names, (isFree ? wanted : owner.prefix + wanted).slice(0, MAX_NAME_LENGTH), "");
    const prefix = value.kind === "class" ? name.replace(/(?<=.)Body$/, "") : owner.prefix;
    const made: SourceClass = { name, prefix, lines: [], uses: new Set() };
    this.known.set(key, made);
    if (value.kind === "class") {
      made.lines = declaration(made, ["@verbatim"], this.members(value.fields, made, [made, ...outer]));
      return made;
    }
    const taken = new Set<string>();
    const about = { required: false, nullable: false, description: "", fallback: undefined };
    const fields = value.alternatives.map((it) => ({ ...about, value: it, name: claim(taken, alternativeName(it)) }));
    made.lines = declaration(
      made,
      ["@union"],
      this.members(fields, made, outer, () => hint),
    );
    return made;
  }
}

function declaration({ name }: SourceClass, tags: string[], members: string[]): string[] {
  return [
    ...docComment([], tags),
    ...(members.length > 0 ? [`class ${name} {`, ...members, "}"] : [`class ${name} {}`]),
  ];
}

function descriptionOf({ description, fallback, required, nullable, initial }: Argument): string {
  const text = shortened(paragraphsOf(description).join(" "), MAX_DESCRIPTION_LENGTH);
  const isWorthSaying =
    !required && initial === undefined && typeof fallback !== "object" && fallback !== undefined && fallback !== "";
  const remarks = [
    isWorthSaying && `Default: ${String(fallback).slice(0, 100)}.`,
    required && nullable && "Required, but may be null.",
  ];
  const added = paragraphsOf(remarks.filter(Boolean).join(" "));
  return added.length > 0 ? [sentence(text), ...added].join(" ").trim() : text;
}

/** A tag goes to the outermost value that it fits, so a list inside a list cannot have bounds. */
function tagsOf(value: Value, isInList: boolean = false): string[] {
  const tags: Constraints = "tags" in value && !(isInList && value.kind === "Array") ? value.tags : {};
  const own = Object.entries(tags).map(([tag, it]) => `@${tag} ${Array.isArray(it) ? it.map(tagWord).join(" ") : it}`);
  return "element" in value ? [...own, ...tagsOf(value.element, isInList || value.kind === "Array")] : own;
}

/** How many of the classes around a value it refers to. */
function reachOf(value: Value): number {
  if (value.kind === "outer") return value.level + 1;
  if (value.kind === "union") return Math.max(0, ...value.alternatives.map(reachOf));
  if (value.kind === "class") return Math.max(0, ...value.fields.map((field) => reachOf(field.value) - 1));
  return "element" in value ? reachOf(value.element) : 0;
}

function unionName(alternatives: readonly Value[], hint: string): string {
  const nouns = alternatives.map((it) => (it.kind === "class" && !it.name ? hint : nounOf(it)));
  const name = nouns.join("_or_");
  return new Set(nouns).size === nouns.length && name.length <= MAX_NAME_LENGTH ? name : `${hint}_choice`;
}

function alternativeName(value: Value): string {
  const name = snakeCase(nounOf(value));
  return isIdentifier(name) ? name : `as_${name}`;
}

function nounOf(value: Value): string {
  if (value.kind === "class") return value.name || "Object";
  if (value.kind === "string" && value.tags.enum) return value.tags.enum.join() === "" ? "Empty" : "Word";
  if (value.kind === "Array") return `${nounOf(value.element)}_list`;
  return value.kind === "Map" ? "Map" : (NOUNS[value.kind] ?? "Object");
}
