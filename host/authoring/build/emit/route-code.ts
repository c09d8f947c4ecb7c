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

/** Where a value stands in a route. The handler gives it by its `name`, or by its `place` if others share the name. */
interface Slot {
  readonly name: string;
  /** Such as `json.from.index`. */
  readonly place: string;
}

/** By name, the places of the values that a route leaves to the handler. */
export type OpenValues = ReadonlyMap<string, ReadonlySet<string>>;

export function openValuesOf(route: ParsedRoute): OpenValues {
  const coder = new RouteCoder(route, new Texts(), new Map());
  coder.statements();
  const places = new Map<string, Set<string>>();
  for (const { name, place } of coder.opened) places.set(name, (places.get(name) ?? new Set<string>()).add(place));
  return places;
}

export function routeCode(route: ParsedRoute, texts: Texts): string[] {
  return new RouteCoder(route, texts, openValuesOf(route)).statements();
}

function slotIn(outer: string, key: string | number, name: string = `${key}`): Slot {
  return { name, place: outer === "" ? `${key}` : `${outer}.${key}` };
}

/** Each expression that it writes is a `Json | null`, where null means left out. */
class RouteCoder {
  readonly opened: Slot[] = [];
  private readonly route: ParsedRoute;
  private readonly texts: Texts;
  private readonly openValues: OpenValues;

  constructor(route: ParsedRoute, texts: Texts, openValues: OpenValues) {
    this.route = route;
    this.texts = texts;
    this.openValues = openValues;
  }

  statements(): string[] {
    const { query, headers, body } = this.route;
    const type = headers.get("content-type");
    const others = new Map([...headers].filter(([name]) => name !== "content-type"));
    return [
      ...this.address(),
      ...(query.size > 0 ? [`draft.query${this.pairs(query, "query")}`] : []),
      ...this.members(others, "headers").map((pair) => `draft.header(${pair})`),
      ...this.body(body, type ? this.member(slotIn("headers", "content-type"), type.rule, type.optional) : "null"),
    ];
  }

  private address(): string[] {
    const { method, origin, path } = this.route;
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
    for (const [at, rule] of path.entries()) {
      const slot = slotIn("path", at, "*");
      literal += "/";
      if (rule.kind === "any") segment("*", this.open(slot));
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
      return [`draft.body = ${this.content(body, slotIn("", body.kind))}`, setType(type)];
    }
    const parts = body.parts.map(({ name, type, filename, content }, at) => {
      const slot = (key: string, short?: string): Slot => slotIn(`parts.${at}`, key, short);
      const usual = name && content.kind === "text" ? "null" : this.constant(TYPES[content.kind]);
      const head = [this.value(filename, slot("filename")), type ? this.value(type, slot("type")) : usual];
      return `.add(${quoted(name ?? "")}, ${head.join(", ")}, ${this.content(content, slot(content.kind, name))})`;
    });
    const subtype = body.parts.some((part) => part.name) ? "form-data" : "related";
    return [setType(`draft.setParts("${subtype}", new Multipart()${parts.join("")})`)];
  }

  private content(content: Content, slot: Slot): string {
    if (content.kind === "none") return "null";
    if (content.kind === "form") return `new Pairs()${this.pairs(content.fields, slot.place)}.span()`;
    const value = this.value(content.rule, slot);
    if (content.kind === "text") return `draft.content(${this.nameOf(slot)}, ${value})`;
    return `either(${value}, ${this.constant(content.rule.kind === "array" ? [] : {})})`;
  }

  /** Calls that add to a query or a form. Constants are encoded now. */
  private pairs(fields: Members, outer: string): string {
    const calls = [...fields].map(([name, { rule, optional }]) => {
      const encoded = encodeURIComponent(name);
      return rule.kind === "constant" && !optional
        ? `.literal(${this.texts.add(`${encoded}=${encodedValue(`${rule.value}`)}`)})`
        : `.add(${this.texts.add(encoded)}, ${this.member(slotIn(outer, name), rule, optional)})`;
    });
    return calls.join("");
  }

  /** The arguments that add each rule to a JSON object. */
  private members(members: Members, outer: string): string[] {
    return [...members].map(
      ([name, { rule, optional }]) =>
        `${this.texts.add(`${quoted(name)}:`)}, ${this.member(slotIn(outer, name), rule, optional)}`,
    );
  }

  private member(slot: Slot, rule: Rule, optional: boolean): string {
    if (optional && rule.kind === "oneOf") return this.open(slot);
    const before = this.opened.length;
    const value = this.value(rule, slot);
    // A value that already takes this name from the handler is left out when that is null.
    const isOpen = this.opened.slice(before).some(({ name }) => name === slot.name);
    return !optional || isOpen ? value : this.open(slot, value);
  }

  private value(rule: Rule | undefined, slot: Slot): string {
    if (rule === undefined) return "null";
    const constant = constantOf(rule);
    if (constant !== undefined) return this.constant(constant);
    switch (rule.kind) {
      case "reference":
        return rule.reference.path.length > 0 ? this.open(slot) : this.piece(rule.reference);
      case "template":
        return rule.pieces.map((piece) => this.piece(piece)).reduce((left, right) => `joined(${left}, ${right})`);
      case "oneOf": {
        const values = rule.choices.map((choice) => this.value(choice, slot));
        const firstPresent = values.reduceRight((right, left) => `either(${left}, ${right})`, "null");
        return this.open(slot, firstPresent);
      }
      case "array": {
        const items = rule.items.map((item, at) => `.item(${this.value(item, slotIn(slot.place, at, slot.name))})`);
        return `new Composite()${items.join("")}.close()`;
      }
      case "object": {
        const members = this.members(rule.members, slot.place).map((pair) => `.member(${pair})`);
        return `new Composite()${members.join("")}.close()`;
      }
      default:
        return this.open(slot);
    }
  }

  /** A part of a text. The handler gives a reply's member by its last word, or by the whole reference. */
  private piece(piece: string | Reference): string {
    if (typeof piece === "string") return this.constant(piece);
    const name = piece.path.at(-1);
    const value = name ? this.open({ name, place: piece.text }) : `argumentNamed(${this.texts.add(piece.root)})`;
    const isSingleLine = this.route.singleLine.some(({ text }) => text === piece.text);
    return isSingleLine ? `singleLine(${this.texts.add(piece.text)}, ${value})` : value;
  }

  private open(slot: Slot, fallback: string = "null"): string {
    this.opened.push(slot);
    return `given.chosen(${this.nameOf(slot)}, ${fallback})`;
  }

  private nameOf({ name, place }: Slot): string {
    const isShared = (this.openValues.get(name)?.size ?? 0) > 1;
    return isShared ? `given.nameFor(${quoted(place)}, ${quoted(name)})` : quoted(name);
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
