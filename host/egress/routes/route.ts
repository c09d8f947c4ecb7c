import { type JsonObject, member } from "../../common/json.ts";
import { conditionsOf, isRead, type Route, splitRouteUrl } from "../../packages/definition.ts";
import type { CheckedRequest } from "../request.ts";
import type { Bindings } from "./bindings.ts";
import { bodyDecoder, compileBody, faultIn } from "./body.ts";
import { parseFields, percentDecode } from "./fields.ts";
import { compileMembers, compileRule } from "./rule.ts";

export interface RouteMatcher {
  readonly name: string;
  readonly writes: boolean;
  isRepeatable(bindings: Bindings): boolean;
  /** Whether the route applies to these arguments, and the request has its method, origin and path. */
  addresses(request: CheckedRequest, args: JsonObject, bindings: Bindings): boolean;
  /** What is wrong with the request's query, headers or body, if anything. */
  fault(request: CheckedRequest, bindings: Bindings): string | undefined;
  /** A request that has no fault, with the withheld arguments written into its body. */
  fill(request: CheckedRequest, bindings: Bindings): CheckedRequest;
}

/** Servers give these a meaning inside a segment (`files/x:copy`), so a value must escape them. */
const SEGMENT_DELIMITER = /[:;]/g;

export function compileRoute(name: string, route: Route): RouteMatcher {
  const { origin, path } = splitRouteUrl(route.url);
  const segments = path.split("/").map(compileSegment);
  const query = compileMembers(route.query ?? {}, "text");
  const headers = compileMembers({ accept: "*", "content-type": "*", ...route.headers }, "text");
  const body = compileBody(route);
  const conditions = conditionsOf(route);
  const applies = (args: JsonObject): boolean => conditions.every(({ name, given }) => isGiven(args, name) === given);
  const repeatableWith = route.repeatable ? compileRule(route.repeatable, "json") : undefined;
  return {
    name,
    writes: !isRead(route.method),
    isRepeatable: (bindings) => isRead(route.method) || repeatableWith?.mayBeAbsent(bindings) === false,
    addresses: (request, args, bindings) => {
      if (request.method !== route.method || request.url.origin !== origin || !applies(args)) return false;
      const given = request.url.pathname.split("/");
      return given.length === segments.length && segments.every((accepts, at) => accepts(given[at] ?? "", bindings));
    },
    fault: (request, bindings) => {
      const fields = parseFields(request.url.search.slice(1));
      if (!fields) return "its query is ambiguous";
      const fault =
        faultIn("query value", query.firstFault(fields, bindings)) ??
        faultIn("header", headers.firstFault(request.headers, bindings));
      if (fault) return fault;
      if (!request.body) return body.mayBeAbsent(bindings) ? undefined : "its body is missing";
      return body.fault(request.headers["content-type"], bodyDecoder.decode(request.body), bindings);
    },
    fill: (request, bindings) => {
      const filled = body.fill?.({ type: request.headers["content-type"], body: request.body }, bindings);
      if (!filled) return request;
      const headers = filled.type ? { ...request.headers, "content-type": filled.type } : request.headers;
      return { ...request, headers, body: filled.body };
    },
  };
}

function compileSegment(rule: string): (segment: string, bindings: Bindings) => boolean {
  if (!/[{*]/.test(rule)) return (segment) => segment === rule;
  const { accepts } = compileRule(rule, "text");
  const delimiters = rule.match(SEGMENT_DELIMITER)?.length;
  return (segment, bindings) => {
    const value = percentDecode(segment);
    return !!value && segment.match(SEGMENT_DELIMITER)?.length === delimiters && accepts(value, bindings);
  };
}

function isGiven(args: JsonObject, name: string): boolean {
  return (member(args, name) ?? false) !== false;
}
