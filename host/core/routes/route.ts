import { type JsonObject, member } from "../common/json.ts";
import type { CheckedRequest } from "../egress/request.ts";
import { conditionsOf, isRead, type Route, splitRouteUrl } from "../model/definition.ts";
import { type Reference, referencesIn } from "../model/template.ts";
import type { Bindings } from "./bindings.ts";
import { bodyDecoder, compileBody, faultIn } from "./body.ts";
import { compileMembers, compileRule } from "./rule.ts";
import { compilePath, compileQuery } from "./url.ts";

export interface RouteMatcher {
  readonly name: string;
  readonly writes: boolean;
  readonly precondition: Reference | undefined;
  isRepeatable(bindings: Bindings): boolean;
  /** Whether the route applies to these arguments, and the request has its method, origin and path. */
  addresses(request: CheckedRequest, args: JsonObject, bindings: Bindings): boolean;
  /** What is wrong with the request's query, headers or body, if anything. */
  fault(request: CheckedRequest, bindings: Bindings): string | undefined;
  /** A request that has no fault, with the withheld arguments written into its body. */
  fill(request: CheckedRequest, bindings: Bindings): CheckedRequest;
}

export function compileRoute(name: string, route: Route): RouteMatcher {
  const { origin, path: pathRule } = splitRouteUrl(route.url);
  const path = compilePath(pathRule);
  const queryFault = compileQuery(route.query ?? {});
  const headers = compileMembers({ accept: "*", "content-type": "*", ...route.headers }, "text");
  const body = compileBody(route);
  const conditions = conditionsOf(route);
  const applies = (args: JsonObject): boolean => conditions.every(({ name, given }) => isGiven(args, name) === given);
  const repeatableWith = route.repeatable ? compileRule(route.repeatable, "json") : undefined;
  return {
    name,
    writes: !isRead(route.method),
    precondition: referencesIn(route.precondition)[0],
    isRepeatable: (bindings) => isRead(route.method) || repeatableWith?.mayBeAbsent(bindings) === false,
    addresses: (request, args, bindings) => {
      if (request.method !== route.method || request.url.origin !== origin || !applies(args)) return false;
      return path(request.url.pathname, bindings);
    },
    fault: (request, bindings) => {
      const fault =
        queryFault(request.url.search, bindings) ?? faultIn("header", headers.firstFault(request.headers, bindings));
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

function isGiven(args: JsonObject, name: string): boolean {
  return (member(args, name) ?? false) !== false;
}
