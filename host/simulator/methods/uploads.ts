import { findFile } from "../access.ts";
import { checkNewFile, createFile, type Media, type Metadata, readMetadata, updateFile } from "../edits.ts";
import { DriveError, invalid, notFound } from "../errors.ts";
import { type Method, RawReply, type Request, WRITE } from "../method.ts";
import { fileResource } from "../resources.ts";
import { FILE } from "../shapes.ts";

/** Drive keeps the bytes of an unfinished upload in blocks of this size. */
const BLOCK_BYTES = 256 * 1024;

interface Session {
  readonly chunks: Buffer[];
  received: number;
  total: number | undefined;
  result?: RawReply;
  finish(bytes: Buffer): RawReply;
}

function mediaType(header: string | string[] | undefined): string {
  return String(header ?? "application/octet-stream").replace(/\s*;.*/, "");
}

function splitMultipart({ headers, body }: Request): [Buffer, Media] {
  const boundary = /^multipart\/related;.*\bboundary="?([^";]+)/i.exec(headers["content-type"] ?? "")?.[1];
  const [, ...sections] = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`);
  const parts = sections.slice(0, -1).map((section) => {
    const end = section.indexOf("\r\n\r\n");
    const type = mediaType(/^content-type: *(.*)$/im.exec(section.slice(0, end))?.[1]);
    return { type, bytes: Buffer.from(section.slice(end + 4), "latin1") };
  });
  const [metadata, media, extra] = parts;
  if (metadata?.type !== "application/json" || !media || extra || !sections.at(-1)?.startsWith("--")) {
    throw new DriveError(400, "badContent", "Malformed multipart body.");
  }
  return [metadata.bytes, media];
}

function upload(request: Request, isNew: boolean, sessions: Map<string, Session>): RawReply {
  const { query, headers, body, store } = request;

  function save(metadata: Partial<Metadata>, media: Media): RawReply {
    const file = (isNew ? createFile : updateFile)(request, metadata, media);
    const head = file.revisions.at(-1);
    if (head && query.keepRevisionForever === "true") head.keepForever = true;
    return request.reply(fileResource(request, file));
  }

  if (query.uploadType === "media") return save({}, { type: mediaType(headers["content-type"]), bytes: body });
  if (query.uploadType === "multipart") {
    const [metadata, media] = splitMultipart(request);
    return save(readMetadata(metadata, isNew), media);
  }
  if (query.uploadType !== "resumable") throw invalid("Invalid Value: uploadType");
  const metadata = readMetadata(body, isNew);
  if (isNew) checkNewFile(request, metadata);
  else findFile(request, "writer");
  const id = store.newId();
  const type = mediaType(headers["x-upload-content-type"]);
  const length = headers["x-upload-content-length"];
  const total = length === undefined ? undefined : Number(length);
  sessions.set(id, { chunks: [], received: 0, total, finish: (bytes) => save(metadata, { type, bytes }) });
  const { origin, pathname } = request.url;
  return new RawReply(200, { location: `${origin}${pathname}?uploadType=resumable&upload_id=${id}` });
}

/** Adds a chunk to a resumable upload. `body` is shorter than its range if the connection was cut. */
function putChunk({ query, headers, body }: Request, sessions: Map<string, Session>): RawReply {
  const session = sessions.get(query.upload_id ?? "");
  if (!session) throw notFound("Upload session", query.upload_id ?? "");
  if (session.result) return session.result;
  const range = headers["content-range"] ?? `bytes 0-${body.length}/${headers["content-length"] ?? body.length}`;
  const match = /^bytes (?:\*|(\d+)-(\d+))\/(?:\*|(\d+))$/.exec(range);
  if (!match) throw invalid("Failed to parse the Content-Range header.");
  const [, first = session.received, , total] = match;
  if (total !== undefined) {
    if ((session.total ?? Number(total)) !== Number(total)) throw invalid("The size of the upload has changed.");
    session.total = Number(total);
  }
  if (Number(first) > session.received) throw invalid(`Only ${session.received} bytes have been uploaded so far.`);
  const fresh = body.subarray(session.received - Number(first));
  const end = session.received + fresh.length;
  if (end > (session.total ?? Infinity)) throw invalid("The upload is longer than was declared.");
  if (end === session.total) {
    session.result = session.finish(Buffer.concat([...session.chunks.splice(0), fresh]));
    return session.result;
  }
  const kept = fresh.subarray(0, fresh.length - (fresh.length % BLOCK_BYTES));
  session.chunks.push(kept);
  session.received += kept.length;
  return new RawReply(308, session.received > 0 ? { range: `bytes=0-${session.received - 1}` } : {});
}

export function uploadMethods(): Method[] {
  const sessions = new Map<string, Session>();
  const path = "/upload/drive/v3/files";
  const common = { scopes: WRITE, query: ["uploadType", "supportsAllDrives", "keepRevisionForever"], shape: FILE };
  // The address of a session is its own credential.
  const chunk = { name: "upload.chunk", scopes: [], query: ["uploadType", "upload_id"] };
  return [
    { ...common, name: "upload.create", route: `POST ${path}`, handle: (request) => upload(request, true, sessions) },
    {
      ...common,
      name: "upload.update",
      route: `PATCH ${path}/{fileId}`,
      handle: (request) => upload(request, false, sessions),
    },
    { ...chunk, route: `PUT ${path}`, handle: (request) => putChunk(request, sessions) },
    { ...chunk, route: `PUT ${path}/{fileId}`, handle: (request) => putChunk(request, sessions) },
  ];
}
