// Sandboxed calls, every check on, against Google's own client with no sandbox. Both ask for the same fields.
// Bare undici, which only sends and parses, shows the most that any client could reach.
import { auth, drive } from "@googleapis/drive";
import { Pool } from "undici";
import { createHost } from "../../dist/index.js";
import { FILE_ID, startCannedDrive } from "./canned-drive.ts";
import { callsPerSecond, type Row, takeTurns } from "./row.ts";

const TOKEN = `ya29.${"a0AfH6SMBx3kQ-7vLp_Zt9Wc".repeat(8)}`;
const FIELDS =
  "id,name,mimeType,description,size,createdTime,modifiedTime,webViewLink,parents,shared,starred,trashed,ownedByMe,driveId,owners(emailAddress,displayName)";
const megabyteOf = (line: string) => line.repeat(Math.floor(2 ** 20 / Buffer.byteLength(line)));
const ENGLISH = megabyteOf('A line of meeting notes, with a "quote" and 100% ordinary words.\n');
const MIXED = megabyteOf("Заметки о встрече, 会議のメモ, notes de réunion 🙂\n");

/** Each piece of work is done by Toolcell, by Google's client and by bare undici. */
async function contenders(likeGoogle: boolean) {
  const server = await startCannedDrive({ likeGoogle });
  const host = await createHost({
    credentials: { google: TOKEN },
    endpoints: { "https://www.googleapis.com": server.url },
    approve: () => true,
    limits: { requestsPerMinute: 1e9 },
  });
  const credentials = new auth.OAuth2();
  credentials.setCredentials({ access_token: TOKEN });
  const { files } = drive({ version: "v3", auth: credentials });
  const local = { rootUrl: server.url };

  const ours = (action: string, params: object) => async () => {
    const result = await host.invoke(`google-drive.${action}`, params);
    if (!result.ok) throw new Error(result.error.message);
  };
  const pool = new Pool(server.url);
  const bare = (method: string, path: string, body?: string) => async () =>
    (await pool.request({ method, path, body, headers: { authorization: `Bearer ${TOKEN}` } })).body.json();
  const shared = { supportsAllDrives: true, fields: FIELDS };
  return {
    trash: [
      ours("trash_file", { file_id: FILE_ID }),
      () =>
        files.update(
          { ...shared, fields: "id,name,mimeType,trashed", fileId: FILE_ID, requestBody: { trashed: true } },
          local,
        ),
      bare("PATCH", `/drive/v3/files/${FILE_ID}`, '{"trashed":true}'),
    ],
    list: (pageSize: number) => [
      ours("list_files", { page_size: pageSize }),
      () =>
        files.list(
          { ...shared, pageSize, includeItemsFromAllDrives: true, fields: `nextPageToken,files(${FIELDS})` },
          local,
        ),
      bare("GET", `/drive/v3/files?pageSize=${pageSize}`),
    ],
    upload: (content: string) => [
      ours("upload_file", { name: "notes.txt", content }),
      async () => {
        const id = (await files.generateIds({ count: 1 }, local)).data.ids[0];
        await files.create(
          { ...shared, requestBody: { id, name: "notes.txt" }, media: { mimeType: "text/plain", body: content } },
          local,
        );
      },
      () => bare("GET", "/drive/v3/files/generateIds")().then(bare("POST", "/upload/drive/v3/files", content)),
    ],
    close: () => Promise.all([host.close(), pool.close()]).then(server.close),
  };
}

export default async function measure(): Promise<Row[]> {
  const plain = await contenders(false);
  const packed = await contenders(true);
  // Bare undici does not ask for gzip, and one floor for each kind of work is enough.
  const noFloor = (calls: (() => Promise<unknown>)[]) => calls.slice(0, 2);
  const rows: Row[] = [];
  for (const [work, calls, inFlight] of [
    ["`trash_file`, 1 at a time", plain.trash, 1],
    ["`trash_file`, 64 at a time", noFloor(plain.trash), 64],
    ["`list_files` of 25, 1 at a time", plain.list(25), 1],
    ["`list_files` of 25, 64 at a time", plain.list(25), 64],
    ["`list_files` of 1,000", plain.list(1000), 1],
    ["1 MB text upload, each fetching an id first", plain.upload(ENGLISH), 1],
    ["1 MB upload in mixed scripts", noFloor(plain.upload(MIXED)), 1],
    ["Gzipped: `list_files` of 25, 1 at a time", noFloor(packed.list(25)), 1],
    ["Gzipped: `list_files` of 25, 64 at a time", noFloor(packed.list(25)), 64],
    ["Gzipped: `list_files` of 1,000", noFloor(packed.list(1000)), 1],
  ] as const) {
    const [ours, theirs, floor] = await takeTurns(
      7,
      calls.map((call) => () => callsPerSecond(call, inFlight, 700)),
    );
    rows.push({ work, unit: "calls/s", ours, against: "`@googleapis/drive`", theirs });
    if (floor) rows.push({ work: "The same", unit: "calls/s", ours, against: "bare undici", theirs: floor });
  }
  await Promise.all([plain.close(), packed.close()]);
  return rows;
}
