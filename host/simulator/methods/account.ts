// What belongs to a user rather than to one file: storage, shared drives and the feed of changes.
import { findSharedDrive, grantsFor, roleOn } from "../access.ts";
import { usedBytes } from "../edits.ts";
import { invalid } from "../errors.ts";
import { EXPORTERS, IMPORTS } from "../formats.ts";
import { type Method, PAGING, page, pageSize, READ_METADATA, type Request } from "../method.ts";
import type { StoredFile } from "../model.ts";
import { fileResource, userResource } from "../resources.ts";
import { ABOUT, CHANGE, DRIVE, listOf } from "../shapes.ts";
import type { Change } from "../store.ts";

function about(request: Request): object {
  const usage = String(usedBytes(request));
  const usageInDriveTrash = String(usedBytes(request, true));
  return {
    kind: "drive#about",
    user: userResource(request, request.user),
    storageQuota: { limit: String(request.settings.quotaBytes), usage, usageInDrive: usage, usageInDriveTrash },
    importFormats: Object.fromEntries(Object.entries(IMPORTS).map(([from, to]) => [from, [to]])),
    exportFormats: Object.fromEntries(Object.entries(EXPORTERS).map(([from, to]) => [from, Object.keys(to)])),
  };
}

function driveResource({ id, name, createdTime }: StoredFile): object {
  return { kind: "drive#drive", id, name, createdTime, hidden: false };
}

function listDrives(request: Request): object {
  const roots = [...request.store.files.values()].filter((file) => file.sharedDrive && roleOn(request, file));
  const [drives, nextPageToken] = page(request, roots, 10, 100);
  return { kind: "drive#driveList", nextPageToken, drives: drives.map(driveResource) };
}

function changeResource(request: Request, { fileId, driveId, time, audience }: Change): object | undefined {
  const { store, query, user } = request;
  if (driveId && (query.includeItemsFromAllDrives !== "true" || !request.seesSharedDrives)) return undefined;
  if (query.driveId !== undefined && query.driveId !== driveId) return undefined;
  const file = store.files.get(fileId);
  const change = { kind: "drive#change", changeType: "file", fileId, time };
  if (file && grantsFor(request, file).some(({ permission }) => permission.emailAddress === user)) {
    return roleOn(request, file) && { ...change, removed: false, file: fileResource(request, file) };
  }
  return audience.includes(user) && query.includeRemoved !== "false" ? { ...change, removed: true } : undefined;
}

/** Lists the changes from a token, which is a position in the log. Each file appears once, as it is now. */
function listChanges(request: Request): object {
  const { store, query } = request;
  if (query.driveId !== undefined) findSharedDrive(request, query.driveId);
  const start = Number(query.pageToken) - 1;
  if (!Number.isInteger(start) || start < 0 || start > store.changes.length) throw invalid("Invalid Value: pageToken");
  const latest = new Map(store.changes.map((change) => [change.fileId, change]));
  const size = pageSize(request, 100, 1000);
  const changes: object[] = [];
  for (const [index, change] of store.changes.slice(start).entries()) {
    const resource = latest.get(change.fileId) === change && changeResource(request, change);
    if (!resource) continue;
    if (changes.length === size) return { kind: "drive#changeList", changes, nextPageToken: String(start + index + 1) };
    changes.push(resource);
  }
  return { kind: "drive#changeList", changes, newStartPageToken: String(store.changes.length + 1) };
}

const DRIVES_SCOPES = ["drive", "drive.readonly"];

export const ACCOUNT_METHODS: Method[] = [
  { name: "about.get", route: "GET about", scopes: READ_METADATA, shape: ABOUT, handle: about },
  {
    name: "drives.list",
    route: "GET drives",
    scopes: DRIVES_SCOPES,
    query: PAGING,
    shape: listOf("drives", DRIVE),
    handle: listDrives,
  },
  {
    name: "drives.get",
    route: "GET drives/{driveId}",
    scopes: DRIVES_SCOPES,
    shape: DRIVE,
    handle: (request) => driveResource(findSharedDrive(request, request.id("driveId"))),
  },
  {
    name: "changes.getStartPageToken",
    route: "GET changes/startPageToken",
    scopes: READ_METADATA,
    query: ["driveId", "supportsAllDrives"],
    shape: { known: "kind,startPageToken", standard: "*" },
    handle: ({ store }) => ({ kind: "drive#startPageToken", startPageToken: String(store.changes.length + 1) }),
  },
  {
    name: "changes.list",
    route: "GET changes",
    scopes: READ_METADATA,
    query: [...PAGING, "driveId", "includeRemoved", "includeItemsFromAllDrives", "supportsAllDrives"],
    shape: listOf("changes", CHANGE, "nextPageToken,newStartPageToken"),
    handle: listChanges,
  },
];
