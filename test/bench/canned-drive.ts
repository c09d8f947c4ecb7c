// Drive's replies, canned. Run as a child process, it serves them on loopback and sends its parent the URL.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";

function file(index: number) {
  const id = `1${index.toString(36).padStart(4, "0")}xQ9vTzKpLmNbRsWcYdEfGhJiUo_-34`;
  return {
    id,
    name: `Quarterly report ${index} – “final”.pdf`,
    mimeType: "application/pdf",
    description: "Figures for the quarter, with notes on\nthe forecast and the risks that the board asked about.",
    size: String(48_213 + index),
    createdTime: "2026-03-02T09:15:27.511Z",
    modifiedTime: "2026-11-20T16:42:03.207Z",
    webViewLink: `https://drive.google.com/file/d/${id}/view?usp=drivesdk`,
    parents: ["0AKx3pQm7RtYuUk9PVA"],
    shared: index % 3 === 0,
    starred: false,
    trashed: false,
    ownedByMe: true,
    owners: [{ emailAddress: "owner@example.com", displayName: "Owner" }],
  };
}

const json = (value: unknown) => Buffer.from(JSON.stringify(value));
const TRASHED = json({ id: file(0).id, name: file(0).name, mimeType: file(0).mimeType, trashed: true });
const UPLOADED = json({ ...file(0), size: undefined });
const IDS = json({ ids: [file(0).id] });
const lists = new Map<number, Buffer>();

export const FILE_ID = file(0).id;

export function cannedReply(method: string, url: string): Buffer {
  if (method !== "GET") return method === "PATCH" ? TRASHED : UPLOADED;
  if (url.includes("generateIds")) return IDS;
  const size = Number(/pageSize=(\d+)/.exec(url)?.[1]);
  if (!lists.has(size)) lists.set(size, json({ files: Array.from({ length: size }, (_, index) => file(index)) }));
  return lists.get(size)!;
}

/** With `likeGoogle`, a client that asks for gzip gets indented JSON, compressed. */
export async function startCannedDrive({ likeGoogle = false } = {}) {
  const child = fork(import.meta.filename, likeGoogle ? ["--like-google"] : []);
  const [url] = await once(child, "message");
  return { url: url as string, close: () => child.kill() };
}

if (process.argv[1] === import.meta.filename) {
  const packed = new Map<Buffer, Buffer>();
  const pack = (reply: Buffer) => {
    if (!packed.has(reply)) packed.set(reply, gzipSync(JSON.stringify(JSON.parse(reply.toString()), null, 2)));
    return packed.get(reply)!;
  };
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    request.resume().on("end", () => {
      const reply = cannedReply(request.method!, request.url!);
      const compress = process.argv[2] === "--like-google" && request.headers["accept-encoding"]?.includes("gzip");
      const body = compress ? pack(reply) : reply;
      const headers = { "content-type": "application/json", "content-length": body.length };
      response.writeHead(200, compress ? { ...headers, "content-encoding": "gzip" } : headers).end(body);
    });
  });
  server.listen(0, "127.0.0.1", () => process.send!(`http://127.0.0.1:${server.address().port}`));
  process.on("disconnect", () => process.exit());
}
