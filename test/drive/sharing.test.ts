import { describe, expect, test } from "vitest";
import { inDays, useDrive } from "./support.ts";

const { drive, ok, fails, writes } = await useDrive();
const email = "guest@example.com";
const accessOf = (id) => drive.file(id).permissions.find(({ emailAddress }) => emailAddress === email);

describe("share_file", () => {
  test.each([
    ["notes", "reader"],
    ["notes", "commenter"],
    ["notes", "writer"],
    ["team-drive", "fileOrganizer"],
    ["team-drive", "organizer"],
  ])("on %s grants %s, and echoes it", async (file_id, role) => {
    expect(await ok("share_file", { file_id, email, role })).toMatchObject({ role, email });
    expect(accessOf(file_id).role).toBe(role);
  });

  test.each([
    ["organizer", "api_status_403"],
    ["owner", "invalid_parameters"],
    ["editor", "invalid_parameters"],
  ])("a role that cannot be given (%s) never becomes another", async (role, code) => {
    expect((await fails("share_file", { file_id: "notes", email, role })).code).toBe(code);
    expect(accessOf("notes")).toBeUndefined();
  });

  test("the role in the output is the one that Drive granted", async () => {
    expect((await ok("share_file", { file_id: "notes", email: "owner@example.com" })).role).toBe("owner");
  });

  test("takes a group, an expiry, and no email", async () => {
    const expires_at = inDays(7);
    const shared = await ok("share_file", { file_id: "notes", email, type: "group", expires_at, notify: false });
    expect(shared.expires_at).toBe(expires_at);
    expect(accessOf("notes")).toMatchObject({ type: "group", expirationTime: expires_at });
    expect(writes()[0].query.sendNotificationEmail).toBe("false");
    expect((await fails("share_file", { file_id: "budget", email, expires_at: inDays(-1) })).message).toContain(
      "future",
    );
  });

  test("warns that a failed email may have left the access in place", async () => {
    drive.inject({ status: 400, reason: "invalidSharingRequest", applied: true });
    expect((await fails("share_file", { file_id: "notes", email })).message).toContain("list_permissions");
  });
});

test("update_permission changes the role and the expiry", async () => {
  const { permission_id } = await ok("share_file", { file_id: "notes", email });
  const update = (params) => ({ file_id: "notes", permission_id, role: "writer", ...params });
  const expires_at = inDays(30);
  expect((await ok("update_permission", update({ expires_at }))).permission).toMatchObject({
    role: "writer",
    expires_at,
  });
  expect((await ok("update_permission", update({ role: "reader" }))).permission.expires_at).toBe(expires_at);
  expect((await fails("update_permission", update({ expires_at, remove_expiry: true }))).kind).toBe("input");
  expect((await ok("update_permission", update({ remove_expiry: true }))).permission).not.toHaveProperty("expires_at");
});

describe("is this public?", () => {
  const answer = async (file_id) => {
    const { is_public, visibility } = await ok("list_permissions", { file_id });
    return [is_public, visibility];
  };

  test.each([
    [{}, [true, "anyone_with_link"]],
    [{ discoverable: true }, [true, "public_on_the_web"]],
    [{ domain: "example.com", discoverable: true }, [false, "domain"]],
  ])("after share_publicly %j on a folder above", async (params, expected) => {
    expect(await answer("launch-plan")).toEqual([false, "restricted"]);
    const { permission } = await ok("share_publicly", { file_id: "projects", ...params });
    expect(await answer("launch-plan")).toEqual(expected);
    expect(await answer("plan-shortcut")).toEqual(expected);
    const revoke = { permission_id: permission.id };
    expect((await fails("remove_permission", { file_id: "launch-plan", ...revoke })).message).toContain("above");
    await ok("remove_permission", { file_id: "projects", ...revoke });
    expect(await answer("launch-plan")).toEqual([false, "restricted"]);
  });

  test("the last page counts", async () => {
    drive.settings.maxPageSize = 1;
    await ok("share_publicly", { file_id: "launch-plan" });
    await ok("share_publicly", { file_id: "launch-plan", domain: "example.com" });
    expect(await answer("launch-plan")).toEqual([true, "anyone_with_link"]);
  });

  test("someone who may not see the list gets a failure, never a no", async () => {
    expect((await fails("list_permissions", { file_id: "price-list" })).code).toBe("api_status_403");
  });

  test("an empty domain does not open the file to everyone", async () => {
    expect((await fails("share_publicly", { file_id: "notes", domain: "" })).code).toBe("invalid_parameters");
  });

  test("a file's own link is told apart from its folder's", async () => {
    const link = async () =>
      (await ok("list_permissions", { file_id: "launch-plan" })).permissions.find(({ type }) => type === "anyone");
    await ok("share_publicly", { file_id: "projects" });
    expect(await link()).toMatchObject({ direct: false, inherited: true, sources: [{ role: "reader" }] });
    await ok("share_publicly", { file_id: "launch-plan", role: "writer" });
    expect(await link()).toMatchObject({
      role: "writer",
      direct: true,
      inherited: true,
      sources: [
        { role: "writer", inherited: false },
        { role: "reader", inherited: true },
      ],
    });
  });

  test("inherited access names its source", async () => {
    expect((await ok("list_permissions", { file_id: "handbook" })).permissions).toMatchObject([
      { role: "organizer", inherited: true, inherited_from: "team-drive" },
    ]);
  });
});

test("changes to one file's access never overlap, since Drive would keep only the last", async () => {
  const file_id = "launch-plan";
  const permission_id = drive.file(file_id).permissions[1].id;
  drive.inject({ on: /^permissions/, delayMs: 30, times: Infinity });
  const arrived = [];
  const change = (action, params) => ok(action, { file_id, ...params }).then(() => arrived.push(drive.requests.length));
  await Promise.all([
    change("share_file", { email: "guest@example.com" }),
    change("share_publicly"),
    change("update_permission", { permission_id, role: "reader" }),
    change("remove_permission", { permission_id }),
  ]);
  expect(arrived).toEqual([1, 2, 3, 4]);
});
