// From an HTTP request to a method's reply: routing, tokens, scopes, parameters and `fields`.
import type { IncomingHttpHeaders } from "node:http";
import { EDITOR_METHODS } from "./editors/methods.ts";
import { DriveError, invalid } from "./errors.ts";
import { applyMask, checkMask, type Mask, parseMask } from "./fields.ts";
import { type Method, RawReply, type Request, type Settings } from "./method.ts";
import { ACCOUNT_METHODS } from "./methods/account.ts";
import { COMMENT_METHODS } from "./methods/comments.ts";
import { CONTENT_METHODS } from "./methods/content.ts";
import { FILE_METHODS } from "./methods/files.ts";
import { PERMISSION_METHODS } from "./methods/permissions.ts";
import { SEARCH_METHODS } from "./methods/search.ts";
import { uploadMethods } from "./methods/uploads.ts";
import type { Store } from "./store.ts";

interface Identity {
  readonly user: string;
  /** Without `https://www.googleapis.com/auth/`. */
  readonly scopes: readonly string[];
}

/** A request whose head has arrived. */
export interface Exchange {
  /** The method's name, or "unknown". */
  readonly operation: string;
  readonly user: string | undefined;
  answer(body: Buffer): RawReply;
}

const COMMON_QUERY = ["alt", "fields", "prettyPrint", "quotaUser"];

/** Every method that the simulator serves. Uploads keep their sessions in the list, so each server needs its own. */
export function allMethods(): Method[] {
  const groups = [SEARCH_METHODS, FILE_METHODS, CONTENT_METHODS, PERMISSION_METHODS, COMMENT_METHODS];
  return [...groups.flat(), ...ACCOUNT_METHODS, ...EDITOR_METHODS, ...uploadMethods()];
}

export class Api {
  readonly tokens = new Map<string, Identity>();
  readonly #store: Store;
  readonly #settings: Settings;
  readonly #routes: [RegExp, Method][];

  constructor(store: Store, settings: Settings) {
    this.#store = store;
    this.#settings = settings;
    this.#routes = allMethods().map((method) => [routePattern(method.route), method]);
  }

  begin(verb: string, url: URL, headers: IncomingHttpHeaders): Exchange {
    const isMedia = url.searchParams.get("alt") === "media" && !url.pathname.endsWith("/export");
    const line = `${verb} ${url.pathname}${isMedia ? "?alt=media" : ""}`;
    const [pattern, method] = this.#routes.find(([each]) => each.test(line)) ?? [];
    const ids = pattern?.exec(line)?.groups ?? {};
    const identity = this.tokens.get(/^Bearer (.+)$/.exec(headers.authorization ?? "")?.[1] ?? "");
    return {
      operation: method?.name ?? "unknown",
      user: identity?.user,
      answer: (body) => {
        try {
          if (!method) throw new DriveError(404, "notFound", `The simulator has no method for ${line}.`);
          return this.#run(method, identity, ids, { url, headers, body });
        } catch (error) {
          const refusal = error instanceof DriveError ? error : new DriveError(500, "internalError", String(error));
          return RawReply.json(refusal.status, method?.errorBody?.(refusal) ?? refusal);
        }
      },
    };
  }

  #run(
    method: Method,
    identity: Identity | undefined,
    ids: Record<string, string>,
    http: Pick<Request, "url" | "headers" | "body">,
  ): RawReply {
    const scopes = acceptedScopes(method, identity);
    const query = Object.fromEntries(http.url.searchParams);
    for (const name of http.url.searchParams.keys()) {
      const known = COMMON_QUERY.includes(name) || method.query?.includes(name);
      const isRepeated = name !== "ranges" && http.url.searchParams.getAll(name).length > 1;
      if (!known || isRepeated) throw invalid(`Unexpected parameter: ${name}`);
    }
    const mask = maskFor(method, query.fields);
    const request: Request = {
      ...http,
      query,
      store: this.#store,
      settings: this.#settings,
      user: identity?.user ?? "",
      appFilesOnly: scopes.join() === "drive.file",
      seesSharedDrives: !method.query?.includes("supportsAllDrives") || query.supportsAllDrives === "true",
      id: (name) => decodeURIComponent(ids[name] ?? ""),
      reply: (resource) => RawReply.json(200, applyMask(resource, mask)),
    };
    const result = method.handle(request);
    return result instanceof RawReply ? result : request.reply(result);
  }
}

function routePattern(route: string): RegExp {
  const full = route.replace(/ (?!\/)/, " /drive/v3/").replace("?", "\\?");
  return new RegExp(`^${full.replace(/\{(\w+)\}/g, "(?<$1>[^/?]+)")}$`);
}

function acceptedScopes(method: Method, identity: Identity | undefined): string[] {
  if (method.scopes.length === 0) return [];
  if (!identity) throw new DriveError(401, "authError", "Request had invalid authentication credentials.");
  const scopes = identity.scopes.filter((scope) => method.scopes.includes(scope));
  if (scopes.length > 0) return scopes;
  throw new DriveError(403, "insufficientPermissions", "Request had insufficient authentication scopes.");
}

function maskFor({ shape }: Method, fields: string | undefined): Mask {
  if (!shape) return new Map();
  const text = fields ?? shape.standard;
  if (text === undefined) throw new DriveError(400, "required", "The 'fields' parameter is required for this method.");
  const mask = parseMask(text);
  checkMask(mask, parseMask(shape.known));
  return mask;
}
