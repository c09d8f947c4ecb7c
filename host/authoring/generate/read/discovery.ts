// Google's discovery documents. Their schemas are near enough to JSON Schema to be read as that.
import { SetupError } from "../../../core/common/failure.ts";
import { type JsonObject, member } from "../../../core/common/json.ts";
import { type Api, JSON_TYPE, type Listed, type Parameter, type ReadOptions, Unsupported } from "../api.ts";
import { entriesOf, objectOf, resolver, serverOf, textOf, textsOf } from "./document.ts";
import { isGoogle, narrowestScope } from "./google.ts";
import { BEARER } from "./security.ts";

const MAX_NESTING = 32;
const API_KEY = { kind: "key", label: "API key", injection: { type: "query_param", name: "key" } } as const;

export function readDiscovery(document: JsonObject, { server: givenServer, choose }: ReadOptions): Api {
  const server = givenServer ?? serverOf(textOf(document.rootUrl) + textOf(document.servicePath));
  if (!server) throw new SetupError("The description has no https rootUrl. Give one with --server.");
  const methods = methodsOf(document, [], new Set());
  const scopeOf = narrowestScope(methods.map(({ method }) => textsOf(method.scopes)));
  const usesOAuth = methods.some(({ method }) => textsOf(method.scopes).length > 0);
  const signIn = !usesOAuth ? API_KEY : isGoogle(server) ? ({ kind: "google" } as const) : BEARER;
  // Of the parameters that every method takes, only this one is of use to a model: it makes a reply shorter.
  const shared = entriesOf(document.parameters).filter(([name]) => name === "fields");
  const operations = methods.map(({ method, tags }): Listed => {
    const verb = textOf(method.httpMethod);
    const path = `/${textOf(method.path).replace(/^\//, "")}`;
    const read: Listed["read"] = () => {
      if (method.supportsMediaUpload === true && !method.request) throw new Unsupported("its body is a file to upload");
      const own = entriesOf(method.parameters);
      const parameters = [
        ...own,
        ...(method.response ? shared : []).filter(([name]) => !own.some(([it]) => it === name)),
      ];
      const body = { mediaType: JSON_TYPE, required: true, description: "", numbersLists: false };
      return {
        method: verb,
        server,
        path,
        summary: "",
        description: textOf(method.description),
        deprecated: method.deprecated === true,
        parameters: parameters.map(([name, parameter]) => parameterOf(name, parameter)),
        body: method.request ? { ...body, kind: "json", schema: method.request } : undefined,
        accept: JSON_TYPE,
        scopes: signIn.kind === "google" ? scopeOf(textsOf(method.scopes), verb === "GET") : [],
      };
    };
    return { id: textOf(method.id), method: verb, path, tags, read };
  });
  return {
    title: textOf(document.title),
    description: textOf(document.description),
    server,
    signIn,
    operations: choose(operations),
    resolve: resolver((name) => member(objectOf(document.schemas), name)),
    notes: [],
  };
}

/** Each method, tagged with the name of its resource. */
function methodsOf(
  resource: JsonObject,
  names: string[],
  seen: Set<JsonObject>,
): { method: JsonObject; tags: string[] }[] {
  if (names.length > MAX_NESTING || seen.has(resource)) return [];
  seen.add(resource);
  return [
    ...entriesOf(resource.methods).map(([, method]) => ({ method, tags: names.slice(-1) })),
    ...entriesOf(resource.resources).flatMap(([name, inner]) => methodsOf(inner, [...names, name], seen)),
  ];
}

function parameterOf(name: string, parameter: JsonObject): Parameter {
  const { description, ...schema } = parameter;
  // A discovery document gives bounds in quotes.
  for (const bound of ["minimum", "maximum"]) if (textOf(schema[bound])) schema[bound] = Number(schema[bound]);
  return {
    name,
    place: textOf(parameter.location),
    required: parameter.required === true,
    description: textOf(description),
    schema: parameter.repeated === true ? { type: "array", items: schema } : schema,
    style: "form",
    explode: true,
  };
}
