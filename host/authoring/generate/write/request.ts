// An operation's arguments, and the route that binds each of them to its place in the request.
import type { JsonObject } from "../../../core/common/json.ts";
import { HOST_ONLY_HEADER } from "../../../core/egress/request.ts";
import { type Api, JSON_TYPE, type Operation, type Parameter, Unsupported } from "../api.ts";
import { type Described, readValues, TEXT, type Value } from "../read/values.ts";
import { planBody } from "./body.ts";
import type { Argument } from "./classes.ts";
import { claim, snakeCase } from "./text.ts";

export interface PlannedRequest {
  readonly arguments: readonly Argument[];
  /** Such as "GET /files/{file_id}". */
  readonly target: string;
  readonly options: JsonObject;
  /** What the action lacks, beside the description. */
  readonly notes: readonly string[];
}

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
/** No character here means anything in a route. */
const PLAIN_PATH = /^(\/[\w.~%:@,;=!$&'()+-]*)+$/;
const PLAIN_NAMES: Readonly<Record<string, RegExp>> = {
  query: /^(?!__proto__$)[\w.$:@<>[\]-]+$/,
  header: /^[A-Za-z][\w-]*$/,
};
const SEPARATORS: Readonly<Record<string, string>> = { spaceDelimited: "spaces", pipeDelimited: "|" };

export function planRequest(operation: Operation, api: Api): PlannedRequest {
  const { method, accept } = operation;
  if (!METHODS.includes(method)) throw new Unsupported(`a route cannot have the method ${method}`);
  const notes: string[] = [];
  const all = parametersOf(operation, api, notes);
  const isRead = method === "GET" || method === "HEAD";
  const key = all.find(({ place, name }) => !isRead && place === "header" && /^(x-)?idempotency-key$/i.test(name));
  const parameters = all.filter((parameter) => parameter !== key);
  const schemas = [...parameters.map(({ schema }) => schema), operation.body?.schema];
  const { values, isCut } = readValues(schemas, api.resolve);
  if (isCut) notes.push("its deepest objects are sent as given, without a schema, to keep its own small");

  // A host refuses an argument named "action".
  const taken = new Set(["action", ...(operation.body ? ["body"] : [])]);
  const [query, headers]: [JsonObject, JsonObject] = [{}, accept === JSON_TYPE ? {} : { accept }];
  const inPath = new Map<string, string>();
  const fields = parameters.map((parameter, index): Argument => {
    const word = snakeCase(parameter.name).replace(/^(?![a-z])/, "parameter_");
    const name = claim(taken, taken.has(word) ? `${word}_${parameter.place}` : word);
    const field = argumentOf(name, parameter, values[index] as Described);
    const reference = `${name}${encodingOf(parameter, field.value)}`;
    if (parameter.place === "path") inPath.set(parameter.name, name);
    else if (parameter.place === "header") headers[parameter.name.toLowerCase()] = `{${reference}}`;
    else query[parameter.name] = `{${reference}}`;
    return field;
  });
  const body = operation.body && planBody(isRead, operation.body, values.at(-1) as Described);
  if (body?.contentType) headers["content-type"] = body.contentType;
  const withLists = parameters.filter((_it, index) => holdsList((fields[index] as Argument).value));
  const numbersLists = (body && operation.body?.numbersLists) || withLists.some(({ style }) => style === "deepObject");
  if (numbersLists && withLists.some(({ style, explode }) => style === "form" && explode)) {
    throw new Unsupported("it spells lists in two ways, and a route has one");
  }
  return {
    arguments: [...fields, ...(body ? [body.field] : [])],
    target: `${method} ${urlOf(operation, api, inPath)}`,
    options: {
      ...(Object.keys(query).length > 0 && { query }),
      ...(Object.keys(headers).length > 0 && { headers }),
      ...body?.options,
      ...(key && { idempotencyKey: key.name.toLowerCase() }),
      ...(numbersLists && { lists: "numbered" }),
    },
    notes,
  };
}

/** Those of the path, in its order, and then the others that a tool can send. */
function parametersOf({ path, parameters }: Operation, { signIn, resolve }: Api, notes: string[]): Parameter[] {
  const names = new Set([...path.matchAll(/\{\+?([^{}]+)\}/g)].map(([, name = ""]) => name));
  const undeclared = {
    place: "path",
    required: true,
    description: "",
    schema: { type: "string" },
    style: "simple",
    explode: false,
  };
  const inPath = [...names].map(
    (name) => parameters.find((it) => it.place === "path" && it.name === name) ?? { ...undeclared, name },
  );
  const odd = inPath.find(({ style }) => style === "matrix" || style === "label");
  if (odd) throw new Unsupported(`its path has a parameter of the style ${odd.style}`);
  const key = signIn?.kind === "key" ? signIn.injection : {};
  const others = parameters.flatMap((it) => {
    const name = it.place === "header" ? it.name.toLowerCase() : it.name;
    const isKey = name === key.name && (it.place === "header") === (key.type === "header");
    if (it.place === "path" || isKey || (it.place === "header" && /^(accept|content-type|authorization)$/.test(name)))
      return [];
    const { type, properties } = it.place === "query" && it.style === "form" ? resolve(it.schema) : {};
    const isObject = type === "object" || properties !== undefined;
    if (isObject && it.explode && properties) return membersAsParameters(it, resolve(it.schema));
    const isPlain = Object.hasOwn(PLAIN_NAMES, it.place) && PLAIN_NAMES[it.place]?.test(name);
    if (isPlain && !isObject && !(it.place === "header" && HOST_ONLY_HEADER.test(name))) return [it];
    const problem = `a route cannot send its ${it.place} parameter ${it.name}`;
    if (it.required) throw new Unsupported(problem);
    notes.push(problem);
    return [];
  });
  return [...inPath, ...others];
}

/** By default, OpenAPI sends an object in a query as one parameter for each member. */
function membersAsParameters(parameter: Parameter, { properties, required }: JsonObject): Parameter[] {
  return Object.entries(properties as JsonObject).map(([name, schema]) => {
    if (!PLAIN_NAMES.query?.test(name)) throw new Unsupported(`a route cannot send its query parameter ${name}`);
    const isRequired = parameter.required && Array.isArray(required) && required.includes(name);
    return { ...parameter, name, schema, description: "", required: isRequired };
  });
}

function argumentOf(name: string, parameter: Parameter, described: Described): Argument {
  const { place, required, style, explode } = parameter;
  const description = parameter.description || described.description;
  // A URL or a header has no null.
  const field = { ...described, name, required, description, nullable: false };
  if (Object.hasOwn(SEPARATORS, style) && !explode) {
    return { ...field, value: TEXT, description: `Values with ${SEPARATORS[style]} between them. ${description}` };
  }
  if (field.value.kind === "Json" && style !== "json") return { ...field, value: TEXT };
  const { value, fallback } = field;
  const hasDefault = place === "path" && value.kind === "string" && Object.keys(value.tags).length === 0;
  return { ...field, initial: hasDefault && typeof fallback === "string" && fallback !== "" ? fallback : undefined };
}

function encodingOf({ place, style, explode }: Parameter, value: Value): string {
  if (style === "json") return "|json";
  const isList = (value.kind === "union" ? value.alternatives : [value]).some(({ kind }) => kind === "Array");
  return place === "query" && style === "form" && !explode && isList ? "|commas" : "";
}

function holdsList(value: Value): boolean {
  if (value.kind === "union") return value.alternatives.some(holdsList);
  if (value.kind === "class") return value.fields.some((field) => holdsList(field.value));
  return value.kind === "Array" || (value.kind === "Map" && holdsList(value.element));
}

function urlOf({ server, path }: Operation, api: Api, names: ReadonlyMap<string, string>): string {
  const { origin } = new URL(server);
  const whole = server.slice(origin.length) + path;
  const fixed = whole.replace(/\{[^{}]+\}/g, "x");
  if (!PLAIN_PATH.test(fixed) || !path.startsWith("/") || /\/(\.|%2e){1,2}(\/|$)/i.test(fixed)) {
    throw new Unsupported("its path has characters that a route cannot hold");
  }
  if (whole.split("{+").length > 2) throw new Unsupported("its path has two parameters of several segments");
  const bound = whole.replace(
    /\{(\+?)([^{}]+)\}/g,
    (_whole, plus: string, name: string) => `{${plus}${names.get(name)}}`,
  );
  return origin === new URL(api.server).origin ? bound : origin + bound;
}
