// What the property tests of exposure and undo share: random calls to Drive, and ways to look at the simulator.
import fc from "fast-check";
import { onTestFinished, vi } from "vitest";
import { Deadline } from "../../host/core/common/deadline.ts";
import { FOLDER } from "../../host/simulator/model.ts";
import { drive as request } from "./support.ts";

export const NO_RATE_LIMIT = { requestsPerMinute: 1e9 };

/** For a longer run, set PROPERTY_RUNS and PROPERTY_SEED. PROPERTY_PATH goes straight to a case that failed. */
export function runs(numRuns) {
  const { PROPERTY_RUNS = numRuns, PROPERTY_SEED = 1, PROPERTY_PATH: path } = process.env;
  return { numRuns: Number(PROPERTY_RUNS), seed: Number(PROPERTY_SEED), path, endOnFailure: true };
}

export function skipRetryWaits() {
  const sleep = vi.spyOn(Deadline.prototype, "sleep").mockResolvedValue();
  onTestFinished(() => sleep.mockRestore());
}

/** A call that is not yet tied to files: its numbers pick among those that exist when its turn comes. */
export function anyCall(kinds) {
  const pick = fc.noBias(fc.nat(999));
  return fc.record({ kind: fc.noBias(fc.constantFrom(...kinds)), a: pick, b: pick, c: pick });
}

export const pick = (items, number) => items[number % items.length];

/** Two names and two texts are enough, and make values come round again. */
export function callFor({ kind, a, b, c }, files, text = `typed ${c % 2}`) {
  const among = (test, number = a) => pick(files.filter(test), number) ?? pick(files, number);
  const any = among((file) => !file.sharedDrive);
  const stored = among((file) => file.mimeType === "text/plain");
  const discussed = among((file) => file.comments.length > 0);
  const isGiven = ({ role }) => role !== "owner";
  const shared = among((file) => !file.sharedDrive && file.permissions.some(isGiven));
  const folder = among((file) => file.mimeType === FOLDER, b).id;
  const parent = c % 4 === 0 ? {} : { parent_id: folder };
  const role = pick(["reader", "commenter", "writer"], c);
  const access = { file_id: shared.id, permission_id: pick(shared.permissions.filter(isGiven), b)?.id ?? "none" };
  const thread = { file_id: discussed.id, comment_id: pick(discussed.comments, b)?.id ?? "none" };
  const [action, params] = {
    move: ["update_file", { file_id: any.id, move_to_parent: folder }],
    rename: ["update_file", { file_id: any.id, name: text }],
    describe: ["update_file", { file_id: any.id, description: b % 3 ? text : "" }],
    star: ["update_file", { file_id: any.id, starred: b % 2 === 0 }],
    moveAndRename: ["update_file", { file_id: any.id, move_to_parent: folder, name: text }],
    trash: ["trash_file", { file_id: any.id }],
    restore: ["restore_file", { file_id: among((file) => file.trashed).id }],
    folder: ["create_folder", { name: text, ...parent }],
    upload: ["upload_file", { name: text, content: text, convert: b % 4 === 0, ...parent }],
    shortcut: ["create_shortcut", { file_id: any.id, ...parent }],
    copy: ["copy_file", { file_id: among((file) => file.revisions.length > 0).id, ...parent }],
    replace: ["replace_content", { file_id: stored.id, content: text }],
    revert: ["restore_revision", { file_id: stored.id, revision_id: "1" }],
    comment: ["add_comment", { file_id: stored.id, content: text }],
    reply: ["reply_to_comment", { ...thread, content: text }],
    resolve: ["reply_to_comment", { ...thread, resolution: c % 2 ? "resolve" : "reopen" }],
    share: ["share_file", { file_id: any.id, email: pick(["eve@evil.test", "Bob@example.com"], b), role }],
    publish: ["share_publicly", { file_id: any.id, role, ...(b % 2 ? { domain: "example.com" } : {}) }],
    changeRole: ["update_permission", { ...access, role }],
    unshare: ["remove_permission", access],
  }[kind];
  return request(action, params);
}

/** All the text that Drive serves to this person, who is taken to know every id. */
export async function readableBy(drive, user) {
  const headers = { authorization: `Bearer ${drive.issueToken({ user, token: `token-of-${user}` })}` };
  async function get(path) {
    const reply = await fetch(`${drive.url}/drive/v3/files/${path}`, { headers });
    const text = await reply.text();
    if (reply.status >= 500 || reply.status === 400) throw new Error(`The oracle got ${reply.status}: ${text}`);
    return reply.ok ? text : "";
  }
  const texts = drive.files().map(async ({ id, mimeType, revisions }) => {
    const about = await get(`${id}?fields=name,description&supportsAllDrives=true`);
    if (!about || revisions.length === 0) return about;
    const content = mimeType.includes("google-apps")
      ? "/export?mimeType=text/plain"
      : "?alt=media&supportsAllDrives=true";
    return about + (await get(id + content)) + (await get(`${id}/comments?fields=*`));
  });
  return (await Promise.all(texts)).join("\n");
}

/** By id, all that a person would call the state of a file. Drive notes each reopening of a thread in an empty reply. */
export function snapshot(drive) {
  const entries = drive.files().map((file) => {
    const { id, name, mimeType, description = "", parent, starred, trashed } = file;
    const permissions = file.permissions
      .map((it) => [it.id, it.type, it.role, it.expirationTime, !!it.allowFileDiscovery].join(" "))
      .sort();
    const comments = file.comments.map(({ content, resolved, replies }) => ({
      content,
      resolved,
      replies: replies.flatMap((reply) => reply.content || []),
    }));
    const content = drive.content(id)?.toString();
    return [id, { name, mimeType, description, parent, starred, trashed, permissions, comments, content }];
  });
  return Object.fromEntries(entries);
}
