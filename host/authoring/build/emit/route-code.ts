// Turns a route into the AssemblyScript that writes its request, so that the two cannot disagree.
import { isJsonObject, type Json } from "../../../core/common/json.ts";
import type { BodyRule, Route, Rules } from "../../../core/model/definition.ts";
import { type Piece, piecesOf } from "../rules.ts";
import { Texts } from "./tables.ts";

const quoted = JSON.stringify;
const TYPES = {
  json: "application/json",
  form: "application/x-www-form-urlencoded",
  text: "text/plain; charset=utf-8",
};

/** The names that a route takes from the handler. */
export function blanksOf(route: Route): string[] {
  const coder = new RouteCoder(new Texts());
  coder.statements(route);
  return [...coder.blanks];
}

/** Each expression that it writes is a `Json | null`, where null means left out. */
export class RouteCoder {
  readonly blanks: Set<string> = new Set();
  private readonly texts: Texts;

  constructor(texts: Texts) {
    this.texts = texts;
  }

  statements(route: Route): string[] {
    // A free segment is given as a reply's member is, under the name `*`.
    const [first, ...rest] = piecesOf(route.url.replace(/(?<=\/)\*(?=\/|$)/g, "{free.*}"));
    const { "content-type": type, ...headers } = route.headers ?? {};
    return [
      `draft.begin("${route.method}", ${this.texts.add(first?.kind === "text" ? first.text : "")})`,
      ...rest.map((piece) =>
        piece.kind === "text"
          ? `draft.literal(${this.texts.add(piece.text)})`
          : `draft.segment(${this.texts.add(piece.name)}, ${this.piece(piece)})`,
      ),
      ...(route.query ? [`draft.query${this.pairs(route.query)}`] : []),
      ...this.members(headers).map((pair) => `draft.header(${pair})`),
      ...this.body(route, this.value(type, "content-type")),
    ];
  }

  private body(route: Route, declaredType: string): string[] {
    const setType = (type: string): string => `draft.header(${this.texts.add('"content-type":')}, ${type})`;
    if (!route.parts) {
      const kind = bodyKind(route);
      if (!kind) return declaredType === "null" ? [] : [setType(declaredType)];
      const usual = this.constant(TYPES[kind]);
      const type = declaredType === "null" ? usual : `either(${declaredType}, ${usual})`;
      return [`draft.body = ${this.content(route, kind)}`, setType(type)];
    }
    const parts = route.parts.map((part) => {
      const kind = bodyKind(part) ?? "text";
      const filename = this.value((part as Rules).filename, "filename");
      const type = this.value(part.type ?? (part.name && kind === "text" ? undefined : TYPES[kind]), "type");
      return `.add(${quoted(part.name ?? "")}, ${filename}, ${type}, ${this.content(part, kind, part.name)})`;
    });
    const subtype = route.parts.some((part) => part.name) ? "form-data" : "related";
    return [setType(`draft.setParts("${subtype}", new Multipart()${parts.join("")})`)];
  }

  private content(body: BodyRule, kind: keyof typeof TYPES, name: string = kind): string {
    if (kind === "text") return `draft.content(${quoted(name)}, ${this.value(body.text, name)})`;
    if (kind === "form") return `new Pairs()${this.pairs(body.form ?? {})}.span()`;
    return `either(${this.value(body.json, name)}, ${this.constant(Array.isArray(body.json) ? [] : {})})`;
  }

  /** Calls that add to a query or a form. Constants are encoded now. */
  private pairs(rules: Rules): string {
    const calls = Object.entries(rules).map(([key, rule]) => {
      const start = `${encodeURIComponent(nameOf(key))}=`;
      return key === nameOf(key) && typeof rule !== "object" && isConstant(rule)
        ? `.literal(${this.texts.add(start + encodedValue(rule))})`
        : `.add(${this.texts.add(start)}, ${this.namedValue(key, rule)})`;
    });
    return calls.join("");
  }

  /** The arguments that add each rule to a JSON object. */
  private members(rules: Rules): string[] {
    return Object.entries(rules).map(
      ([key, rule]) => `${this.texts.add(`${quoted(nameOf(key))}:`)}, ${this.namedValue(key, rule)}`,
    );
  }

  private namedValue(key: string, rule: Json): string {
    const name = nameOf(key);
    if (name === key) return this.value(rule, name);
    if (isJsonObject(rule) && "$oneOf" in rule) return this.blank(name);
    const value = this.value(rule, name);
    // A value that already takes this name from the handler is left out when that is null.
    return value.includes(`.chosen(${quoted(name)},`) ? value : this.blank(name, value);
  }

  private value(rule: Json | undefined, name: string): string {
    if (rule === undefined) return "null";
    if (rule === "*") return this.blank(name);
    if (typeof rule === "string") {
      const pieces = piecesOf(rule);
      if (pieces.length === 1 && pieces[0]?.kind === "reply") return this.blank(name);
      const [first = this.constant(""), ...rest] = pieces.map((piece) => this.piece(piece));
      return rest.reduce((left, right) => `joined(${left}, ${right})`, first);
    }
    if (isConstant(rule)) return this.constant(rule);
    if (Array.isArray(rule)) {
      return `new Composite()${rule.map((item) => `.item(${this.value(item, name)})`).join("")}.close()`;
    }
    const { $oneOf: choices } = rule as Rules;
    if (Array.isArray(choices)) {
      const values = choices.map((choice) => this.value(choice, name));
      return this.blank(
        name,
        values.reduceRight((right, left) => `either(${left}, ${right})`, "null"),
      );
    }
    const members = this.members(rule as Rules).map((pair) => `.member(${pair})`);
    return `new Composite()${members.join("")}.close()`;
  }

  private piece(piece: Piece): string {
    if (piece.kind === "text") return this.constant(piece.text);
    return piece.kind === "argument" ? `argumentNamed(${this.texts.add(piece.name)})` : this.blank(piece.name);
  }

  private blank(name: string, fallback: string = "null"): string {
    this.blanks.add(name);
    return `blanks.chosen(${quoted(name)}, ${fallback})`;
  }

  private constant(value: Json): string {
    return `constant(${this.texts.add(JSON.stringify(value))})`;
  }
}

/** Commas and slashes mean nothing in a query, and the host checks a value faster if it has no escapes. */
function encodedValue(value: string | number | boolean): string {
  return encodeURIComponent(value).replace(/%2C|%2F/g, decodeURIComponent);
}

/** Without the `?` that makes it optional. */
function nameOf(key: string): string {
  return key.replace(/\?$/, "");
}

function bodyKind(body: BodyRule): keyof typeof TYPES | undefined {
  return (["json", "form", "text"] as const).find((kind) => kind in body);
}

function isConstant(rule: Json): boolean {
  if (typeof rule === "string") return !/^\*$|[{}]/.test(rule);
  if (rule === null || typeof rule !== "object") return true;
  return Object.entries(rule).every(([key, inner]) => key !== "$oneOf" && !key.endsWith("?") && isConstant(inner));
}
