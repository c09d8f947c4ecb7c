// What a subverted guest could have the services send.
import { expect, test } from "vitest";
import { checkRequest } from "../../host/core/egress/request.ts";
import { Permits } from "../../host/core/routes/permits.ts";
import { loadPackages } from "../../host/node/packages/load.ts";

const [{ definition }] = await loadPackages(["google-drive"], undefined);

function admits(action: string, args: object, request: string, json?: object) {
  const tool = definition.tools.find(({ id }) => id === `google-drive.${action}`);
  const [method, path] = request.split(" ");
  const url = new URL(path, "https://www.googleapis.com");
  if (path.startsWith("/upload")) url.search = new URLSearchParams(tool.routes.replace.query).toString();
  const headers = json ? { "content-type": "application/json" } : {};
  const checked = checkRequest({ method, url: url.href, headers, body: json && Buffer.from(JSON.stringify(json)) });
  try {
    return Boolean(new Permits(tool, args).admit(checked));
  } catch {
    return false;
  }
}

test.each(["download_file", "save_file"])("%s reaches only the approved file", (action) => {
  const reads = (id) => admits(action, { file_id: "a" }, `GET /drive/v3/files/${id}?alt=media&supportsAllDrives=true`);
  expect([reads("a"), reads("b")]).toEqual([true, false]);
});

test("every write that replaces content is exclusive on its file, and is retried only at the same version", () => {
  const replacing = definition.tools.flatMap(({ id, exclusive, routes }) =>
    Object.values(routes)
      .filter(({ method, url }) => method === "PATCH" && url.includes("/upload/"))
      .map(({ precondition }) => [id, exclusive, precondition]),
  );
  expect(replacing).toEqual(
    ["replace_content", "restore_revision", "upload_from_path"].map((action) => [
      `google-drive.${action}`,
      "file_id",
      "{metadata.version}",
    ]),
  );
});

test("upload_from_path writes only the approved name, folder or file", () => {
  const creates = (args, json) => admits("upload_from_path", args, "POST /upload/drive/v3/files", json);
  const replaces = (args, id) => admits("upload_from_path", args, `PATCH /upload/drive/v3/files/${id}`);
  expect([creates({ name: "n" }, { name: "n" }), creates({ name: "n" }, { name: "other" })]).toEqual([true, false]);
  expect([creates({}, { name: "n" }), creates({}, { name: "n", parents: ["theirs"] })]).toEqual([true, false]);
  expect(creates({ file_id: "a" }, { name: "n" })).toBe(false);
  expect([replaces({ file_id: "a" }, "a"), replaces({ file_id: "a" }, "b"), replaces({}, "a")]).toEqual([
    true,
    false,
    false,
  ]);
});

test("upload_from_path converts only when that was approved", () => {
  const creates = (convert, json) => admits("upload_from_path", { convert }, "POST /upload/drive/v3/files", json);
  const doc = { name: "n", mimeType: "application/vnd.google-apps.document" };
  expect([creates(true, doc), creates(false, doc), creates(true, { name: "n" })]).toEqual([true, false, false]);
});

test("restore_revision reads only the approved revision", () => {
  const args = { file_id: "a", revision_id: "1" };
  const reads = (id) => admits("restore_revision", args, `GET /drive/v3/files/a/revisions/${id}?alt=media`);
  expect([reads("1"), reads("2")]).toEqual([true, false]);
});
