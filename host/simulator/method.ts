// What a method of the API is, and what it is given.
import type { IncomingHttpHeaders } from "node:http";
import { isJsonObject, member, tryParseJson } from "../core/common/json.ts";
import { DriveError, invalid } from "./errors.ts";
import type { Shape } from "./shapes.ts";
import { digest, type Store } from "./store.ts";

/** How Drive behaves. A test may change these at any time. */
export interface Settings {
  /** Lists come in pages no longer than this, whatever was asked for. */
  maxPageSize: number;
  /** Searches of all drives report that some were skipped. */
  incompleteSearch: boolean;
  /** What each user may store. A service account has none. */
  quotaBytes: number;
  /** Downloads and exports answer 307, and their bytes come from a host under googleusercontent.com. */
  redirectDownloads: boolean;
  /** The APIs that are not enabled in the Cloud project. */
  disabledApis: readonly ("docs" | "sheets" | "slides")[];
}

export interface Request {
  readonly store: Store;
  readonly settings: Settings;
  readonly user: string;
  /** The token is good for this method only through `drive.file`. */
  readonly appFilesOnly: boolean;
  /** False if the method takes `supportsAllDrives` and it was not sent. */
  readonly seesSharedDrives: boolean;
  readonly url: URL;
  readonly query: Readonly<Record<string, string>>;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
  /** A parameter of the path. */
  id(name: string): string;
  /** The reply that holds a resource, cut down to `fields`. */
  reply(resource: object): RawReply;
}

export class RawReply {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body: Uint8Array;

  constructor(status: number, headers: Record<string, string> = {}, body: Uint8Array = new Uint8Array()) {
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  static json(status: number, value: unknown, headers: Record<string, string> = {}): RawReply {
    const body = Buffer.from(JSON.stringify(value));
    return new RawReply(status, { "content-type": "application/json; charset=UTF-8", ...headers }, body);
  }
}

export interface Method {
  /** As in Google's reference, such as `files.update`. */
  readonly name: string;
  /** The verb and the path under `/drive/v3/`, or from the root if it starts with a slash. */
  readonly route: string;
  /** The scopes that allow it. Any one will do. */
  readonly scopes: readonly string[];
  /** The query names that it takes. Any other is refused, though Drive itself may ignore it. */
  readonly query?: readonly string[];
  readonly shape?: Shape;
  /** For an API whose errors have another shape than Drive's. */
  errorBody?(error: DriveError): object;
  /** Returns a resource, or a reply to send as it is. */
  handle(request: Request): object;
}

export const WRITE: readonly string[] = ["drive", "drive.file"];
export const READ: readonly string[] = [...WRITE, "drive.readonly"];
export const READ_METADATA: readonly string[] = [...READ, "drive.metadata", "drive.metadata.readonly"];
export const PAGING: readonly string[] = ["pageSize", "pageToken"];

type Kinds = Readonly<Record<string, "string" | "boolean" | "object">>;

/** A JSON body, which may hold only the members in `kinds`. */
export function readJson<Body>(bytes: Buffer, kinds: Kinds): Partial<Body> {
  const body = tryParseJson(bytes.toString() || "{}");
  if (!isJsonObject(body)) throw new DriveError(400, "parseError", "Invalid JSON payload received.");
  for (const [name, value] of Object.entries(body)) {
    if (!member(kinds, name)) {
      throw new DriveError(403, "fieldNotWritable", `The resource body includes ${name}, which is not writable.`);
    }
    if (typeof value !== kinds[name]) throw invalid(`Invalid value for ${name}.`);
  }
  return body as Partial<Body>;
}

export function pageSize({ query, settings }: Request, standard: number, most: number): number {
  const size = Number(query.pageSize ?? standard);
  if (!Number.isInteger(size) || size < 1) throw invalid(`Invalid value '${query.pageSize}' for pageSize.`);
  return Math.min(size, most, settings.maxPageSize);
}

/** One page of a list, and the token for the next. A token is good only for the listing that gave it out. */
export function page<T>(request: Request, items: T[], standard: number, most: number): [T[], string | undefined] {
  const { q, orderBy, driveId, corpora, pageToken } = request.query;
  const prefix = `~!!~${digest(JSON.stringify([request.url.pathname, q, orderBy, driveId, corpora])).slice(0, 12)}+/=`;
  const start = !pageToken ? 0 : Number(pageToken.startsWith(prefix) ? pageToken.slice(prefix.length) : -1);
  if (!(start >= 0)) throw invalid("Invalid Value: pageToken");
  const end = start + pageSize(request, standard, most);
  return [items.slice(start, end), end < items.length ? prefix + end : undefined];
}
