// OpenAPI 3.0 and 3.1.
import { SetupError } from "../../../core/common/failure.ts";
import { type Json, type JsonObject, valueAt } from "../../../core/common/json.ts";
import {
  type Api,
  type Body,
  isJsonType,
  JSON_TYPE,
  type Listed,
  type Parameter,
  type ReadOptions,
  Unsupported,
} from "../api.ts";
import { entriesOf, listOf, objectOf, resolver, serverOf, textOf, textsOf } from "./document.ts";
import { securityOf } from "./security.ts";

type Resolve = Api["resolve"];

const METHODS = ["get", "head", "post", "put", "patch", "delete", "options", "trace"];
/** In the order of preference. */
const BODY_KINDS: readonly [Body["kind"], (mediaType: string) => boolean][] = [
  ["json", (type) => isJsonType(type) || type === "*/*"],
  ["form", (type) => type === "application/x-www-form-urlencoded"],
  ["parts", (type) => type === "multipart/form-data"],
  ["text", isTextType],
];

export function readOpenApi(document: JsonObject, { server: givenServer, choose }: ReadOptions): Api {
  const resolve = resolver((reference) => pointedAt(document, reference));
  const items = entriesOf(document.paths).filter(([path]) => !path.startsWith("x-"));
  const declared = items.flatMap(([path, written]) => {
    const item = { ...objectOf(pointedAt(document, textOf(written.$ref))), ...written };
    const methods = METHODS.filter((method) => method in item);
    if (methods.length === 0 && item.$ref) return [{ path, item, method: "any", operation: written }];
    return methods.map((method) => ({ path, item, method, operation: objectOf(item[method]) }));
  });
  const server =
    givenServer ?? [document, ...declared.flatMap((it) => [it.item, it.operation])].map(serverIn).find(Boolean);
  if (!server)
    throw new SetupError("The description names no https server. Give one, as in --server https://api.example.com/v1");
  const listed = declared.map(({ path, item, method, operation }): Listed & { written: JsonObject } => ({
    written: operation,
    id: textOf(operation.operationId),
    method: method.toUpperCase(),
    path,
    tags: textsOf(operation.tags),
    read: () => {
      // This throws for a path that is described in another file.
      resolve(operation);
      const owner = [operation, item].find((it) => listOf(it.servers).length > 0);
      const own = owner && !givenServer ? serverIn(owner) : server;
      if (!own) throw new Unsupported("its own server is not an https URL");
      const given = [...listOf(item.parameters), ...listOf(operation.parameters)].map(resolve);
      const parameters = [...new Map(given.map((it) => [`${textOf(it.in)} ${textOf(it.name)}`, it])).values()];
      const long = parameters.find((it) => it.in === "path" && it["x-multi-segment"] === true);
      return {
        method: method.toUpperCase(),
        server: own,
        // Some descriptions add a fragment, to list one path twice.
        path: path
          .replace(/#.*/s, "")
          .replace(/\{([^{}]+)\}/g, (whole, name) => (name === long?.name ? `{+${name}}` : whole)),
        summary: textOf(operation.summary),
        description: textOf(operation.description),
        deprecated: operation.deprecated === true,
        parameters: parameters.map(parameterOf),
        body: bodyOf(resolve(operation.requestBody)),
        accept: acceptOf(operation, resolve),
        scopes: security.scopesOf(operation),
      };
    },
  }));
  const operations = choose(listed);
  const [all, chosen] = [listed.map(({ written }) => written), operations.map(({ written }) => written)];
  const security = securityOf({ document, all, chosen, resolve, server });
  const { title, summary, description } = objectOf(document.info);
  const isGuessed = !givenServer && textOf(objectOf(listOf(document.servers)[0]).url).includes("{");
  return {
    title: textOf(title),
    description: textOf(summary) || textOf(description),
    server,
    signIn: security.signIn,
    operations,
    resolve,
    notes: [
      ...(isGuessed ? [`The server is the description's default, ${server}. --server gives another.`] : []),
      ...security.notes,
    ],
  };
}

function pointedAt(document: JsonObject, reference: string): Json | undefined {
  try {
    return reference.startsWith("#/") ? valueAt(document, decodeURIComponent(reference.slice(1))) : undefined;
  } catch {
    return undefined;
  }
}

function serverIn(owner: JsonObject): string | undefined {
  const urls = listOf(owner.servers)
    .map(objectOf)
    .map(({ url, variables }) =>
      textOf(url).replace(
        /\{([^{}]+)\}/g,
        (whole, name) => textOf(objectOf(objectOf(variables)[name]).default) || whole,
      ),
    );
  return urls
    .filter((url) => !url.includes("{"))
    .map((url) => serverOf(url.replace(/^\/\//, "https://")))
    .find(Boolean);
}

function parameterOf(parameter: JsonObject): Parameter {
  const place = textOf(parameter.in);
  const [mediaType = "", content] = entriesOf(parameter.content)[0] ?? [];
  const style = isJsonType(mediaType) ? "json" : textOf(parameter.style) || (place === "query" ? "form" : "simple");
  return {
    name: textOf(parameter.name),
    place,
    required: parameter.required === true || place === "path",
    description: textOf(parameter.description),
    schema: content?.schema ?? parameter.schema,
    style,
    explode: typeof parameter.explode === "boolean" ? parameter.explode : style === "form",
  };
}

function bodyOf(body: JsonObject): Body | undefined {
  const contents = contentsOf(body);
  if (contents.length === 0) return undefined;
  for (const [kind, fits] of BODY_KINDS) {
    const [mediaType, content] =
      contents.find(([type]) => type === JSON_TYPE) ?? contents.find(([type]) => fits(type)) ?? [];
    if (!mediaType || !content) continue;
    return {
      kind,
      mediaType: mediaType === "*/*" ? JSON_TYPE : mediaType,
      required: body.required === true,
      description: textOf(body.description),
      schema: content.schema,
      numbersLists: entriesOf(content.encoding).some(([, { style }]) => style === "deepObject"),
    };
  }
  throw new Unsupported(`its body is binary (${contents[0]?.[0]})`);
}

function acceptOf(operation: JsonObject, resolve: Resolve): string {
  const responses = entriesOf(operation.responses);
  const successes = responses.filter(([status]) => status.startsWith("2"));
  if (successes.length === 0 && responses.some(([status]) => /^30[2378]$/.test(status))) {
    throw new Unsupported("it answers with a redirect, to a host that the description does not name");
  }
  // A reply is passed on as it comes, so one that is described in another file does no harm.
  const types = successes
    .filter(([, response]) => !response.$ref || textOf(response.$ref).startsWith("#"))
    .flatMap(([, response]) => contentsOf(resolve(response)).map(([type]) => type));
  if (types.length === 0 || types.includes(JSON_TYPE) || types.includes("*/*")) return JSON_TYPE;
  const accept = types.find(isJsonType) ?? types.find(isTextType);
  if (!accept) throw new Unsupported(`its reply is not JSON or text (${types[0]})`);
  return accept;
}

/** By media type, without parameters such as `charset`. */
function contentsOf(holder: JsonObject): [string, JsonObject][] {
  return entriesOf(holder.content).map(([type, content]) => [type.replace(/;.*/s, "").trim().toLowerCase(), content]);
}

function isTextType(mediaType: string): boolean {
  return /^(text\/[\w.+-]+|application\/([\w.-]+\+|x-)?(xml|yaml|ndjson))$/.test(mediaType);
}
