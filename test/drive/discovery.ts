// Google's description of its APIs, read from the clients that Google generates from each discovery document.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Mask, parseMask } from "../../host/simulator/fields.ts";

/** A primitive's or a schema's name, a list of one type, or members by name. A map has the one member `*`. */
type Type = string | [Type] | { [member: string]: Type };

interface ApiMethod {
  verb: string;
  /** The method's URL, and its upload URL if it has one. */
  urls: string[];
  query: Record<string, Type>;
  required: string[];
  body?: Type;
  reply: Type;
}

const types = new Map<string, Type>();

function readType(tokens: string[], api: string): Type {
  const first = tokens.shift();
  let type: Type = /^Schema\$/.test(first) ? `${api}.${first}` : first;
  if (first === "Array") {
    tokens.shift();
    type = [readType(tokens, api)];
    tokens.shift();
  } else if (first === "{") {
    type = {};
    while (tokens[0] !== "}") {
      const name = tokens.splice(0, tokens[0] === "[" ? 6 : 2)[0];
      type[name === "[" ? "*" : name] = readType(tokens, api);
    }
    tokens.shift();
  }
  while (tokens[0] === "[]") type = tokens.shift() && [type];
  while (tokens[0] === "|") tokens.splice(0, 2);
  return type;
}

function readApi(api: string, version: string): ApiMethod[] {
  const path = createRequire(import.meta.url).resolve(`@googleapis/${api}/${version}.ts`);
  const source = readFileSync(path, "utf8").replace(/^\s*\/\*\*[\s\S]*?^\s*\*\/$/gm, "");
  for (const [, name, body] of source.matchAll(/^ {2}(?:export )?interface (\S+)[^{]*(\{\}|\{[\s\S]*?^ {2}\})/gm)) {
    types.set(`${api}.${name}`, readType(body.match(/[\w$.]+|\[\]|[{}<>[\]|:]/g), api));
  }
  const calls = /params = \{\} as (Params\S+);[\s\S]*?rootUrl \|\|\s*'(.*?)\/'([\s\S]*?)createAPIRequest<(\S+?)>/g;
  return [...source.matchAll(calls)].map(([, params, root, text, reply]) => {
    const listed = (name: string) => new RegExp(`${name}: \\[([^\\]]*)`).exec(text)[1].match(/\w+/g) ?? [];
    const inPath = listed("pathParams");
    const { requestBody, media, auth, ...all } = {
      ...(types.get(`${api}.StandardParameters`) as object),
      ...(types.get(`${api}.${params}`) as object),
    } as Record<string, Type>;
    return {
      verb: /method: '(\w+)'/.exec(text)[1],
      urls: [...text.matchAll(/rootUrl \+\s*'(.*?)'/g)].map(([, path]) => root + path),
      query: Object.fromEntries(Object.entries(all).filter(([name]) => !inPath.includes(name))),
      required: listed("requiredParams").filter((name) => !inPath.includes(name)),
      body: requestBody,
      reply: `${api}.${reply}`,
    };
  });
}

const METHODS = [
  ...readApi("drive", "v3"),
  ...readApi("docs", "v1"),
  ...readApi("sheets", "v4"),
  ...readApi("slides", "v1"),
];

/** The method at this URL, whose `{parameters}` may have any names. Without an origin, any API's will do. */
export function findMethod(verb: string, url: string): ApiMethod | undefined {
  const plain = (text: string) =>
    text.replace(/\{[^/:]*\}/g, "{}").replace(url.startsWith("/") ? /^https:..[^/]*/ : /^/, "");
  return METHODS.find((method) => method.verb === verb && method.urls.map(plain).includes(plain(url)));
}

function resolved(type: Type): Type {
  return typeof type === "string" ? (types.get(type) ?? type) : type;
}

function memberOf(type: Type, name: string): Type | undefined {
  const members = resolved(type);
  if (Array.isArray(members)) return memberOf(members[0], name);
  return typeof members === "string" ? undefined : Object.hasOwn(members, name) ? members[name] : members["*"];
}

/** The names in a field mask that the type lacks. */
export function maskFaults(mask: string | Mask, type: Type, path = ""): string[] {
  return [...(typeof mask === "string" ? parseMask(mask) : mask)].flatMap(([name, inner]) => {
    if (name === "*") return [];
    const member = memberOf(type, name);
    return member ? maskFaults(inner, member, `${path}${name}/`) : [`no field ${path}${name}`];
  });
}

/** Stands for a value that a route leaves open. */
export const ANY = Symbol("any");

/** The members of a value that the type lacks, or has with another JSON type. */
export function valueFaults(value: unknown, type: Type, path = ""): string[] {
  const wanted = resolved(type);
  const kindOf = (each: unknown) => (Array.isArray(each) ? "array" : typeof each);
  const kind = typeof wanted === "string" ? wanted : kindOf(wanted);
  if (kind === "any" || value === ANY) return [];
  if (kindOf(value) !== kind) return [`${path} is of type ${kindOf(value)}, not ${kind}`];
  if (Array.isArray(value)) return value.flatMap((element) => valueFaults(element, wanted[0], path));
  if (kind !== "object") return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    const member = memberOf(wanted, name);
    return member ? valueFaults(inner, member, `${path}/${name}`) : [`no member ${path}/${name}`];
  });
}
