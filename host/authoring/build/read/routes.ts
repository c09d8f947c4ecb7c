import type * as Ast from "assemblyscript";
import type { JsonObject } from "../../../core/common/json.ts";
import type { Route } from "../../../core/model/definition.ts";
import type { PackageOptions } from "../model.ts";
import { routeOptions } from "../options.ts";
import { evaluate, evaluateAs } from "./constants.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";

const TARGET = /^(GET|HEAD|POST|PUT|PATCH|DELETE) (https:\/\/[a-z0-9.-]+(?::\d+)?)?(\/[^\s?#]*)$/;
const BODIES = ["json", "form", "text", "parts"];

export function readRoute(sources: Sources, file: SourceFile, call: Ast.CallExpression, shared: PackageOptions): Route {
  const [target, optionsNode] = call.args;
  const [, method, origin = shared.origin, path] = TARGET.exec(`${target && evaluate(sources, file, target)}`) ?? [];
  if (!method) {
    throw mistake(
      file,
      call,
      'A route starts with a method and a path, as in "GET /files/{file_id}". A whole URL is https, and a query is an option.',
    );
  }
  if (/[{}]/.test(`${path}`.replace(/\{[^{}]+\}/g, "")))
    throw mistake(file, call, "A brace in the path has no partner.");
  if (!origin) throw mistake(file, call, "Give a whole URL here, or an `origin` in package.ts.");
  const options = (optionsNode ? evaluateAs(sources, file, optionsNode, routeOptions) : {}) as JsonObject;
  const parts = (options.parts ?? []) as JsonObject[];
  const bodyCount = (holder: JsonObject): number => BODIES.filter((kind) => kind in holder).length;
  if (bodyCount(options) > (method === "GET" || method === "HEAD" ? 0 : 1) || parts.some((it) => bodyCount(it) !== 1)) {
    throw mistake(file, call, "A write may have one of json, form, text and parts; a part has one of the first three.");
  }
  if (options.redirects && method !== "GET" && method !== "HEAD") {
    throw mistake(file, call, "Only a read follows redirects.");
  }
  if (!URL.canParse(origin)) throw mistake(file, call, `${origin} is not a valid origin.`);
  options.headers = [shared.headers ?? {}, options.headers ?? {}].flat();
  for (const holder of [options, ...parts]) {
    for (const key of ["query", "headers", "form"]) mergeNames(holder, key);
  }
  return { method, url: origin + path, ...options } as Route;
}

function mergeNames(holder: JsonObject, key: string): void {
  if (!(key in holder)) return;
  const entries = ([holder[key]].flat() as JsonObject[]).flatMap((names) => Object.entries(names));
  holder[key] = Object.fromEntries(
    entries.map(([name, rule]) => [key === "headers" ? name.toLowerCase() : name, rule]),
  );
  if (entries.length === 0 && key !== "form") delete holder[key];
}
