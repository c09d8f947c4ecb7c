// The simulator, as Google's own client sees it.
import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { auth, drive as googleDrive } from "@googleapis/drive";
import { strFromU8, unzipSync } from "fflate";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startDriveSimulator } from "../../host/simulator/index.ts";

const DOC = "application/vnd.google-apps.document";
const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const ALL_DRIVES = { supportsAllDrives: true, includeItemsFromAllDrives: true };

const sim = await startDriveSimulator();
afterAll(() => sim.close());
beforeEach(() => sim.reset());

function clientFor(token) {
  const credentials = new auth.OAuth2();
  credentials.setCredentials({ access_token: token });
  return googleDrive({ version: "v3", auth: credentials, rootUrl: sim.url, retry: false, noProxy: ["127.0.0.1"] });
}
const google = clientFor(sim.token);
// The client takes the address for uploads from each call's options only.
const UPLOAD = { rootUrl: sim.url };

/** The status and reason that a call is refused with. */
function refusal(call) {
  return call.then(
    () => "accepted",
    (error) => `${error.status} ${error.response?.data.error.errors[0].reason}`,
  );
}

async function idsOf(q, options = {}, client = google) {
  const { data } = await client.files.list({ q, ...options });
  return data.files.map((file) => file.id).sort();
}

async function bytesOf(call) {
  return Buffer.from((await call({ responseType: "arraybuffer" })).data);
}

describe("tokens", () => {
  test("an unknown or expired token is a 401, and a missing scope a 403", async () => {
    const token = sim.issueToken({ scopes: ["https://www.googleapis.com/auth/drive.readonly"] });
    const reader = clientFor(token);
    expect(await refusal(reader.files.get({ fileId: "notes" }))).toBe("accepted");
    expect(await refusal(reader.files.delete({ fileId: "notes" }))).toBe("403 insufficientPermissions");
    sim.expireToken(token);
    expect(await refusal(reader.files.get({ fileId: "notes" }))).toBe("401 authError");
  });

  test("drive.file sees only what was made through the API", async () => {
    const app = clientFor(sim.issueToken({ scopes: ["drive.file"] }));
    const { data } = await app.files.create({ requestBody: { name: "mine" } });
    expect(await idsOf(undefined, {}, app)).toEqual([data.id]);
    expect(await refusal(app.files.get({ fileId: "notes" }))).toBe("404 notFound");
  });

  test("another user has only the access that was given", async () => {
    const editor = clientFor(sim.issueToken({ user: "editor@example.com" }));
    expect(await idsOf(undefined, {}, editor)).toEqual(["launch-plan"]);
    const rename = editor.files.update({ fileId: "launch-plan", requestBody: { name: "x" } });
    expect(await refusal(rename)).toBe("403 insufficientFilePermissions");
    expect((await editor.about.get({ fields: "user" })).data.user.emailAddress).toBe("editor@example.com");
  });
});

describe("fields", () => {
  test("a mask selects, and without one little is sent", async () => {
    expect(Object.keys((await google.files.get({ fileId: "notes" })).data)).toEqual(["kind", "id", "name", "mimeType"]);
    const { data } = await google.files.get({ fileId: "notes", fields: "size, owners/emailAddress,owners(me)" });
    expect(data).toEqual({ size: "32", owners: [{ emailAddress: "owner@example.com", me: true }] });
  });

  test.each(["title", "owners(email)", "id,", "owners(me", "id)"])("%s is refused before any write", async (fields) => {
    const trash = google.files.update({ fileId: "notes", fields, requestBody: { trashed: true } });
    expect(await refusal(trash)).toBe("400 invalidParameter");
    expect(sim.file("notes").trashed).toBe(false);
  });

  test("about and comments need a mask", async () => {
    expect(await refusal(google.about.get())).toBe("400 required");
    expect(await refusal(google.comments.list({ fileId: "notes" }))).toBe("400 required");
  });
});

describe("search", () => {
  test.each([
    ["name contains 'PLA laun'", ["launch-plan"]],
    ["name contains 'aunch'", []],
    ["name = 'budget' or (trashed = true and not starred = true)", ["budget", "scratch"]],
    ["fullText contains 'Finance'", ["budget"]],
    ["'projects' in parents and mimeType contains 'folder'", ["archive"]],
    ["sharedWithMe and visibility = 'anyoneWithLink'", ["price-list"]],
    ["'editor@example.com' in readers", ["launch-plan"]],
    ["modifiedTime < '2001-01-01T00:00:00'", []],
  ])("%s", async (q, ids) => {
    expect(await idsOf(q)).toEqual(ids);
  });

  test.each(["budget", "name = 'it's'", "name = 'a\\b'", "size > 1", "(starred = true", "modifiedTime > 'today'"])(
    "%s is a 400",
    async (q) => {
      expect(await refusal(google.files.list({ q }))).toBe("400 invalid");
    },
  );

  test("full text cannot be sorted", async () => {
    expect(await refusal(google.files.list({ q: "fullText contains 'a'", orderBy: "name" }))).toBe("400 badRequest");
  });

  test("pages follow the order, and a token fits only its own listing", async () => {
    const search = { q: "'projects' in parents", orderBy: "folder,name desc", pageSize: 3 };
    const first = (await google.files.list(search)).data;
    const second = (await google.files.list({ ...search, pageToken: first.nextPageToken })).data;
    expect([...first.files, ...second.files].map(({ id }) => id)).toEqual([
      "archive",
      "launch-plan",
      "kickoff",
      "budget",
    ]);
    expect(second.nextPageToken).toBeUndefined();
    expect(await refusal(google.files.list({ pageToken: first.nextPageToken }))).toBe("400 invalid");
  });

  test("shared drives stay out of sight unless they are asked for", async () => {
    const q = "name = 'Handbook'";
    expect(await refusal(google.files.get({ fileId: "handbook" }))).toBe("404 notFound");
    expect(await idsOf(q, ALL_DRIVES)).toEqual([]);
    expect(await idsOf(q, { ...ALL_DRIVES, corpora: "allDrives" })).toEqual(["handbook"]);
    expect(await idsOf(undefined, { ...ALL_DRIVES, corpora: "drive", driveId: "team-drive" })).toEqual(["handbook"]);
    expect(await refusal(google.files.list({ ...ALL_DRIVES, driveId: "team-drive" }))).toMatch(/^403/);
    expect((await google.drives.list()).data.drives).toMatchObject([{ id: "team-drive", name: "Team" }]);
  });
});

describe("content", () => {
  const binary = Buffer.from(Array.from({ length: 600_000 }, (_, index) => (index * 7) % 256));

  test("multipart and media uploads keep every byte, and each is a revision", async () => {
    const media = { mimeType: "application/zip", body: Readable.from([binary]) };
    const { data } = await google.files.create({ requestBody: { name: "a.zip" }, media, fields: "*" }, UPLOAD);
    const fileId = data.id;
    expect(data.md5Checksum).toBe(createHash("md5").update(binary).digest("hex"));
    expect((await bytesOf((as) => google.files.get({ fileId, alt: "media" }, as))).equals(binary)).toBe(true);

    await google.files.update({ fileId, media: { mimeType: "text/plain", body: "second" } }, UPLOAD);
    const part = await google.files.get({ fileId, alt: "media" }, { headers: { range: "bytes=1-3" } });
    expect([part.status, part.data]).toEqual([206, "eco"]);
    const revisionId = (await google.revisions.list({ fileId })).data.revisions[0].id;
    expect(await refusal(google.revisions.get({ fileId, revisionId, alt: "media" }))).toMatch(/^403/);
    await google.revisions.update({ fileId, revisionId, requestBody: { keepForever: true } });
    const old = await bytesOf((as) => google.revisions.get({ fileId, revisionId, alt: "media" }, as));
    expect(old.equals(binary)).toBe(true);
  });

  test("a resumable upload keeps whole blocks of a chunk that was cut", async () => {
    const opened = await fetch(`${sim.url}/upload/drive/v3/files?uploadType=resumable&fields=id`, {
      method: "POST",
      headers: { authorization: `Bearer ${sim.token}` },
      body: '{"name":"big"}',
    });
    const put = (range, body) =>
      fetch(opened.headers.get("location"), { method: "PUT", headers: { "content-range": `bytes ${range}` }, body });
    sim.inject({ on: "upload.chunk", cut: "request-body", afterBytes: 300_000 });
    await expect(put("0-599999/600000", binary)).rejects.toThrow();
    const status = await put("*/600000");
    expect([status.status, status.headers.get("range")]).toEqual([308, "bytes=0-262143"]);
    expect((await put("300000-599999/600000", binary.subarray(300_000))).status).toBe(400);
    const { id } = await (await put("262144-599999/600000", binary.subarray(262_144))).json();
    expect(sim.content(id).equals(binary)).toBe(true);
    expect(await (await put("*/600000")).json()).toEqual({ id });
  });

  test("Docs and Sheets are exported, never downloaded", async () => {
    const exported = (fileId, mimeType) => bytesOf((as) => google.files.export({ fileId, mimeType }, as));
    expect(String(await exported("launch-plan", "text/markdown"))).toContain("data:image/png;base64");
    expect(String(await exported("launch-plan", "text/plain"))).toMatch(/^\ufeff# Launch plan\r\n/);
    expect(String(await exported("budget", "text/csv"))).toBe("Item,Amount\r\nHosting,1200\r\nDesign,3400");
    expect(strFromU8(unzipSync(await exported("budget", XLSX))["xl/worksheets/sheet2.xml"])).toContain("Approved");
    expect(await refusal(google.files.get({ fileId: "budget", alt: "media" }))).toBe("403 fileNotDownloadable");
    expect(await refusal(google.files.export({ fileId: "notes", mimeType: "text/plain" }))).toBe(
      "403 fileNotExportable",
    );
    sim.addFile({ id: "huge", name: "Huge", markdown: "x".repeat(11 << 20) });
    const huge = google.files.export({ fileId: "huge", mimeType: "text/markdown" });
    expect(await refusal(huge)).toBe("403 exportSizeLimitExceeded");
  });

  test("an upload is converted when its metadata names a Google type", async () => {
    const create = (mimeType) =>
      google.files.create(
        { requestBody: { name: "c", mimeType }, media: { mimeType: "text/csv", body: '\ufeffa,"b,\n""c"\r\n\n,d,\n' } },
        UPLOAD,
      );
    const { data } = await create("application/vnd.google-apps.spreadsheet");
    expect(sim.file(data.id).revisions[0].tabs).toEqual({ Sheet1: [["a", 'b,\n"c'], [""], ["", "d", ""]] });
    expect(await refusal(create(DOC))).toBe("400 badRequest");
  });
});

describe("changing files", () => {
  test("a generated id works once, and never for a Doc", async () => {
    const [id, other] = (await google.files.generateIds({ count: 2 })).data.ids;
    expect((await google.files.copy({ fileId: "notes", requestBody: { id } })).data.name).toBe("Copy of notes.md");
    expect(await refusal(google.files.create({ requestBody: { id } }))).toBe("409 duplicate");
    expect(await refusal(google.files.copy({ fileId: "budget", requestBody: { id: other } }))).toMatch(/^403/);
    expect(await refusal(google.files.create({ requestBody: { id: "invented" } }))).toBe("400 fileIdNotUsable");
  });

  test("a move must leave the old parent", async () => {
    const move = { fileId: "budget", addParents: "archive", fields: "parents" };
    expect(await refusal(google.files.update(move))).toBe("403 cannotAddParent");
    expect((await google.files.update({ ...move, removeParents: "projects" })).data.parents).toEqual(["archive"]);
  });

  test("a folder takes its contents to the trash, and the id `trash` empties it", async () => {
    await google.files.update({ fileId: "archive", requestBody: { trashed: true } });
    expect(await idsOf("trashed = true")).toEqual(["archive", "old-draft", "scratch"]);
    await google.files.delete({ fileId: "trash" });
    expect(await idsOf("trashed = true")).toEqual([]);
  });

  test("the feed names each changed file once", async () => {
    const pageToken = (await google.changes.getStartPageToken()).data.startPageToken;
    sim.revise("notes", "one");
    await google.files.delete({ fileId: "budget" });
    sim.revise("notes", "two");
    const { data } = await google.changes.list({ pageToken });
    expect(data.changes).toMatchObject([
      { fileId: "budget", removed: true },
      { removed: false, file: { id: "notes" } },
    ]);
    expect((await google.changes.list({ pageToken: data.newStartPageToken })).data.changes).toEqual([]);
  });
});

describe("people", () => {
  test("access is inherited, and can be removed only where it was given", async () => {
    const requestBody = { type: "user", role: "writer", emailAddress: "guest@example.com" };
    const permissionId = (await google.permissions.create({ fileId: "projects", requestBody })).data.id;
    const { data } = await google.permissions.get({ fileId: "budget", permissionId, fields: "*" });
    expect(data).toMatchObject({ ...requestBody, permissionDetails: [{ inherited: true }] });
    expect(await refusal(google.permissions.delete({ fileId: "budget", permissionId }))).toMatch(/^403/);
    await google.permissions.delete({ fileId: "projects", permissionId });
    expect((await google.permissions.list({ fileId: "budget" })).data.permissions).toMatchObject([{ role: "owner" }]);
  });

  test("an old link works only with its resource key", async () => {
    const permissions = [{ type: "anyone", role: "reader" }];
    sim.addFile({ id: "old", name: "Old", owner: "sales@example.com", resourceKey: "0-key", permissions });
    const headers = { "x-goog-drive-resource-keys": "old/0-key" };
    expect(await refusal(google.files.get({ fileId: "old" }))).toBe("404 notFound");
    expect(await refusal(google.files.get({ fileId: "old" }, { headers }))).toBe("accepted");
  });

  test("a reply resolves a comment", async () => {
    const on = { fileId: "notes", fields: "*" };
    const commentId = (await google.comments.create({ ...on, requestBody: { content: "Why?" } })).data.id;
    await google.replies.create({ ...on, commentId, requestBody: { action: "resolve" } });
    expect((await google.comments.list(on)).data.comments).toMatchObject([
      { content: "Why?", resolved: true, replies: [{ action: "resolve", author: { me: true } }] },
    ]);
  });
});

describe("faults", () => {
  test.each([
    [{ status: 503 }, false],
    [{ status: 503, applied: true }, true],
    [{ cut: "before" }, false],
    [{ cut: "after" }, true],
    [{ cut: "request-body" }, false],
    [{ cut: "reply-body" }, true],
  ])("%o: the write takes effect: %s", async (fault, trashed) => {
    sim.inject({ on: "files.update", ...fault });
    await google.files.get({ fileId: "notes" });
    const trash = () => google.files.update({ fileId: "notes", requestBody: { trashed: true } });
    await expect(trash().then(({ data }) => data.id.length)).rejects.toThrow();
    expect(sim.file("notes").trashed).toBe(trashed);
    expect((await trash()).status).toBe(200);
  });

  test("a pattern with the flag g strikes every request that it matches", async () => {
    sim.inject({ on: /^files/g, status: 404, times: 2 });
    for (const _ of [1, 2]) expect(await refusal(google.files.get({ fileId: "notes" }))).toBe("404 notFound");
  });

  test("a seed fails the same share of requests in the same way", async () => {
    async function run(seed) {
      sim.failRandomly({ rate: 0.2, seed, faults: [{ status: 429 }, { status: 500 }] });
      for (let count = 0; count < 100; count++) await refusal(google.files.get({ fileId: "notes" }));
      return sim.requests.splice(0).map(({ status }) => status);
    }
    const statuses = await run(7);
    expect(statuses.filter((status) => status !== 200).length / 100).toBeCloseTo(0.2, 0.7);
    expect(await run(7)).toEqual(statuses);
    expect(await run(8)).not.toEqual(statuses);
  });
});
