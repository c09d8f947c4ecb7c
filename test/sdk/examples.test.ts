import { afterAll, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { temporaryFolder } from "../support/cli.ts";

async function harnessFor(name: string) {
  const { folder } = await buildPackage(`examples/${name}`, temporaryFolder(), { debug: true });
  const harness = await createHarness({ package: folder });
  afterAll(() => harness.close());
  return harness;
}

const linear = await harnessFor("linear");
const webdav = await harnessFor("webdav");

test("Linear's issues are read page by page", async () => {
  const issue = { identifier: "ENG-1", title: "A", url: "https://example.com/1", state: { name: "Todo" } };
  const page = (endCursor) => ({
    json: { data: { issues: { nodes: [issue], pageInfo: { hasNextPage: true, endCursor } } } },
  });
  const { result, requests } = await linear.call("linear.list_issues", { team: "ENG", limit: 2 }, [
    page("a"),
    page("b"),
  ]);
  expect(requests.map(({ body }) => JSON.parse(body).variables)).toEqual([
    { team: "ENG", first: 2 },
    { team: "ENG", first: 1, after: "a" },
  ]);
  expect(result.output).toEqual({ issues: [issue, issue], has_more: true });
});

test("a GraphQL error fails the call", async () => {
  const reply = { json: { data: null, errors: [{ message: "No such team" }] } };
  const { result } = await linear.call("linear.create_issue", { team_id: "1", title: "A" }, [reply]);
  expect(result.error).toMatchObject({ code: "api_error", message: "Linear says: No such team" });
});

test("a WebDAV folder is listed, whatever prefix the server uses", async () => {
  const entry = (href, type) =>
    `<D:response xmlns:lp1="DAV:"><D:href>${href}</D:href><lp1:resourcetype>${type}</lp1:resourcetype><lp1:getlastmodified>now</lp1:getlastmodified></D:response>`;
  const body =
    entry("/a%20b/", "<D:collection/>") + entry("/a%20b/c/", "<D:collection/>") + entry("/a%20b/%C3%A9&amp;.txt", "");
  const { result, requests } = await webdav.call("webdav.list_folder", { path: "a b" }, [{ status: 207, body }]);
  expect(requests).toMatchObject([{ method: "PROPFIND", url: "https://site.example/a%20b/", headers: { depth: "1" } }]);
  expect(result.output.entries).toEqual([
    { name: "c", is_folder: true, modified: "now" },
    { name: "é&.txt", is_folder: false, modified: "now" },
  ]);
});

test("a WebDAV write replaces nothing, and a list of moves says how far it got", async () => {
  const created = await webdav.call("webdav.create_file", { path: "a", text: "b" }, [{ status: 404 }, { status: 201 }]);
  expect(created.requests[1]).toMatchObject({ body: "b", headers: { "if-none-match": "*" } });
  const taken = await webdav.call("webdav.create_file", { path: "a", text: "b" }, [{ status: 200 }]);
  expect(taken.result.error.message).toContain("already has that path");
  const moves = ["a", "b", "c"].map((path) => ({ path, new_path: `old/${path}` }));
  const { result, requests } = await webdav.call("webdav.move_files", { moves }, [{ status: 201 }, { status: 412 }]);
  expect(requests[1].headers).toMatchObject({ destination: "https://site.example/old/b", overwrite: "F" });
  expect(result.error.message).toContain("412 for b. Moves made before it: 1.");
});
