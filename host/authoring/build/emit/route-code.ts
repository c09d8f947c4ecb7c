// Turns a route into the AssemblyScript that writes its request, so that the two cannot disagree.
import type { Json } from "../../../core/common/json.ts";
import type { Reference } from "../../../core/model/template.ts";
import type { Body, Content, Members, ParsedRoute, Rule } from "../../../core/routes/tree.ts";
import { Texts } from "./tables.ts";

const quoted = JSON.stringify;
const TYPES = {
  json: "application/json",
  form: "application/x-www-form-urlencoded",
  text: "text/plain; charset=utf-8",
  none: "text/plain; charset=utf-8",
};

/** The names of the values that a route leaves to the handler. */
export function openNamesOf(route: ParsedRoute): string[] {
  const coder = new RouteCoder(new Texts());
  coder.statements(route);
  return [...coder.openNames];
}

/** Each expression that it writes is a `Json | null`, where null means left out. */
export class RouteCoder {
  readonly openNames: Set<string> = new Set();
  private readonly texts: Texts;

  constructor(texts: Texts) {
    this.texts = texts;
  }

  statements(route: ParsedRoute): string[] {
    const type = route.headers.get("content-type");
    const headers = new Map([...route.headers].filter(([name]) => name !== "content-type"));
    return [
      ...this.address(route),
      ...(route.query.size > 0 ? [`draft.query${this.pairs(route.query)}`] : []),
      ...this.members(headers).map((pair) => `draft.header(${pair})`),
      ...this.body(route.body, type ? this.member("content-type", type.rule, type.optional) : "null"),
    ];
  }

  private address({ method, origin, path }: ParsedRoute): string[] {
    const statements: string[] = [];
    let literal = origin;
    const flush = (): void => {
      const call = statements.length === 0 ? `begin("${method}", ` : "literal(";
      if (literal !== "") statements.push(`draft.${call}${this.texts.add(literal)})`);
      literal = "";
    };
    const segment = (name: string, value: string): void => {
      flush();
      statements.push(`draft.segment(${this.texts.add(name)}, ${value})`);
    };
    for (const rule of path) {
      literal += "/";
      if (rule.kind === "any") segment("*", this.open("*"));
      if (rule.kind === "constant") literal += rule.value;
      for (const piece of rule.kind === "template" ? rule.pieces : rule.kind === "reference" ? [rule.reference] : []) {
        if (typeof piece === "string") literal += piece;
        else segment(piece.path.at(-1) ?? piece.root, this.piece(piece));
      }
    }
    flush();
    return statements;
  }

  private body(body: Body, declaredType: string): string[] {
    const setType = (type: string): string => `draft.header(${this.texts.add('"content-type":')}, ${type})`;
    if (body.kind === "none") return declaredType === "null" ? [] : [setType(declaredType)];
    if (body.kind !== "parts") {
      const usual = this.constant(TYPES[body.kind]);
      const type = declaredType === "null" ? usual : `either(${declaredType}, ${usual})`;
      return [`draft.body = ${this.content(body)}`, setType(type)];
    }
    const parts = body.parts.map(({ name, type, filename, content }) => {
      const usual = name && content.kind === "text" ? "null" : this.constant(TYPES[content.kind]);
      const head = [quoted(name ?? ""), this.value(filename, "filename"), type ? this.value(type, "type") : usual];
      return `.add(${head.join(", ")}, ${this.content(content, name)})`;
    });
    const subtype = body.parts.some((part) => part.name) ? "form-data" : "related";
    return [setType(`draft.setParts("${subtype}", new Multipart()${parts.join("")})`)];
  }

  private content(content: Content, name: string = content.kind): string {
    if (content.kind === "none") return "null";
    if (content.kind === "form") return `new Pairs()${this.pairs(content.fields)}.span()`;
    const value = this.value(content.rule, name);
    if (content.kind === "text") return `draft.content(${quoted(name)}, ${value})`;
    return `either(${value}, ${this.constant(content.rule.kind === "array" ? [] : {})})`;
  }

  /** Calls that add to a query or a form. Constants are encoded now. */
  private pairs(fields: Members): string {
    const calls = [...fields].map(([name, { rule, optional }]) => {
      const start = `${encodeURIComponent(name)}=`;
      return rule.kind === "constant" && !optional
        ? `.literal(${this.texts.add(start + encodedValue(`${rule.value}`))})`
        : `.add(${this.texts.add(start)}, ${this.member(name, rule, optional)})`;
    });
    return calls.join("");
  }

  /** The arguments that add each rule to a JSON object. */
  private members(members: Members): string[] {
    return [...members].map(
      ([name, { rule, optional }]) => `${this.texts.add(`${quoted(name)}:`)}, ${this.member(name, rule, optional)}`,
    );
  }

  private member(name: string, rule: Rule, optional: boolean): string {
    if (optional && rule.kind === "oneOf") return this.open(name);
    const value = this.value(rule, name);
    // A value that already takes this name from the handler is left out when that is null.
    return !optional || value.includes(`.chosen(${quoted(name)},`) ? value : this.open(name, value);
  }

  private value(rule: Rule | undefined, name: string): string {
    if (rule === undefined) return "null";
    const constant = constantOf(rule);
    if (constant !== undefined) return this.constant(constant);
    switch (rule.kind) {
      case "reference":
        return rule.reference.path.length > 0 ? this.open(name) : this.piece(rule.reference);
      case "template":
        return rule.pieces.map((piece) => this.piece(piece)).reduce((left, right) => `joined(${left}, ${right})`);
      case "oneOf": {
        const values = rule.choices.map((choice) => this.value(choice, name));
        const firstPresent = values.reduceRight((right, left) => `either(${left}, ${right})`, "null");
        return this.open(name, firstPresent);
      }
      case "array":
        return `new Composite()${rule.items.map((item) => `.item(${this.value(item, name)})`).join("")}.close()`;
      case "object": {
        const members = this.members(rule.members).map((pair) => `.member(${pair})`);
        return `new Composite()${members.join("")}.close()`;
      }
      default:
        return this.open(name);
    }
  }

  /** A part of a text. The handler gives a reply's member under its last word. */
  private piece(piece: string | Reference): string {
    if (typeof piece === "string") return this.constant(piece);
    const last = piece.path.at(-1);
    return last === undefined ? `argumentNamed(${this.texts.add(piece.root)})` : this.open(last);
  }

  private open(name: string, fallback: string = "null"): string {
    this.openNames.add(name);
    return `given.chosen(${quoted(name)}, ${fallback})`;
  }

  private constant(value: Json): string {
    return `constant(${this.texts.add(JSON.stringify(value))})`;
  }
}

/** Commas and slashes mean nothing in a query, so they stay readable. */
function encodedValue(value: string): string {
  return encodeURIComponent(value).replace(/%2C|%2F/g, decodeURIComponent);
}

/** The one value that a rule allows, if it allows only one. */
function constantOf(rule: Rule): Json | undefined {
  if (rule.kind === "constant") return rule.value;
  if (rule.kind === "array") {
    const items = rule.items.map(constantOf);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (rule.kind !== "object") return undefined;
  const members = [...rule.members].map(([name, it]) => [name, it.optional ? undefined : constantOf(it.rule)]);
  return members.every(([, value]) => value !== undefined) ? Object.fromEntries(members) : undefined;
}
