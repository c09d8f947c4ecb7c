// What holds for every request, whatever the routes say.

import { parseUrl } from "../common/url.ts";
import { type HttpMethod, isRead, namesDestination } from "../model/definition.ts";
import { METHODS } from "../model/methods.ts";
import type { HeaderMap, OutboundRequest } from "./egress.ts";
import { quoted, refusal } from "./refusal.ts";

/** The URL is parsed once. The same parse is matched and sent. */
export interface CheckedRequest {
  readonly method: HttpMethod;
  readonly url: URL;
  readonly headers: HeaderMap;
  readonly body: Uint8Array | undefined;
}

const MAX_URL_LENGTH = 16_384;
const MAX_HEADERS_LENGTH = 16_384;
/** Characters that URL parsers drop or read in different ways. */
const AMBIGUOUS_IN_URL = /[\p{Cc} \\#]/u;
const DOT_SEGMENT = /^[^?]*(?:\/|%2f|%5c)(?:\.|%2e){1,2}(?:\/|%2f|%5c|;|\?|$)/i;
const HEADER_NAME = /^[a-z0-9][a-z0-9-]*$/;
const HEADER_VALUE = /^[\x20-\x7e]*$/;
const FRAMING = "connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|content-length|\\w+-encoding";
const ROUTING = "host|via|forwarded|proxy-.*|x-forwarded-.*|x-host|x-real-ip|x-(?:original|rewrite)-ur[il]";
const CREDENTIAL = "authorization|cookie2?|(?:.*-)?api-?key|x-auth-token";
const METHOD_OVERRIDE = "x-http-method|.*method-override";
export const HOST_ONLY_HEADER: RegExp = new RegExp(`^(?:${FRAMING}|${ROUTING}|${CREDENTIAL}|${METHOD_OVERRIDE})$`);

export function checkRequest(request: OutboundRequest): CheckedRequest {
  const method = request.method.toUpperCase() as HttpMethod;
  if (!METHODS.includes(method)) throw refusal("invalid_request", `${quoted(request.method)} is not a known method`);
  const body = request.body?.length ? request.body : undefined;
  if (body && isRead(method)) throw refusal("invalid_request", `a ${method} cannot have a body`);
  const [url, headers] = [checkUrl(request.url), checkHeaders(request.headers)];
  if (namesDestination(method)) destinationOf(url, headers);
  return { method, url, headers, body };
}

/** Where a COPY or a MOVE leads. A guest gives a path, so it cannot have one server send a file to another. */
export function destinationOf({ origin }: URL, { destination = "" }: HeaderMap): URL {
  if (!/^\/[^?]*$/.test(destination)) throw refusal("invalid_request", 'its "destination" must be a path');
  return checkUrl(origin + destination);
}

export function checkUrl(text: string): URL {
  if (text.length > MAX_URL_LENGTH) throw refusal("request_too_large", `its URL passes ${MAX_URL_LENGTH} characters`);
  if (AMBIGUOUS_IN_URL.test(text)) throw refusal("invalid_request", "its URL has a character that must be escaped");
  if (DOT_SEGMENT.test(text)) throw refusal("invalid_request", "its path has a dot segment");
  const url = parseUrl(text);
  if (!url) throw refusal("invalid_request", `${quoted(text)} is not a URL`);
  if (url.protocol !== "https:") throw refusal("target_not_allowed", "only HTTPS is allowed");
  if (url.username || url.password) throw refusal("invalid_request", "its URL has a user name or password");
  return url;
}

export function checkHeaders(given: Readonly<Record<string, unknown>>): HeaderMap {
  const headers: HeaderMap = {};
  let length = 0;
  for (const spelling in given) {
    const name = spelling.toLowerCase();
    const value = given[spelling];
    if (!HEADER_NAME.test(name) || typeof value !== "string" || !HEADER_VALUE.test(value)) {
      throw refusal("invalid_request", `its header ${quoted(spelling)} is not plain ASCII text`);
    }
    if (HOST_ONLY_HEADER.test(name)) throw refusal("header_not_allowed", `only the host may set ${quoted(name)}`);
    if (Object.hasOwn(headers, name)) throw refusal("invalid_request", `its header ${quoted(name)} is given twice`);
    length += name.length + value.length;
    if (length > MAX_HEADERS_LENGTH) throw refusal("request_too_large", "its headers are too long");
    headers[name] = value;
  }
  return headers;
}
